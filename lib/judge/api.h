/* The findings of the api level, from what the witness has confirmed. */
#ifndef CT_JUDGE_API_H
#define CT_JUDGE_API_H

#include "base/json.h"

enum api_kind {
	API_NONE,
	API_MISSING,     /* a name of ComfyUI or a library */
	API_STANDARD,    /* a name that the oldest Python lacks */
	API_SYNTAX,      /* that it lacks */
	API_UNDEFINED,   /* a variable */
	API_CALL,        /* into ComfyUI */
	API_REPLACEMENT, /* of a function of ComfyUI's */
	API_COMPARISON,  /* of an input with a text that stands nowhere else */
	API_INPUT,       /* where a node's schema has this name */
	API_UNMAPPED,    /* a display name */
};

/* The fields have the names of the keys of ct_witness/api. */
struct api_fact {
	enum api_kind kind;
	const char *file;
	long line;
	const char *name, *owner;
	const char *words;              /* Python's or the type checker's, for why it does not fit */
	const char *defined_in;         /* the file or package of ComfyUI that has or had it */
	const char *caller, *parameter; /* ComfyUI's line that a replacement refuses, and what it passes */
	const char *when;               /* a replacement is installed: "import", "node" or "subclass" */
	const char *node;               /* that meets it each time it runs, or whose input it is */
	const char *input, *text;
	bool is_here;        /* the server's Python has the name */
	bool is_in_newest;   /* and the newest has that name or syntax */
	const char *history; /* a sentence */
};

struct api_evidence {
	const json *facts, *object_info;
	const char *oldest_python;
	const json *reported; /* the findings of registration */
};

struct api_fact api_fact_load(const json *document);
void judge_api(const struct api_evidence *evidence, json *findings);

#endif
