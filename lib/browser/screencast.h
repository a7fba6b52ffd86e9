/*
 * The keeper's side of a recording; recording.c is the other. While it lasts the page stays awake, what
 * it shows is kept in one file, and what it hears from the server is appended to another, the feed.
 */
#ifndef CT_BROWSER_SCREENCAST_H
#define CT_BROWSER_SCREENCAST_H

#include "browser/page.h"

/* "stage": show the workflow, open the page's socket and begin. It is editor_work. */
struct page_answer screencast_stage(const json *request, double seconds);
/* "queue": have the page post a prompt. The server's answer comes by the feed. */
json *screencast_queue(const json *request);
/* "wrap": show how the workflow ended, take the last picture and stop. */
json *screencast_wrap(const json *request);
/* In place of "wrap", when the video is not wanted. */
json *screencast_discard(const json *request);

/* Whether a recording goes on. One whose owner or page has gone is ended. */
bool screencast_is_on(void);
/* Do what is due, and return when to call again. */
double screencast_update(void);

#endif
