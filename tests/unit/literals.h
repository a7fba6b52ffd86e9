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

/* Parts of a node's schema. */
#define REQUIRED(inputs) "'input':{'required':{" inputs "}}"
#define OPTIONAL(required, optional) "'input':{'required':{" required "},'optional':{" optional "}}"
#define OUTPUTS(types, names) "'output':[" types "],'output_name':[" names "]"
#define DYNAMIC(inputs) "'d':['COMFY_DYNAMICCOMBO_V3',{'options':[{'key':'x','inputs':{" inputs "}}]}]"
#define ROW(type, naming)                                                                                    \
	"'r':['COMFY_AUTOGROW_V3',{'template':{" REQUIRED("'i':['" type "']") "," naming "}}]"
#define TWO_OF(type) ROW(type, "'prefix':'p','min':1,'max':2")

#endif
