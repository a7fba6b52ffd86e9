/* The ways in which programs write a string down. */
#ifndef CT_BASE_SPELLING_H
#define CT_BASE_SPELLING_H

#include "base/mem.h"

/* As it is, URL-encoded, and escaped once or twice as JSON and Python's repr do. Each differs. */
struct list spellings_of(const char *string);
/* As between the quotes of a JSON string. */
char *spelling_json(const char *string);
/* Add a character beyond ASCII as JSON's \u escapes. Returns its last byte. */
const char *spelling_add_utf16(struct buf *out, const char *at);
char *spelling_url(const char *string);
char *spelling_url_decoded(const char *string);

#endif
