#include "install/cache.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/cli.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/lock.h"
#include "base/sys.h"
#include "base/text.h"
#include "base/tree.h"
#include "base/wake.h"
#include "install/task.h"
#include "run/rundir.h"
#include "run/stand_in_files.h"
#include "run/tree_place.h"

#define RECORD "entry.json"
#define DOOMED ".old"
#define DEFAULT_LIMIT_GB 30
#define HOUR_SECONDS 3600

struct stock {
	const char *folder;
	const char *rundir; /* of a workspace */
	bool whole;
	double used, cloned_bytes;
};

static struct list opened;
static bool has_grown;

char *
cache_folder(const char *kind, const char *description)
{
	return home_cache(strf("%s/%s", kind, text_digest(description, strlen(description))));
}

static char *
record_path(const char *folder)
{
	return strf("%s/" RECORD, folder);
}

static char *
lock_path(const char *folder)
{
	return strf("%s.lock", folder);
}

/* Eviction removes the lock's file too, and a lock on a removed file keeps nobody out. */
static int
try_lock(const char *folder)
{
	char *path = lock_path(folder);
	int lock = lock_take(path);
	struct stat status;

	free(path);
	if (lock < 0 || (fstat(lock, &status) == 0 && status.st_nlink > 0))
		return lock;
	close(lock);
	return -1;
}

struct cache_entry
cache_open(const char *folder)
{
	struct cache_entry entry = {.folder = folder};
	double started = clock_now(), next_word = started + 2;

	while ((entry.lock = try_lock(folder)) < 0) {
		wake_die_if_stopped();
		if (clock_now() > started + task_timeout())
			die(EXIT_TOOL,
			    "another run (process %ld) has held %s for %g s; wait for it, or set CT_CACHE",
			    (long)lock_holder(lock_path(folder)), folder, task_timeout());
		if (clock_now() > next_word) {
			say("waiting for another run that is preparing %s", folder);
			next_word += 30;
		}
		clock_pause(0.05);
	}
	list_add(&opened, folder);
	utimensat(AT_FDCWD, record_path(folder), NULL, 0);
	entry.record = json_load(record_path(folder));
	return entry;
}

void
cache_reset(struct cache_entry *entry)
{
	entry->record = NULL;
	file_remove(record_path(entry->folder));
	file_remove(entry->folder);
	folder_make(entry->folder);
}

void
cache_publish(struct cache_entry *entry, json *record)
{
	entry->record = record;
	json_save(record_path(entry->folder), record);
	has_grown |= !json_has(record, "rundir");
}

void
cache_close(struct cache_entry *entry)
{
	close(entry->lock);
	entry->lock = -1;
}

void
cache_note_clones(const char *folder, double bytes)
{
	json *record = json_load(record_path(folder));

	json_set_number(record, "cloned_bytes", bytes);
	json_save(record_path(folder), record);
}

static struct stock
look_at(const char *folder)
{
	json *record = json_load(record_path(folder));

	return (struct stock){folder, json_string(record, "rundir"), record != NULL,
	                      sys_modified_seconds(record ? record_path(folder) : folder),
	                      json_number(record, "cloned_bytes")};
}

static int
by_recent_use(const void *a, const void *b)
{
	double first = ((const struct stock *)a)->used, second = ((const struct stock *)b)->used;

	return (first < second) - (first > second);
}

/* Most recently used first. Ends with {0}. */
static struct stock *
list_entries(void)
{
	struct buf all = {0};

	for (const char *const *kind = WORDS(CACHE_SOURCES, CACHE_BASES, CACHE_OLD_SIDES, CACHE_RUNS); *kind;
	     kind++) {
		char *kind_folder = home_cache(*kind);
		struct list names = folder_names(kind_folder);
		LIST_EACH (name, names) {
			if (ends_with(name, ".lock"))
				continue;
			struct stock stock = look_at(strf("%s/%s", kind_folder, name));
			buf_add(&all, &stock, sizeof(stock));
		}
	}
	size_t count = all.length / sizeof(struct stock);
	buf_add(&all, &(struct stock){0}, sizeof(struct stock));
	qsort(all.data, count, sizeof(struct stock), by_recent_use);
	return (struct stock *)all.data;
}

