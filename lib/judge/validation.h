/* The verdict on one workflow's validation: a pure function of the validator's answer. See ct-validate(1). */
#ifndef CT_JUDGE_VALIDATION_H
#define CT_JUDGE_VALIDATION_H

#include "base/json.h"

struct validation {
	const json *conversion; /* conversion.json */
	const json *answer;     /* {error, outputs, node_errors, graph, estimated?} or {mishap} */
	const json *output_classes;
	bool selected;              /* the lane's list has it */
	bool will_run;              /* and the plan has an execution level */
	const char *expected_error; /* from [test.expect], or NULL */
	const json *schemas;        /* object_info.json */
};

void judge_validation(const struct validation *evidence, json *findings);

#endif
