/* Where a value without a stack, such as a string, was thrown or rejected with. Only the debugger knows. */
#ifndef CT_BROWSER_THROWS_H
#define CT_BROWSER_THROWS_H

#include "base/json.h"

/* Have a new page pause at each throw and rejection. */
void throws_trace(const char *session);
/* The page begins another step of its work, in which it may pause as often again. */
void throws_renew(void);
/* On Debugger.paused: tell editor/stacks.js of the value, and let the page go on. */
void throws_answer(const json *paused);

#endif
