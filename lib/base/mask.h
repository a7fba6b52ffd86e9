/* Putting masks in the place of secrets. With no secret known, all of this costs next to nothing. */
#ifndef CT_BASE_MASK_H
#define CT_BASE_MASK_H

#include "base/secret.h"

/* Whether there is a secret in these bytes. */
bool mask_is_needed(const char *bytes, size_t length);
/* In place. */
void mask_text(struct buf *text);
char *mask_string(const char *string);
/* In place. JSON, or lines of it, changes only within its strings and stays valid. Anything else is text. */
void mask_document(struct buf *document);
/* Overwrite each secret with as many bytes, so that the offsets of a binary format stay right. */
void mask_overwrite(char *bytes, size_t length);

/* Append a stream's next bytes to out. An end that may begin a secret waits in held for what follows. */
void mask_stream(struct buf *held, const char *bytes, size_t length, struct buf *out);
void mask_stream_end(struct buf *held, struct buf *out);

/* Have this called for every secret that is masked from now on. */
void mask_observe(void (*observer)(const struct secret *secret));

#endif
