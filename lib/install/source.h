/* Clean copies of repositories, cached by commit. Each is the folder "tree" of a cache entry. */
#ifndef CT_INSTALL_SOURCE_H
#define CT_INSTALL_SOURCE_H

#include "install/cache.h"

/*
 * The open entry for a URL or owner/repo at a branch, tag or commit (NULL for HEAD), with "commit" in its
 * record. The remote is asked each time what the revision means now.
 */
struct cache_entry source_from_remote(const char *source, const char *revision);
/* The same for a local repository, which is only read. */
struct cache_entry source_from_repository(const char *folder, const char *revision);
char *source_tree(const struct cache_entry *entry);

#endif
