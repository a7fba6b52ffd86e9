/* The verdict on a pack's nodes: a pure function of the lines of cases.ndjson, taken in their order. */
#ifndef CT_JUDGE_SMOKE_H
#define CT_JUDGE_SMOKE_H

#include "judge/laws.h"
#include "judge/refused_outlines.h"

struct node_verdict {
	const char *name;
	const char *reason,
	    *why; /* that it did not run: a word of ct-findings(7), and what follows its name */
	const char *thumbnail;
	bool has_line; /* of its own, which follows its cases */
	bool ran, on_stand_ins;
	json *stand_ins; /* the pack's own weights, with which it ran */
	bool unsampled;  /* its conditioning could not be sampled with */
	bool went_over;  /* a variation crashed or passed a limit, which costs the rest */
	size_t cases, cases_left;
	size_t old_cases_left; /* for the schedule, which adds them to the node's line */
	double seconds;        /* that the node itself took when it first ran */
	struct case_outcome plain;
	struct failed_start start;
	struct case_record left_thread; /* the last case that did */
	struct place place;             /* of the node's function */
	struct node_verdict *next;
};

struct smoke_verdict {
	struct pack_record pack;
	struct node_verdict *nodes;
	json *findings;
	json *prompts;                  /* of their cases, by id */
	struct sound_case *sound_cases; /* the latest first */
	struct outlines_seen outlines;
	const char *unfit;   /* what follows a node's name once a stand-in has failed by itself */
	const char *excused; /* the last case whose control ran */
};

#define VERDICT_EACH(node, verdict)                                                                          \
	for (struct node_verdict *node = (verdict)->nodes; node; node = node->next)

struct smoke_verdict smoke_verdict_open(void);
void smoke_verdict_take(struct smoke_verdict *verdict, const struct case_line *line);
/* It takes over the finding, which may be NULL. */
void smoke_verdict_keep(struct smoke_verdict *verdict, json *finding, const struct case_record *record);
/* As far as the lines have gone. */
struct node_verdict *smoke_verdict_on(struct smoke_verdict *verdict, const char *node);
/* Of a whole file, and with a reason for each node that did not run. The reader has any error. */
struct smoke_verdict judge_smoke(struct case_reader *reader);

#endif
