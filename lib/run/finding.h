/* Findings: the errors and warnings of a level or a workflow. They are kept in arrays of JSON. */
#ifndef CT_RUN_FINDING_H
#define CT_RUN_FINDING_H

#include "base/json.h"

enum severity {
	SEVERITY_WARNING,
	SEVERITY_ERROR,
};

/* The fields have the names of the keys. Those after line are stored only where they are set. */
struct finding {
	const char *rule;
	enum severity severity;
	const char *message;
	const char *file; /* relative to the pack */
	long line;        /* 0 is the file as a whole */
	const char *traceback;
	json *nodes; /* the types that smoke or the editor met it in */
	const char *variation, *case_id, *workflow,
	    *package;                 /* smoke's: what showed it, and what is undeclared */
	const char *source, *picture; /* the editor's: the workflow that showed it, and what was seen */
	const char *path, *module;    /* the release's: what does not ship, or has a common name */
	json *waivers_met;            /* their names */
	const char *waiver, *of;      /* why it was set aside, and from which level or workflow */
	bool is_old;                  /* the revision of --since has it too */
	const char *rerun;            /* the command that repeats it */
	json *document;
};

#define FINDING_EACH(each, findings)                                                                         \
	for (struct json_cursor each##_at = {.container = (findings)}; each##_at.container;                  \
	     each##_at.container = NULL)                                                                     \
		for (struct finding each; finding_next(&each##_at, &each);)

/* It points into the document. The rule and the message are never NULL. */
struct finding finding_load(json *document);
/* Store what was changed in its document. */
void finding_save(struct finding *finding);
bool finding_next(struct json_cursor *cursor, struct finding *finding);
/* Both add one to an array, and return its document. */
json *finding_append(json *findings, struct finding finding);
json *finding_add(json *findings, enum severity severity, const char *rule, const char *format, ...)
    PRINTF(4, 5);
void finding_locate(json *document, const char *file, long line);
const char *severity_name(enum severity severity);
/* Whether two findings have one cause: the same rule, at the same line of the pack. */
bool findings_share_cause(json *a, json *b);
/* The first of the findings that shares its cause with this one, or NULL. */
json *finding_of_same_cause(const json *findings, json *finding);
/* Whether one of the findings is at that line of the pack, and at least so severe. */
bool findings_have_place(const json *findings, const char *file, long line, enum severity least);
/* The first error's message, and how many more there are; NULL without an error. */
const char *findings_sum_up(const json *findings);
/* "file:line: severity: message [rule]" */
char *finding_describe(struct finding finding);
/* Add its line to those of base/repeats.h: one rule is one kind, and one message one gist. */
void finding_add_line(json *repeats, struct finding finding, const char *line);
/* Say each of them once, after the indent, or at each place if verbose. */
void findings_print(const json *findings, const char *indent);

#endif
