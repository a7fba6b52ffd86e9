/* The static_capture level: a screenshot of each workflow before it runs. */
#ifndef CT_BROWSER_STATIC_CAPTURE_H
#define CT_BROWSER_STATIC_CAPTURE_H

/* Take them all and publish the level's step. Returns the exit code. */
int static_capture_run(void);

#endif
