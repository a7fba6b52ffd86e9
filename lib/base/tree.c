#include "base/tree.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/sys.h"
#include "base/sys_files.h"
#include "base/text.h"
#include "base/wake.h"

struct walk {
	struct tree tree;
	void (*visit)(const struct tree_entry *, void *);
	void *context;
	bool skips_traces;
};

/* Python writes the one, and uv the other, wherever they only look. */
static bool
is_trace(const struct tree_entry *entry)
{
	return same(entry->name, "__pycache__") || same(entry->relative, ".lock");
}

static bool
is_own_ancestor(const struct tree_entry *entry)
{
	for (const struct tree_entry *above = entry->parent; above; above = above->parent)
		if (above->status.st_ino == entry->status.st_ino &&
		    above->status.st_dev == entry->status.st_dev)
			return true;
	return false;
}

static void
walk_folder(const struct walk *walk, const struct tree_entry *folder)
{
	struct list names = folder_names(folder->path);
	/* Looking a name up from here takes half as long as from the root. */
	int here = names.count ? open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
	int following = walk->tree.follow_links ? 0 : AT_SYMLINK_NOFOLLOW;

	if (names.count && here < 0)
		die(EXIT_TOOL, "cannot read %s:", folder->path);
	if (!walk->tree.survives_signals)
		wake_die_if_stopped();
	LIST_EACH (name, names) {
		char *path = strf("%s/%s", folder->path, name);
		struct tree_entry entry = {path, path + strlen(walk->tree.root) + 1, name, .parent = folder};
		bool found = !(walk->skips_traces && is_trace(&entry)) &&
		             fstatat(here, name, &entry.status, following) == 0;
		if (found && !is_own_ancestor(&entry) && (!walk->tree.wanted || walk->tree.wanted(&entry))) {
			walk->visit(&entry, walk->context);
			if (S_ISDIR(entry.status.st_mode))
				walk_folder(walk, &entry);
		}
		free(path);
		free((char *)name);
	}
	free(names.items);
	if (here >= 0)
		close(here);
}

static void
walk_from_root(struct walk walk)
{
	struct tree_entry root = {.path = walk.tree.root};

	if (stat(root.path, &root.status) == 0)
		walk_folder(&walk, &root);
}

void
tree_walk(struct tree tree, void (*visit)(const struct tree_entry *, void *), void *context)
{
	walk_from_root((struct walk){tree, visit, context, .skips_traces = false});
}

struct copy {
	const char *into;
	enum sharing sharing;
	bool clones; /* until that fails */
};

static void
copy_file(const struct tree_entry *entry, const char *to, struct copy *copy)
{
	struct timespec modified = sys_modified(&entry->status);

	if (copy->sharing == SHARE_ALL && linkat(AT_FDCWD, entry->path, AT_FDCWD, to, 0) == 0)
		return;
	copy->clones = copy->clones && sys_clone_file(entry->path, to);
	if (!copy->clones)
		file_copy(entry->path, to);
	utimensat(AT_FDCWD, to, (struct timespec[]){modified, modified}, 0);
}

static void
copy_entry(const struct tree_entry *entry, void *context)
{
	struct copy *copy = context;
	char *to = strf("%s/%s", copy->into, entry->relative);

	if (S_ISDIR(entry->status.st_mode)) {
		if (mkdir(to, 0777) < 0)
			folder_make(to);
	} else if (S_ISREG(entry->status.st_mode)) {
		copy_file(entry, to, copy);
	} else if (S_ISLNK(entry->status.st_mode)) {
		file_remove(to);
		if (symlink(link_target(entry->path), to) < 0)
			die(EXIT_TOOL, "cannot write %s:", to);
	}
	free(to);
}

void
tree_copy(struct tree tree, const char *into, enum sharing sharing)
{
	folder_make(into);
	tree_walk(tree, copy_entry, &(struct copy){into, sharing, .clones = true});
}

struct listing {
	bool by_content;
	struct buf lines;
};

static void
list_entry(const struct tree_entry *entry, void *context)
{
	struct listing *listing = context;
	struct timespec modified = sys_modified(&entry->status);
	struct buf content = {0};

	buf_add(&listing->lines, entry->relative, strlen(entry->relative) + 1);
	if (S_ISDIR(entry->status.st_mode))
		return;
	if (S_ISLNK(entry->status.st_mode) && !(listing->by_content && !is_folder(entry->path)))
		buf_printf(&listing->lines, "%s\n", link_target(entry->path));
	else if (listing->by_content && file_read(entry->path, 1024 * MIB, &content))
		buf_printf(&listing->lines, "%s\n", text_digest(content.data, content.length));
	else
		buf_printf(&listing->lines, "%lld %lld.%ld\n", (long long)entry->status.st_size,
		           (long long)modified.tv_sec, modified.tv_nsec);
	buf_free(&content);
}

static char *
digest_listing(struct tree tree, bool by_content)
{
	struct listing listing = {.by_content = by_content};

	walk_from_root((struct walk){tree, list_entry, &listing, .skips_traces = true});
	char *digest = text_digest(buf_text(&listing.lines), listing.lines.length);
	buf_free(&listing.lines);
	return digest;
}

char *
tree_fingerprint(struct tree tree)
{
	return digest_listing(tree, false);
}

char *
tree_digest(struct tree tree)
{
	return digest_listing(tree, true);
}
