/* The one page, with ComfyUI's frontend and our scripts from editor/ in it. Seconds are as in page_time.h. */
#ifndef CT_BROWSER_PAGE_H
#define CT_BROWSER_PAGE_H

#include "browser/devtools.h"

struct page_answer {
	enum devtools_outcome outcome; /* DEVTOOLS_FAILED: the page crashed, or left the frontend */
	json *value;                   /* the caller's. It has "error" when the task threw */
};

struct page_setup {
	bool uses_vue;             /* Nodes 2.0 */
	bool traces_throws;        /* see throws.h */
	bool hides_pack;           /* its scripts are not loaded */
	const json *hidden_routes; /* other names in /extensions that they have */
};

/* In pixels, by the plan's res. */
int page_width(void);
int page_height(void);

/* Load the frontend in a new page, with nothing kept from the last, and answer with the task "ready". */
struct page_answer page_open(const char *url, struct page_setup setup, double seconds);
void page_close(void);
/* NULL when no page is open, or it has crashed. */
const char *page_url(void);
/* For DevTools calls to the page. */
const char *page_session(void);
/* Pass the page's DevTools events on, on the terms of devtools_on_event. NULL ends that. */
void page_overhear(void (*listener)(const char *method, json *params));

/* Run one of the tasks in editor/tasks.js. The input is borrowed. */
struct page_answer page_run(const char *task, json *input, double seconds);
/* The {action, node} that a check began last, since the last call; or NULL. It is the caller's. */
json *page_take_doing(void);
/* Append what the page shows, as a PNG. */
enum devtools_outcome page_capture(struct buf *png, double seconds);

/* Stop all of the page's work, or let it go on. A page that does not comply or respond is closed. */
void page_freeze(void);
void page_thaw(void);
bool page_is_awake(void);

#endif
