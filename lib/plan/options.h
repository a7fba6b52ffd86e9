/* The command line that ct-run and ct-init share. */
#ifndef CT_PLAN_OPTIONS_H
#define CT_PLAN_OPTIONS_H

#include "base/mem.h"

/* What was not given is NULL, empty or false. The run directory is rundir_name. */
struct run_options {
	const char *pack; /* "." by default */
	const char *branch, *config;
	const char *since;
	bool old_side; /* the run is of that revision's code */
	struct list workflows, nodes;
	bool pdb;
	const char *comfyui, *comfyui_version, *frontend_version;
	const char *torch_version, *torch_backend;
	const char *python, *server_url; /* never both */
	const char *models;
	bool offline;
	struct shard {
		long index, count; /* from 1; both 0 without --shard */
	} shard;
	bool quiet, verbose, watch, keep, github;
	const char *ct_repository, *ct_revision;
	bool dry_run, cuda, novram, no_shots, fresh, fail_fast;
};

/* In place of cli_parse. Variables fill in what the command line leaves open. */
struct run_options run_options_parse(const char *program, const char *summary, int argc, char **argv);

/* The ct-run command that tests the same pack in the same way, short of which workflows and nodes; no
 * credentials. */
struct list run_options_repeat(void);
/* The options that were typed, each as --name or --name=value. */
struct list run_options_typed(void);

#endif
