/* The small file that lies in place of a model. stand_ins/stubs.py of the witness reads it. */
#ifndef CT_RUN_STUB_H
#define CT_RUN_STUB_H

#include "base/json.h"

/* The kind of one that none of ComfyUI's loaders reads. It has no family. */
#define STUB_OWN "own"

/* Its fields, to which "url" or "outline" may be added. family may be NULL. */
json *stub_new(const char *kind, const char *family, const char *name);
void stub_write(const char *path, json *stub);
bool file_is_stub(const char *path);

#endif
