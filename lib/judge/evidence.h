/* Everything that is known about one run of one workflow. Any part may be missing or malformed. */
#ifndef CT_JUDGE_EVIDENCE_H
#define CT_JUDGE_EVIDENCE_H

#include "run/journal.h"

struct evidence {
	json *graph;            /* the prompt that was sent */
	json *supply;           /* supply.json */
	json *queued;           /* queued.json */
	json *watched;          /* watched.json */
	json *events;           /* the lines of events.ndjson */
	struct journal witness; /* witness.ndjson */
	json *history;          /* this prompt's entry in history.json */
	json *outputs;          /* those in outputs.json */
	json *output_classes;   /* the node types that /object_info calls outputs */
	json *pack_nodes;       /* the node types that the pack registered */
	json *reported;         /* the findings of the smoke level, which a workflow does not repeat */
	const char *log;        /* the workflow's part of the server's log */
	const char *pack;       /* the pack's folder name */
	double timeout;
	bool attached, has_gpu;
	bool refuses_writes; /* to linked models, since no mount could set them aside */
};

/* The data of every event of a type, from the socket, the witness and history, in that order. */
json *evidence_events(const struct evidence *evidence, const char *type);
/* That of the first, which is empty if it came with none; NULL without such an event. */
json *evidence_first_event(const struct evidence *evidence, const char *type);
/* Whether the witness saw the nodes run, and no line of its account is missing. */
bool evidence_is_witnessed(const struct evidence *evidence);
/* From the start to the terminal event by history's timestamps, or a negative number. */
double evidence_history_seconds(const struct evidence *evidence);

#endif
