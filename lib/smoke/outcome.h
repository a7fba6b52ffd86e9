/* What a trial says about the node that it was for. A pure function of what was seen. */
#ifndef CT_SMOKE_OUTCOME_H
#define CT_SMOKE_OUTCOME_H

#include "judge/traceback.h"
#include "smoke/trial.h"

enum trial_end {
	TRIAL_RAN,
	TRIAL_UNUSED,  /* it ran, and a node of ComfyUI's failed on its result */
	TRIAL_CACHED,  /* ComfyUI did not call it */
	TRIAL_UNFED,   /* a node that makes its input failed */
	TRIAL_REFUSED, /* on purpose, or by a stand-in */
	TRIAL_ACCIDENT,
	TRIAL_NEEDS,      /* a GPU, the network, weights or another pack */
	TRIAL_UNDECLARED, /* a package */
	TRIAL_GUARDED,
	TRIAL_OVER_LIMIT,
	TRIAL_UNAVOIDABLE,
	TRIAL_CRASHED,
};

struct trial_outcome {
	enum trial_end end;
	const char *words; /* to follow the node's name: "raised ..." */
	const char *traceback;
	struct place place;
	const char *culprit;     /* the type of the node that left it unfed, or the undeclared package */
	bool is_later;           /* the node returned, and the exception came as its result was used */
	bool may_be_wrong_model; /* a hook did not fit the model, which may be of a family that it is not for
	                          */
	json *findings;          /* about a call that returned */
};

struct smoked_pack {
	const char *name;
	json *nodes;
	bool has_gpu;
};

struct trial_outcome trial_judge(const struct trial *trial, const struct sketch *sketch,
                                 struct smoked_pack pack);

#endif
