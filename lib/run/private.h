/* What a run must know and may not publish. It is kept in the run's workspace, for its owner alone. */
#ifndef CT_RUN_PRIVATE_H
#define CT_RUN_PRIVATE_H

#include "base/json.h"

/* What the masks of the indices' passwords are named after. */
#define PRIVATE_INDICES_NAME "extra_pip_indices"

enum private_record {
	PRIVATE_INDICES,   /* extra_pip_indices, as an array, if any has credentials */
	PRIVATE_PACK_VARS, /* the pack's own [env_vars], by name, to be masked from the start */
	PRIVATE_ENV_VARS,  /* those for the server, which include its dependencies' */
	PRIVATE_SERVER,    /* the secrets of a server that was started by hand, while it runs */
};

/* NULL removes the record. */
void private_save(enum private_record record, json *value);
/* NULL when there is none. */
json *private_load(enum private_record record);

/* Add the secrets among an object's members. */
void private_learn_variables(const json *variables);
/* Learn the run's secrets, and keep them out of the run directory. rundir does this, before all else here. */
void private_protect_run(const char *run);
/* Forget what an earlier run in this directory left. */
void private_clear(void);

/* While this is on, the secrets that get masked are noted as seen. */
void private_note_masked(bool noting);
/*
 * A copy of a request for the server, in which masks are values again. spell is spelling_json or
 * spelling_url. An attached server gets only those that were seen, in its replies or in a workflow.
 */
char *private_reveal(const char *request, char *(*spell)(const char *), bool attached);

#endif
