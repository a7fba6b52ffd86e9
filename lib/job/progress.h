/* The line of progress for a running workflow, made from its events. */
#ifndef CT_JOB_PROGRESS_H
#define CT_JOB_PROGRESS_H

#include "base/json.h"

void progress_hear(const char *type, const json *data);
/* Redraws a few times a second, however often it is called. */
void progress_draw(const char *workflow);

#endif
