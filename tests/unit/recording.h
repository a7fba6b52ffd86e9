/* A recording of the replay server, as evidence. */
#ifndef CT_RECORDING_H
#define CT_RECORDING_H

#include "judge/workflow.h"

static inline struct evidence
recorded_evidence(const json *recording)
{
	struct list outputs = {0};

	list_extend(&outputs,
	            WORDS("ProbeSink", "ProbeQuietSink", "ProbeTruthySink", "ProbeUi", "SaveImage"));
	return (struct evidence){
	    .graph = json_get(recording, "graph"),
	    .queued = json_get(recording, "queued"),
	    .watched = json_get(recording, "watched"),
	    .events = json_get(recording, "events"),
	    .witness = journal_load(json_get(recording, "witness")),
	    .history = json_get(recording, "history"),
	    .output_classes = json_new_strings(&outputs),
	    .log = json_string_or(recording, "log", ""),
	    .pack = "faults",
	    .timeout = 5,
	};
}

/* As it would be stored. */
static inline json *
stored_verdict(const struct evidence *evidence)
{
	struct verdict verdict = judge_workflow(evidence);

	return verdict_save(&verdict);
}

#endif
