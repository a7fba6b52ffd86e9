/* A user's jq assertion. The same text is compiled by ct-init and run on a workflow's outputs. */
#ifndef CT_JQ_ASSERTION_H
#define CT_JQ_ASSERTION_H

#include "base/json.h"

struct assertion_result {
	const char *failure; /* NULL when it holds; else what it did, such as "gave false" */
	bool timed_out;
};

/* jq's complaint, or NULL when the filter compiles. */
const char *assertion_syntax_error(const char *filter);
/* It holds when it gives at least one value, and none is null or false. */
struct assertion_result assertion_run(const char *filter, const char *input);

#endif
