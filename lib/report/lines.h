/* Which of the pack's lines ran, from the journal that its processes have left. */
#ifndef CT_REPORT_LINES_H
#define CT_REPORT_LINES_H

#include "base/json.h"

/* Write lines.json. A run directory that has lost its journal or its environment keeps the one it has. */
void lines_record(void);
/* The same in lcov's format, with paths that start at the pack. */
char *lcov_text(const json *lines);

#endif
