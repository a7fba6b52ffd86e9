/* summary.md: the run in Markdown, short enough for a CI system's job summary. */
#ifndef CT_REPORT_SUMMARY_H
#define CT_REPORT_SUMMARY_H

#include "base/json.h"

char *summary_text(const json *results);
/* For an error that no results tell of. */
char *summary_of_error(const char *title, const char *message);

#endif
