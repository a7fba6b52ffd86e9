/* What a level that runs cases needs around them: made-up files, a guarded server, and a file to write. */
#ifndef CT_SMOKE_SETUP_H
#define CT_SMOKE_SETUP_H

#include "smoke/recorder.h"

/* NULL if cases can run. */
const char *setup_obstacle(void);
/* file is in the run directory. unchecked is as for recorder_open. The server is ended unless it is kept. */
struct recorder *setup_begin(const char *file, const char *unchecked, bool keeps_server);
/* Those of the cases so far, for the report. */
void setup_keep_pictures(void);
/* Publish the file, and leave the server down and its tree as it was. */
void setup_end(void);

#endif
