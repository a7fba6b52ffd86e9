/* The static_capture level: a screenshot of each workflow before it runs. */
#ifndef CT_STILLS_H
#define CT_STILLS_H

/* Take them all and publish the level's step. Returns the exit code. */
int stills_capture(void);

#endif
