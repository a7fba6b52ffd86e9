/* Findings: the errors and warnings of a level or a workflow. */
#ifndef CT_RUN_FINDING_H
#define CT_RUN_FINDING_H

#include "base/json.h"

enum severity {
	SEVERITY_WARNING,
	SEVERITY_ERROR,
};

/* Append {rule, severity, message, file: null, line: null} to an array, and return it. */
json *finding_add(json *findings, enum severity severity, const char *rule, const char *format, ...)
    PRINTF(4, 5);
/* The file is relative to the pack. Line 0 is the file as a whole. */
void finding_locate(json *finding, const char *file, long line);
bool finding_is_error(const json *finding);
/* The first error's message, and how many more there are; NULL without an error. */
const char *findings_sum_up(const json *findings);
/* "file:line: severity: message [rule]" */
char *finding_describe(const json *finding);

#endif
