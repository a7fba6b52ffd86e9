/* The files that make up a pack: what a user who installs it would get. */
#ifndef CT_RUN_PACK_FILES_H
#define CT_RUN_PACK_FILES_H

#include "base/mem.h"

/*
 * Sorted paths, relative to an absolute folder, of its regular files and symbolic links, which are not
 * followed. Submodules are included; .git, __pycache__, what git ignores, run directories and Python
 * environments are not. The folder need not be a repository, and may lie in one that ignores it.
 */
struct list pack_files(const char *folder);
/* Whether any of them is JavaScript. */
bool pack_has_scripts(const char *folder);
/* The submodules that were not checked out, and so give it no files. */
struct list pack_empty_submodules(const char *folder);
/* Those of these files that the folder has and git does not track; none unless git tracks the pack. */
struct list pack_untracked(const char *folder, const struct list *files);
/* Copy those files. A link into the pack points into the copy, a dangling one is dropped, others stay. */
void pack_copy(const char *folder, const struct list *files, const char *into);

#endif
