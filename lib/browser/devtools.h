/* The DevTools protocol on Chromium's two pipes: JSON messages, each followed by a NUL. One at a time. */
#ifndef CT_BROWSER_DEVTOOLS_H
#define CT_BROWSER_DEVTOOLS_H

#include "base/json.h"

enum devtools_outcome {
	DEVTOOLS_ANSWERED,
	DEVTOOLS_FAILED,   /* an error came back, or the call was abandoned */
	DEVTOOLS_SILENT,   /* until the deadline */
	DEVTOOLS_TOO_SLOW, /* see page_time.h */
	DEVTOOLS_CLOSED,   /* the browser has gone */
};

/* Takes over both descriptors. */
void devtools_connect(int to_browser, int from_browser);
void devtools_disconnect(void);
/* Readable when there is something for devtools_pump; -1 once the browser has gone. */
int devtools_descriptor(void);

/* The listener borrows its arguments. It may send and abandon, but not call. */
void devtools_on_event(void (*listener)(const char *session, const char *method, json *params));
/* Have this called several times a second during a call. It may end the program. */
void devtools_while_waiting(void (*look_around)(void));

/* Send without waiting for the answer. Takes over params; it and session may be NULL. */
void devtools_send(const char *session, const char *method, json *params);
/* Send and wait. *result, if asked for, is the caller's: the result, the error, or NULL. */
enum devtools_outcome devtools_call(const char *session, const char *method, json *params, double deadline,
                                    json **result);
/* The same, until is_overdue says so. That is asked several times a second. */
enum devtools_outcome devtools_call_until(const char *session, const char *method, json *params,
                                          bool (*is_overdue)(void), json **result);
/* Send, and have take borrow the result, or get NULL, when it comes. Each take hears only of its last
 * question. */
void devtools_ask(const char *session, const char *method, json *params, void (*take)(json *result));
/* Make the call that is being waited for fail. */
void devtools_abandon(void);
/* Write what is queued, as far as that needs no wait. */
void devtools_flush(void);
/* Write what is queued and deliver what has come, waiting for neither. */
void devtools_pump(void);

/* Parameters, from JSON that is written in our source. */
json *devtools_params(const char *literal);
/* The protocol carries bytes as base64. */
char *devtools_encode(const struct buf *bytes);
struct buf devtools_decode(const char *base64);

#endif
