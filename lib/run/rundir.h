/* The run directory, through which the programs talk. ct-results(5) has the files for users. */
#ifndef CT_RUN_RUNDIR_H
#define CT_RUN_RUNDIR_H

#include "base/cli.h"
#include "base/tree.h"

#define RUN_FORMAT 1
/* In run.json: the one way of stopping early that leaves a run finished. */
#define STOPPED_BY_FAIL_FAST "stopped by --fail-fast"
/* A folder for each node that showed something in smoke, for the editor level. */
#define NODE_OUTPUTS "node_outputs"

extern const char rundir_default[];
/* As the user wrote it. Every program puts RUNDIR_OPTION in its table. */
extern const char *rundir_name;
#define RUNDIR_OPTION                                                                                        \
	{                                                                                                    \
		'd', "dir", "RUN", "the run directory (default comfy-test-results)", .value = &rundir_name,  \
		                                                                     .environment = "CT_DIR" \
	}

/* Absolute paths: of the run directory, of a file in it, and of one in jobs/WORKFLOW/. */
const char *rundir(void);
char *run_path(const char *format, ...) PRINTF(1, 2);
char *job_path(const char *workflow, const char *file);
/* A file that only matters while programs run: a lock, a FIFO, a request. */
char *live_path(const char *format, ...) PRINTF(1, 2);
/* This run's private place in the cache, for what must stay out of the run directory. */
char *rundir_workspace(void);
char *workspace_path(const char *name);
/* The folder that holds the run's ComfyUI, and whatever must be on its file system. See tree_place.h. */
char *rundir_tree_place(void);
char *tree_place_path(const char *name);

/* Whether a folder is a run directory. Those inside a pack are not part of it. */
bool is_rundir(const char *path);
/* False for a run directory, our cache or our trees, which may lie in a folder of the user's. */
bool entry_is_users(const struct tree_entry *entry);
/*
 * Make the run directory and keep other runs out until we exit. A foreign folder, or one that
 * another run holds, is refused. Our parent's claim counts as ours.
 */
void rundir_claim(void);
/* Whether a run or a keeper is at work in some other run directory. */
bool rundir_is_busy(const char *path);
/* Whether a run's programs make this file or folder at its top. The reports and the locks do not count. */
bool rundir_records(const char *name);
/* Remove what an earlier run left, the results first. Files that are not ours stay. */
void rundir_clear(void);
/* Remove the reports, which a program that is about to change a result would leave stale. */
void rundir_retract_reports(void);

#endif
