/* summary.md: the run in Markdown, short enough for a CI system's job summary. */
#ifndef CT_SUMMARY_H
#define CT_SUMMARY_H

#include "base/json.h"

char *summary_text(const json *results);

#endif
