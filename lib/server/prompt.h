/* Prompts in ComfyUI's queue. */
#ifndef CT_SERVER_PROMPT_H
#define CT_SERVER_PROMPT_H

#include "server/http.h"

enum prompt_place {
	PROMPT_UNKNOWN, /* the server did not say */
	PROMPT_ABSENT,
	PROMPT_PENDING,
	PROMPT_RUNNING,
};

/* A fresh lowercase UUID, for a prompt or a client. */
char *prompt_new_id(void);
/* graph and extra_data (or NULL) are JSON text, sent as they are so that no number is rounded. */
char *prompt_body(const char *graph, const char *extra_data, const char *prompt_id, const char *client_id);
struct reply prompt_post(const char *server, const char *graph, const char *extra_data, const char *prompt_id,
                         const char *client_id, double deadline);
struct reply prompt_history(const char *server, const char *prompt_id, double deadline);
/* History is "{}" until a prompt has finished. */
bool prompt_history_is_written(const struct reply *history);
enum prompt_place prompt_find(const char *server, const char *prompt_id, double deadline);
/* An array of the ids of those that run or wait under this client id. */
json *prompt_ids_of_client(const char *server, const char *client_id, double deadline);
/* Interrupt this prompt or take it out of the queue, and touch no other. Returns where it was. */
enum prompt_place prompt_cancel(const char *server, const char *prompt_id, double deadline);
/* Remove a prompt of ours from the server's history. */
void prompt_forget(const char *server, const char *prompt_id, double deadline);

#endif
