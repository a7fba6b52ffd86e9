/*
 * The cache's entries: folders, each with a lock beside it. An entry counts only while it holds a record,
 * which is written last and removed first, so a kill at any moment leaves nothing that passes for whole.
 */
#ifndef CT_INSTALL_CACHE_H
#define CT_INSTALL_CACHE_H

#include "base/json.h"

#define CACHE_SOURCES "sources"
#define CACHE_BASES "bases"
#define CACHE_OLD_SIDES "old-sides"
#define CACHE_RUNS "runs"

struct cache_entry {
	const char *folder;
	json *record; /* NULL unless the entry is whole */
	int lock;
};

/* The folder of the entry that this description, of everything that decides its content, names. */
char *cache_folder(const char *kind, const char *description);
/* Lock an entry, waiting for any other run that has it, and mark it as used. */
struct cache_entry cache_open(const char *folder);
/* Leave its folder empty. */
void cache_reset(struct cache_entry *entry);
void cache_publish(struct cache_entry *entry, json *record);
void cache_close(struct cache_entry *entry);
/* So many bytes in this open entry are clones of the user's files, and take no space. */
void cache_note_clones(const char *folder, double bytes);

/*
 * Remove the workspaces of run directories that are gone, then the least recently used entries past
 * CT_CACHE_GB. What this or another run uses stays.
 */
void cache_tidy(void);
/* Remove everything that no run uses, and say what happened. */
void cache_clear(void);

#endif