/* ct-init makes a workspace before we say whose it is, so one without a record is given a day. */
static bool
is_in_use(const struct stock *stock)
{
	if (stock->rundir)
		return rundir_is_busy(stock->rundir);
	return same(path_base(path_parent(stock->folder)), CACHE_RUNS) &&
	       !contains(path_base(stock->folder), DOOMED) && clock_wall() - stock->used < 24 * HOUR_SECONDS;
}

/* False when it has to stay. One that was used since the stock was taken does. */
static bool
evict(const struct stock *stock)
{
	const char *folder = stock->folder, *doomed = strf("%s" DOOMED, folder);
	int lock = list_has(&opened, folder) || access(folder, W_OK) != 0 ? -1 : try_lock(folder);

	if (lock < 0)
		return false;
	bool is_unused = look_at(folder).used == stock->used && !is_in_use(stock);
	if (is_unused) {
		tree_place_remove(folder);
		/* Out of the way at once, in case a new run of that directory is starting. */
		file_remove(doomed);
		file_remove(record_path(folder));
		file_remove(rename(folder, doomed) == 0 ? doomed : folder);
		file_remove(lock_path(folder));
	}
	close(lock);
	return is_unused;
}

struct scales {
	json *counted; /* the files with several names that were met so far */
	double bytes;
};

static void
weigh(const struct tree_entry *entry, void *context)
{
	struct scales *scales = context;

	if (S_ISREG(entry->status.st_mode) && entry->status.st_nlink > 1) {
		char inode[32];
		snprintf(inode, sizeof(inode), "%llx", (unsigned long long)entry->status.st_ino);
		if (json_has(scales->counted, inode))
			return;
		json_set(scales->counted, inode, NULL);
	}
	scales->bytes += (double)entry->status.st_blocks * 512;
}

static double
limit_bytes(void)
{
	const char *setting = environment("CT_CACHE_GB");
	char *end = NULL;
	double gigabytes = setting ? strtod(setting, &end) : DEFAULT_LIMIT_GB;

	if ((end && *end) || !(gigabytes >= 0))
		die(EXIT_USAGE, "CT_CACHE_GB is \"%s\"; give a number of gigabytes", setting);
	return gigabytes * 1024 * MIB;
}

static void
keep_within(double limit)
{
	struct scales scales = {.counted = json_new_object()};

	for (const struct stock *stock = list_entries(); stock->folder; stock++) {
		if (scales.bytes <= limit) {
			const char *place = tree_place(stock->folder);
			tree_walk((struct tree){.root = stock->folder}, weigh, &scales);
			if (!same(place, path_absolute(stock->folder)))
				tree_walk((struct tree){.root = place}, weigh, &scales);
			scales.bytes -= stock->cloned_bytes;
		}
		if (scales.bytes > limit)
			evict(stock);
	}
	json_free(scales.counted);
}

void
cache_tidy(void)
{
	double limit = limit_bytes();
	const char *weighed = home_cache("weighed");

	for (const struct stock *stock = list_entries(); stock->folder; stock++) {
		wake_die_if_stopped();
		if (!stock->whole || (stock->rundir && !is_folder(stock->rundir)))
			evict(stock);
	}
	tree_place_remove_orphans();
	/* Weighing looks at every file, so it waits for a reason. */
	if (has_grown || clock_wall() - sys_modified_seconds(weighed) > HOUR_SECONDS) {
		file_write(weighed, "", 0);
		keep_within(limit);
	}
}

void
cache_clear(void)
{
	size_t removed = 0, kept = 0;

	for (const struct stock *stock = list_entries(); stock->folder; stock++)
		*(evict(stock) ? &removed : &kept) += 1;
	tree_place_remove_orphans();
	file_remove(home_cache(HUB_CACHES));
	say("removed %zu from %s; kept %zu in use", removed, home_cache("."), kept);
}
