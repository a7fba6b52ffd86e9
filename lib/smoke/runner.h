/* One case on the guarded server, within limits of time and memory. */
#ifndef CT_SMOKE_RUNNER_H
#define CT_SMOKE_RUNNER_H

#include "judge/case_file.h"

/* The server's URL; or NULL if none boots. After a crash or a limit, it is a new one. */
const char *runner_server(void);
/* Fill in what was seen, in place of what the record had. */
void runner_run(struct case_record *record, const json *object_info);
void runner_forget(struct case_record *record);
/* What the history has of the last case's outputs, or NULL. */
json *runner_shown(void);
/* An array of the nodes, outside this case, that have left a patch, a setting or a thread in the server. */
json *runner_touched_by_others(const struct case_record *record);
/* Empty ComfyUI's cache. Returns the types of the nodes that handled a model which is still not freed. */
json *runner_release_models(void);
/* Have ComfyUI free all that it has on the simulated card. Returns what is left there, by the type of a node.
 */
json *runner_free_card(void);
bool runner_debugger_was_quit(void);
/* The next case then has a new server. */
void runner_halt(void);

#endif
