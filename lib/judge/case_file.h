/* cases.ndjson, which has all that the smoke level saw: a line for the pack, each case and each node. */
#ifndef CT_JUDGE_CASE_FILE_H
#define CT_JUDGE_CASE_FILE_H

#include "run/journal.h"

#define CASE_FILE "cases.ndjson"
#define GPU_CASE_FILE "gpu/" CASE_FILE
#define CASE_PICTURES "thumbnails/cases"
#define CASE_FILE_MAX_BYTES (1024 * MIB)

/* The fields of these three have the names of their keys. */
struct pack_record {
	const char *name, *guard;
	json *nodes; /* all of the pack's, also those of other shards */
	bool has_gpu;
	const char *unchecked; /* what the command line left out */
	bool has_simulated_gpu;
};

enum case_role {
	CASE_NO_ROLE,
	CASE_PLAIN,
	CASE_FALLBACK,  /* tried because the plain one did not run */
	CASE_VARIATION, /* of the first that ran */
	CASE_CONTROL,   /* a case that went wrong, on more ample inputs or without the node; it comes first */
	CASE_REPLAY,    /* on the simulated GPU, of the case in control_of */
	CASE_WORKFLOW,  /* the same of a workflow, whose name is in node; it has no node_id */
};

/* What a variation is run to try. judge/laws.c has each. */
enum law {
	LAW_NONE,
	LAW_BATCH,
	LAW_DEVICE,
	LAW_MODEL,
	LAW_SEED, /* from here on, the case repeats another's prompt */
	LAW_CACHE,
	LAW_FILE,
	LAW_FREED,
	LAW_MEMORY, /* of the simulated card */
};

struct case_record {
	const char *id; /* follows from what is sent, and from nothing else */
	const char *node, *node_id;
	enum case_role role;
	const char *control_of;
	const char *variation; /* how it differs from the plain one: "with a batch of two" */
	const char *varied;    /* the input that has another value */
	enum law law;
	json *compared; /* the ids of the earlier cases that the law relates it to */
	json *prompt;
	bool is_output_node, without_pnginfo, in_half_precision;
	bool on_empty_cache;
	bool has_pictures_on_card, ran_on_cpu;
	bool is_abridged;       /* only the first step of a sampling goes through a stand-in */
	double allowed_seconds; /* for the node itself */
	const char *family;     /* of its stand-in models, as a title; NULL without any */
	bool family_is_named;   /* by the node's name or category */
	bool names_stand_in;    /* a node of the pack is given such a file */
	bool has_guess;         /* a value for a socket that takes any type */
	bool has_made_up_text;  /* a blank one, one of ours, or the name of whatever file was there */
	bool varies_text;       /* to one that its source mentions */
	bool has_latent, is_sampled;
	bool connects_optional, fills_texts, avoids_zero, is_larger; /* than the plain one */
	json *optional_inputs;
	/* What was seen. */
	json *reply; /* to POST /prompt */
	struct journal facts;
	json *inputs, *outputs;       /* a summary of each of the node's sockets */
	json *samplings;              /* and of each latent that was sampled */
	json *lines;                  /* {file: [number]} */
	json *uses;                   /* {input: {places, values}}; only for the schedule, and not stored */
	json *card_bytes, *card_held; /* in use after each of its runs; and what the node held in the end */
	bool was_cached;              /* although its file had changed */
	bool keeps_model;             /* after ComfyUI had let go of it */
	bool is_unsteady;             /* two runs on an empty cache differed */
	const char *crash, *limit;    /* "crashed the server: it ...", "did not return within ..." */
	const char *stack;            /* where it was at either */
	bool crashed_on_weights;      /* of a stand-in, which have no memory behind them */
	json *failed_after;           /* the nodes that had changed the server on which it first failed */
	double seconds;
};

/* What no case shows. */
struct node_record {
	const char *node;
	const char *reason, *why; /* that it had no case, or no more: a word of ct-findings(7), and words */
	long cases_left;          /* variations that were not run */
	const char *thumbnail;
};

struct case_line {
	enum line_kind {
		LINE_NONE,
		LINE_PACK,
		LINE_CASE,
		LINE_NODE
	} kind;
	struct pack_record pack;
	struct case_record smoke_case;
	struct node_record node;
	json *document; /* which a line that was read points into */
};

struct case_reader {
	struct buf text;
	size_t offset, line_number;
	const char *error; /* "line 3 ..." */
};

/* False at the end, and at a line that is no record. The line before it is freed. */
bool case_file_next(struct case_reader *reader, struct case_line *line);
/* Without a newline. Free it. */
char *case_line_text(const struct case_line *line);
/* A copy without the facts and lines, which outlives the record. */
struct case_record case_record_keep(const struct case_record *record);
char *case_id(const struct case_record *record);

#endif
