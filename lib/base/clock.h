/* Time, in seconds. A deadline is a value of clock_now. */
#ifndef CT_BASE_CLOCK_H
#define CT_BASE_CLOCK_H

/* Monotonic. */
double clock_now(void);
/* Since the epoch: for times that are written down. */
double clock_wall(void);
/* Now, as UTC in ISO 8601. */
char *clock_timestamp(void);
/* What is left until the deadline, as a timeout for poll. */
int clock_ms_until(double deadline);
/* Ends early on a signal. */
void clock_pause(double seconds);

#endif
