/* What the page writes to its console, as entries of {level, text, url, line}. */
#ifndef CT_BROWSER_CONSOLE_H
#define CT_BROWSER_CONSOLE_H

#include "base/json.h"

/* Note a DevTools event, if it is one that a person would see in the console. */
void console_hear(const char *method, json *params);
/* The entries since the last call. They are the caller's. */
json *console_take(void);
/* Append a line for each entry. */
void console_format(struct buf *out, const json *entries);

#endif
