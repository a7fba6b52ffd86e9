/* Writing JSON and reading findings briefly, in tests. */
#ifndef CT_LITERALS_H
#define CT_LITERALS_H

#include <stdlib.h>
#include <string.h>

#include "base/json.h"

/* Single quotes stand for double ones. */
static inline json *
parse(const char *text)
{
	char *quoted = copy_string(text), *error;

	for (char *at; (at = strchr(quoted, '\''));)
		*at = '"';
	json *value = json_parse(quoted, strlen(quoted), &error);
	if (error)
		die(EXIT_TOOL, "%s: %s", text, error);
	return value;
}

/* "severity:rule" for each. */
static inline struct list
finding_labels(const json *findings)
{
	struct list labels = {0};

	JSON_EACH (finding, findings)
		list_add(&labels,
		         strf("%s:%s", json_string(finding, "severity"), json_string(finding, "rule")));
	return labels;
}

#endif
