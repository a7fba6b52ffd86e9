/* What went wrong in a run, and where. All of it is read from the results. */
#ifndef CT_REPORT_FAILURE_H
#define CT_REPORT_FAILURE_H

#include "run/finding.h"

/* What a summary gives one failure. The page has the rest. */
#define FAILURE_LINES 7

struct failure {
	const char *title;  /* one line: the level, workflow, node and place */
	const char *causes; /* the error, and the findings behind it */
	const char *error;  /* the error alone; NULL if that is all */
	const char *rerun;  /* a command, or NULL */
	const json *entry;  /* its level or workflow; NULL for a trouble */
	bool is_packs;
};

struct failures {
	struct failure *items;
	size_t count;
};

struct failure failure_of_level(const json *level);
struct failure failure_of_workflow(const json *results, const json *workflow);
/* Those of levels, then of workflows, then our troubles. None merely repeats another. */
struct failures failures_of_run(const json *results);
/* Its causes, shortened to at most this many lines. */
struct list failure_lines(const struct failure *failure, size_t limit);

/* Whether a level or a workflow was due, and has no result. */
bool is_blocked(const json *entry);
/* Of a level, a workflow or the whole run. */
bool is_packs_fault(const json *entry);
/* Whether it is an execution level. */
bool runs_workflows(const json *entry);
bool is_in_other_shard(const json *results, const json *workflow);
/* Joined into one line, and shortened. */
const char *one_line(const char *text);
/* Described in that way, with its rule kept at the end. */
const char *finding_line(struct finding finding);
/* The first few lines, each shortened, and then how many more there are. */
struct list first_lines(const char *text);

#endif
