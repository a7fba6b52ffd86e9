/* A journal of the witness: its facts about the boot, about one prompt, or about what was only logged. */
#ifndef CT_RUN_JOURNAL_H
#define CT_RUN_JOURNAL_H

#include "base/json.h"

#define NOT_COUNTED (-1)

enum fact_kind {
	FACT_NONE, /* or one that no program reads */
	/* The boot. */
	FACT_IMPORTING, /* also a node's late import, under the guard */
	FACT_IMPORTED,
	FACT_PATCHED,
	FACT_PATCHES_UNSEEN,
	FACT_PACKAGES, /* also around a prompt */
	FACT_LOADED,
	/* A prompt. */
	FACT_BEGIN,
	FACT_ENTER,
	FACT_CALL,
	FACT_INPUTS_CHANGED,
	FACT_CHANGE_CHECK_RAISED,
	FACT_INPUTS, /* this and the next four of the node that a case is for; OUTPUTS also in workflows */
	FACT_OUTPUTS,
	FACT_REACHED,
	FACT_MISSED,
	FACT_CHANGE_CHECKED,
	FACT_LEAVE,
	FACT_CAUSES,
	FACT_RAISED,
	FACT_RAISED_WHILE_CUT,
	FACT_LACKED,
	FACT_WEIGHTS,
	FACT_DEBUGGING,
	FACT_DEBUGGER_QUIT,
	FACT_WORTH_REPEATING, /* this and the next four only in smoke */
	FACT_HOOKED,
	FACT_HOOK_CALLED,
	FACT_LEFT,
	FACT_LEFT_THREAD,
	FACT_EVENT,
	FACT_LARGE_RESULT,
	FACT_CUT,
	FACT_TRIED,
	FACT_QUEUED,
	FACT_ESCAPED,
	FACT_CARD_REFUSED,
	FACT_CARD, /* the simulated one */
	FACT_END,
	FACT_WORKER_DEAD,
	/* What ComfyUI only logged. */
	FACT_EXCEPTION,
};

/* What ComfyUI made of a node's calls. Where the hook does not fit, calls and returned are NOT_COUNTED. */
struct node_counts {
	long calls, blocked, returned, declared;
	const char *container; /* the type of what it returned in place of a tuple */
	json *results;         /* a node_result for each output */
};

/* The fields have the names of the witness's keys. Each kind has those that name it; the others are empty. */
struct fact {
	enum fact_kind kind;
	double t;
	const char *node, *pack, *file; /* what it is about */
	long line;
	const char *exception_type, *exception_message, *traceback; /* if something was raised */
	json *chain;                                               /* the same, and RAISED; for run/cause.h */
	const char *during;                                        /* PATCHED, PACKAGES */
	const char *target;                                        /* PATCHED, LACKED, WEIGHTS */
	json *installed, *removed;                                 /* PACKAGES */
	bool ok;                                                   /* IMPORTED */
	json *declared, *injected, *hidden, *core_names, *modules; /* IMPORTED */
	json *replaced;                                            /* LOADED */
	json *unfit;                                               /* LOADED, BEGIN */
	const char *owner;                                         /* ENTER, CAUSES, RAISED */
	const char *type;                                          /* ENTER, EVENT */
	const char *parent;                                        /* ENTER */
	json *links;                                               /* ENTER */
	bool only_raises, has_pictures_on_card;                    /* CALL */
	json *changed;                                             /* INPUTS_CHANGED */
	const char *function;                                      /* CHANGE_CHECK_RAISED */
	const char *result, *twin;                                 /* LEAVE */
	struct node_counts counts;                                 /* LEAVE */
	json *causes;                                              /* CAUSES */
	json *data;                                       /* EVENT, INPUTS, OUTPUTS, REACHED, MISSED, CARD */
	json *uses;                                       /* REACHED */
	double bytes;                                     /* LARGE_RESULT, CARD */
	double peak_bytes, kept_bytes;                    /* CARD */
	const char *what;                                 /* CUT, TRIED, LACKED, LEFT and others */
	const char *name, *source, *stage, *why, *misfit; /* WEIGHTS; see own_weights/uses.py */
	bool is_exact, is_program, without_hub;           /* WEIGHTS */
	const char *prompt_id;                            /* QUEUED */
	json *types;                                      /* ESCAPED */
	double facts, vram_peak_bytes;                    /* END */
	bool gpu_failed;                                  /* END */
	const char *where;                                /* EXCEPTION */
	json *document;                                   /* its line, for judge/traceback.h */
};

struct node_result {
	const char *declared, *kind; /* such as "IMAGE" and "Tensor[n,n,n,n]" */
	json *shape, *keys;
	const char *dtype;
	bool whole_numbers, not_finite, none_finite, is_on_card;
};

/* {0} is the journal of a server without the witness. */
struct journal {
	struct fact *facts;
	size_t count;
	json *lines;
};

#define JOURNAL_EACH(each, journal)                                                                          \
	for (const struct fact *each = (journal).facts; each && each < (journal).facts + (journal).count;    \
	     each++)

/* It takes over the array, which may be NULL, and points into it. */
struct journal journal_load(json *lines);
void journal_free(struct journal *journal);
bool journal_has(struct journal journal, enum fact_kind kind);
/* Without one, a fact of FACT_NONE whose fields are empty. */
struct fact journal_first(struct journal journal, enum fact_kind kind);
struct node_result node_result_load(const json *result);

#endif
