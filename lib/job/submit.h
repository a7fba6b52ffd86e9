/* Getting one workflow into the queue of a live server with an empty cache: jobs/NAME/queued.json. */
#ifndef CT_JOB_SUBMIT_H
#define CT_JOB_SUBMIT_H

#include "server/http.h"

/*
 * Remove the workflow's earlier results and make the server ready for it. Returns the record to be
 * published, with url, prompt_id and client_id; if it has "unsent", there is nothing to post.
 */
json *submit_prepare(const char *workflow);
/* The record for the same prompt once more, from the same client and with the cache left as it is. */
json *submit_prepare_again(const json *earlier);
/* Note that the clock starts now, and return the workflow's deadline. */
double submit_start_clock(json *queued);
/* Add what the server answered. */
void submit_note_reply(json *queued, const struct reply *reply);
/* The request to /prompt, with prompt.json in it as it is. */
char *submit_body(const char *workflow, const json *queued);
/* Post that, and note the reply. */
void submit_post(const char *workflow, json *queued);
/* Write queued.json. Returns the exit code: whether the whole workflow was accepted. */
int submit_publish(const char *workflow, json *queued);

#endif
