/* Requests of the page that the keeper answers in the server's place. */
#ifndef CT_BROWSER_INTERCEPT_H
#define CT_BROWSER_INTERCEPT_H

#include "base/json.h"

/* The parameters of Fetch.enable. */
json *intercept_patterns(void);
/* Answer /view from these outputs of a verdict, which are borrowed until the next call. NULL for none. */
void intercept_serve(const json *outputs);
/* The saved copy that a URL asks for, relative to the run directory; else NULL. */
const char *intercept_saved_path(const char *url);
/* Answer a Fetch.requestPaused event. */
void intercept_answer(const char *session, const char *page_url, const json *paused);
/* Answer Fetch.authRequired, with the password in the URL of the proxy. */
void intercept_authenticate(const char *session, const json *challenge);

#endif
