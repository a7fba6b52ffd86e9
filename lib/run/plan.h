/* Reading plan.json, which ct-init writes and every other program follows. */
#ifndef CT_RUN_PLAN_H
#define CT_RUN_PLAN_H

#include "run/plan_record.h"

/* How the skip_reason of a workflow begins when another shard runs it. */
#define IN_ANOTHER_SHARD "in shard "

/* The plan, read once. Without one, the program ends and names ct-init. Messages go to session.log too. */
const struct plan *plan(void);
/* Have the next call read it again. */
void plan_forget(void);
/* NULL, unless this plan, from that folder, has another format than ours. */
const char *plan_format_error(const json *stored, const char *folder);
/* The plan of any run directory, with its format checked. */
const struct plan *plan_of(const char *folder);
/* execution_light, execution or LEVEL_NONE. */
enum level plan_execution_level(void);
bool plan_is_attached(void);
/* Whether the pack is installed as the registry would ship it. */
bool plan_tests_release(void);
/* Whether this is the name of the pack's folder or project, in any letter case. */
bool plan_names_pack(const char *name);
/* Why the levels that make up cases do not run; else NULL. */
const char *plan_skips_made_up_cases(void);
/* Whether the node at this place in a list is this run's to try. */
bool plan_shard_has(size_t position);

/* A workflow by its name in the run, its file name or its path in the pack; an unknown one is a usage error.
 */
const struct planned_workflow *plan_workflow(const char *name);
/* The names of the workflows that this run executes. */
struct list plan_selected(void);
/* The same, or just those that the operands name, if there are any. */
struct list plan_selected_or(const struct list *operands);
/* Those that static_capture shows: every readable one, selected or not, unless -W or --shard narrowed the
 * run. */
struct list plan_pictured(void);
/* Those that need a prompt: what the operands name, else the selected ones and those that validation checks.
 */
struct list plan_prepared_or(const struct list *operands);
/* Why an execution level that the config lists has nothing to run and fails, with the ways out; else NULL. */
const char *plan_nothing_to_run(void);
bool plan_needs_browser(void);
/* The ct-run command for one workflow or node of this run, for a shell; or NULL. */
const char *plan_rerun_command(const char *option, const char *value);

/* What to ask uv for: the plan's version, or any that ComfyUI supports. */
const char *plan_python_request(void);
/* The plan's version, or the newest that plan_python_request allows. */
const char *plan_newest_python(void);

#endif
