/* What one case says about the node that it was for. */
#ifndef CT_JUDGE_CASE_OUTCOME_H
#define CT_JUDGE_CASE_OUTCOME_H

#include "judge/case_file.h"
#include "judge/traceback.h"
#include "run/cause.h"

enum case_end {
	CASE_RAN,
	CASE_UNUSED,     /* it ran, and a node of ComfyUI's failed on a result that may be meant for others */
	CASE_HOOKS_IDLE, /* it ran, and the sampling never called what it had put into the model */
	CASE_CACHED,     /* ComfyUI did not call it */
	CASE_UNFED,      /* a node that makes its input failed */
	CASE_REFUSED,    /* on purpose, or by a stand-in */
	CASE_ACCIDENT,   /* other cases have to tell whose fault it is */
	CASE_NEEDS,      /* a GPU, the network, weights or other software */
	CASE_UNDECLARED, /* a package */
	CASE_GUARDED,
	CASE_OVER_LIMIT,
	CASE_UNFIT, /* a stand-in failed with no code of the pack's in it */
	CASE_DEFECT,
	CASE_CRASHED,
};

/* Where an accident showed. */
enum case_stage {
	STAGE_CALL,
	STAGE_RESULT,
	STAGE_SAMPLING,
};

/* It outlives the record. */
struct case_outcome {
	enum case_end end;
	enum case_stage stage;
	enum cause_topic topic;
	const char *words;   /* to follow the node's name: "raised ..." */
	const char *remedy;  /* for a need */
	const char *outline; /* the name of the file on whose true outline it failed */
	const char *traceback;
	struct place place;
	const char *culprit; /* the type of the node that left it unfed, or the undeclared package */
	bool is_doubtful; /* an input, or a result that was sampled with, is not such as ComfyUI's own nodes
	                     give */
	bool is_none, is_not_finite; /* what was wrong with a result */
	bool needs_gpu;              /* itself, or for an input */
	bool is_own_line;            /* as in a cause */
	double seconds;              /* of the node itself */
	json *findings;              /* about what else it did */
};

#endif
