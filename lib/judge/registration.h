/* The verdict on a pack's registration: a pure function of the recorded evidence. See ct-register(1). */
#ifndef CT_JUDGE_REGISTRATION_H
#define CT_JUDGE_REGISTRATION_H

#include "run/journal.h"

struct registration {
	const char *pack;           /* its folder name on the server */
	const char *ending;         /* how the server ended, if it never listened */
	const char *log;            /* of this boot */
	struct journal witness;     /* of the boot; without lines when attached */
	json *stacks;               /* of a server that ran past boot_timeout */
	json *object_info;          /* NULL when the server could not give it */
	const char *refusal;        /* then: what it answered */
	json *explanations;         /* node name to the exception that describing it raises */
	json *replacements;         /* keyed by the old node types that ComfyUI swaps for new ones */
	json *expected_nodes;       /* from the config */
	bool has_scripts;           /* the server serves scripts of the pack */
	struct list script_folders; /* the names under which it serves any pack's */
	bool has_gpu;
	bool may_break_boot; /* it has a prestartup script, or changed the environment */
};

/* The names that the pack is known to have declared, whether or not they registered. */
struct list registration_claims(const struct registration *evidence);
/* Add to a step's findings and facts. Returns NULL, or why the failure is ours and not the pack's. */
const char *judge_registration(const struct registration *evidence, json *findings, json *facts);

#endif
