/*
 * The run's browser, as the programs that use it see it. keeper.c is the other side.
 * A reply holds what the page's task returned, or error and fault ("pack" or "tool").
 * lost_page is "hung" or "crashed" if the work did that, and doing is what a check began last.
 * An error that is marked lasting would be the same for the next workflow.
 */
#ifndef CT_BROWSER_BROWSER_H
#define CT_BROWSER_BROWSER_H

#include "base/json.h"
#include "run/status.h"

/* The editor level's work always has this long, since the timeout of workflows says nothing of it. */
#define BROWSER_LONGEST_WORK_SECONDS 60.0

/* How much of its own time (page_time.h) the page may take to load, and for one step of its work. */
double browser_load_seconds(void);
double browser_work_seconds(void);

/* A reply that holds an error. */
json *browser_failure(enum exit_code fault, const char *format, ...) PRINTF(2, 3);
json *browser_lasting_failure(const char *error);
/* Send a request, which is taken over, to a keeper that runs. There is always a reply. */
json *browser_send(json *request);

/* Have ct-browser start, unless it runs. NULL, or why it cannot. */
const char *browser_start(void);
/* Have work done on a workflow, starting the browser and the server if need be, and log the console. */
json *browser_ask(const char *workflow, json *request);
/* Have work done that concerns no one workflow. An error that is not the pack's ends the program. */
json *browser_ask_about_pack(json *request);
/* Append the console of a reply to the workflow's log. browser_ask does this. */
void browser_log_console(const char *workflow, const json *reply);
/* Pass a JSON file to the page as text, which keeps its numbers as they are. False if it cannot be read. */
bool browser_attach_file(json *input, const char *key, const char *path);

#endif
