/* Whole folders: walking, copying, and noticing change. */
#ifndef CT_BASE_TREE_H
#define CT_BASE_TREE_H

#include <sys/stat.h>

#include "base/mem.h"

struct tree_entry {
	const char *path, *relative, *name;
	struct stat status;
	const struct tree_entry *parent;
};

struct tree {
	const char *root;
	bool follow_links; /* those that dangle or lead in a circle are then left out */
	bool (*wanted)(const struct tree_entry *entry); /* NULL wants everything */
	bool survives_signals;                          /* otherwise a stop signal ends the program */
};

/* Visit each wanted entry below the root, in order of name, a folder before its contents. */
void tree_walk(struct tree tree, void (*visit)(const struct tree_entry *entry, void *context), void *context);

/* Whether a copy shares its files with the original, as hard links. A write in place reaches both. */
enum sharing {
	SHARE_NONE,
	SHARE_ALL,
};

/* Add to the folder, replacing files of the same name. Times are kept, so bytecode stays valid. */
void tree_copy(struct tree tree, const char *into, enum sharing sharing);
/* A digest of the names, sizes and times of the files. Bytecode does not count. */
char *tree_fingerprint(struct tree tree);
/* A digest of their names and contents. */
char *tree_digest(struct tree tree);

#endif
