/* The archive that `comfy node publish` would make of the pack. ct-release(1) has the rules. */
#ifndef CT_INSTALL_ARCHIVE_H
#define CT_INSTALL_ARCHIVE_H

#include "base/json.h"

/* The pack's pyproject.toml, or NULL if it has none that can be read. */
const json *archive_manifest(void);
/* Sorted paths within the pack. */
struct list archive_files(void);
/* As unpacking it leaves them: without links, and with no file executable. */
void archive_unpack(const struct list *files, const char *into);
/* Why a file or folder of the checkout is not in it, as in "is dropped by line 3 of .comfyignore". */
const char *archive_why_absent(const char *path);
/* The paths of the pack's submodules. */
struct list archive_submodules(void);

#endif
