/* The lines of the pack's Python that differ from a commit, and that nothing has run. */
#ifndef CT_DIFF_CHANGED_LINES_H
#define CT_DIFF_CHANGED_LINES_H

#include "base/json.h"

/* {file: [line]}, with the first line of each such statement. lines is as in lines.json. */
json *changed_lines_not_run(const char *pack, const char *commit, const json *lines);

#endif
