/* What one case says about the node that it was for. A pure function of its record. */
#ifndef CT_JUDGE_CASE_OUTCOME_H
#define CT_JUDGE_CASE_OUTCOME_H

#include "judge/case_file.h"
#include "judge/traceback.h"

enum case_end {
	CASE_RAN,
	CASE_UNUSED,  /* it ran, and a node of ComfyUI's failed on its result */
	CASE_CACHED,  /* ComfyUI did not call it */
	CASE_UNFED,   /* a node that makes its input failed */
	CASE_REFUSED, /* on purpose, or by a stand-in */
	CASE_ACCIDENT,
	CASE_NEEDS,      /* a GPU, the network, weights or another pack */
	CASE_UNDECLARED, /* a package */
	CASE_GUARDED,
	CASE_OVER_LIMIT,
	CASE_UNAVOIDABLE,
	CASE_CRASHED,
};

/* It outlives the record. */
struct case_outcome {
	enum case_end end;
	const char *words; /* to follow the node's name: "raised ..." */
	const char *traceback;
	struct place place;
	const char *culprit;     /* the type of the node that left it unfed, or the undeclared package */
	bool is_later;           /* the node returned, and the exception came as its result was used */
	bool may_be_wrong_model; /* a hook did not fit the model, which may be of another family */
	json *findings;          /* about a call that returned */
};

struct case_outcome judge_case(const struct case_record *record, const struct pack_record *pack);

#endif
