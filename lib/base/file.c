#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

static const char *scrubbed_folder;
static bool (*scrub)(const char *path, bool is_output);

bool
file_exists(const char *path)
{
	return access(path, F_OK) == 0;
}

bool
is_folder(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

off_t
file_size(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 ? status.st_size : 0;
}

/* Read until the end, or until limit bytes were added. */
static bool
read_some(int fd, size_t limit, struct buf *into)
{
	char chunk[64 * KIB];

	buf_add(into, "", 0);
	while (limit) {
		ssize_t got = read(fd, chunk, limit < sizeof(chunk) ? limit : sizeof(chunk));
		if (got <= 0)
			return got == 0;
		buf_add(into, chunk, (size_t)got);
		limit -= (size_t)got;
	}
	return true;
}

bool
file_read(const char *path, size_t limit, struct buf *into)
{
	struct stat status;
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), error = 0;

	if (fd < 0)
		return false;
	if (fstat(fd, &status) < 0 || !S_ISREG(status.st_mode))
		error = is_folder(path) ? EISDIR : EINVAL;
	else if ((size_t)status.st_size > limit)
		error = EFBIG;
	else if (!read_some(fd, limit, into))
		error = errno;
	close(fd);
	errno = error;
	return !error;
}

void
file_read_from(const char *path, off_t start, size_t limit, struct buf *into)
{
	off_t earliest = file_size(path) - (off_t)limit;
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	buf_add(into, "", 0);
	if (fd < 0)
		return;
	lseek(fd, start > earliest ? start : earliest, SEEK_SET);
	read_some(fd, limit, into);
	close(fd);
}

static int
create(const char *path, int flags)
{
	char *parent = path_parent(path);

	folder_make(parent);
	free(parent);
	int fd = open(path, flags | O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	if (fd < 0)
		die(EXIT_TOOL, "cannot write %s:", path);
	return fd;
}

struct draft
draft_open(const char *path)
{
	char *parent = path_parent(path);
	static unsigned serial;
	struct draft draft = {
	    .path = copy_string(path),
	    .temporary = strf("%s/.draft-%ld-%u", parent, (long)getpid(), serial++),
	};

	free(parent);
	draft.stream = fdopen(create(draft.temporary, O_TRUNC), "w");
	if (!draft.stream)
		die(EXIT_TOOL, "cannot write %s:", path);
	return draft;
}

void
draft_scrub_within(const char *folder, bool (*scrubber)(const char *, bool))
{
	scrubbed_folder = folder;
	scrub = scrubber;
}

static bool
scrub_draft(const struct draft *draft)
{
	return !scrubbed_folder || !path_within(draft->path, scrubbed_folder) ||
	       scrub(draft->temporary, draft->is_output);
}

void
draft_publish(struct draft *draft)
{
	bool failed = ferror(draft->stream);

	if (fclose(draft->stream) != 0 || failed || !scrub_draft(draft) ||
	    rename(draft->temporary, draft->path) < 0) {
		int error = errno;
		unlink(draft->temporary);
		errno = error;
		die(EXIT_TOOL, "cannot write %s:", draft->path);
	}
	free(draft->path);
	free(draft->temporary);
}

void
draft_discard(struct draft *draft)
{
	fclose(draft->stream);
	unlink(draft->temporary);
	free(draft->path);
	free(draft->temporary);
}

void
file_write(const char *path, const void *bytes, size_t length)
{
	struct draft draft = draft_open(path);

	if (length)
		fwrite(bytes, 1, length, draft.stream);
	draft_publish(&draft);
}

void
file_copy(const char *from, const char *to)
{
	char chunk[64 * KIB];
	struct stat status;
	ssize_t got;
	int source = open(from, O_RDONLY | O_CLOEXEC);

	if (source < 0 || fstat(source, &status) < 0)
		die(EXIT_TOOL, "cannot read %s:", from);
	struct draft draft = draft_open(to);
	fchmod(fileno(draft.stream), (status.st_mode & 0777) | S_IWUSR);
	while ((got = read(source, chunk, sizeof(chunk))) > 0)
		fwrite(chunk, 1, (size_t)got, draft.stream);
	if (got < 0)
		die(EXIT_TOOL, "cannot read %s:", from);
	close(source);
	draft_publish(&draft);
}

int
file_open_log(const char *path)
{
	return create(path, O_APPEND);
}

int
file_open_nameless(const char *folder)
{
	char *path = strf("%s/.nameless-XXXXXX", folder);

	folder_make(folder);
	int fd = mkstemp(path);
	if (fd < 0)
		die(EXIT_TOOL, "cannot write in %s:", folder);
	unlink(path);
	free(path);
	fcntl(fd, F_SETFD, FD_CLOEXEC);
	fcntl(fd, F_SETFL, O_APPEND);
	return fd;
}

int
file_open_holding(const char *folder, const void *bytes, size_t length)
{
	int fd = file_open_nameless(folder);

	if (!write_all(fd, bytes, length) || lseek(fd, 0, SEEK_SET) < 0)
		die(EXIT_TOOL, "cannot write in %s:", folder);
	return fd;
}

bool
write_all(int fd, const void *bytes, size_t length)
{
	const char *at = bytes;

	while (length) {
		ssize_t written = write(fd, at, length);
		if (written < 0 && errno == EINTR)
			continue;
		if (written < 0)
			return false;
		at += written;
		length -= (size_t)written;
	}
	return true;
}

void
folder_make(const char *path)
{
	if (is_folder(path))
		return;
	char *parent = path_parent(path);
	if (!same(parent, path))
		folder_make(parent);
	free(parent);
	if (mkdir(path, 0777) < 0 && !(errno == EEXIST && is_folder(path)))
		die(EXIT_TOOL, "cannot make the folder %s:", path);
}

struct list
folder_names(const char *path)
{
	struct list names = {0};
	DIR *folder = opendir(path);

	if (!folder)
		return names;
	for (const struct dirent *entry; (entry = readdir(folder));)
		if (!same(entry->d_name, ".") && !same(entry->d_name, ".."))
			list_add(&names, copy_string(entry->d_name));
	closedir(folder);
	list_sort(&names);
	return names;
}

void
file_remove(const char *path)
{
	struct stat status;

	if (lstat(path, &status) < 0)
		return;
	if (S_ISDIR(status.st_mode)) {
		chmod(path, status.st_mode | S_IRWXU);
		struct list names = folder_names(path);
		LIST_EACH (name, names) {
			char *child = strf("%s/%s", path, name);
			file_remove(child);
			free(child);
			free((char *)name);
		}
		free(names.items);
	}
	if (remove(path) < 0 && errno != ENOENT)
		die(EXIT_TOOL, "cannot remove %s:", path);
}

char *
link_target(const char *path)
{
	char target[PATH_MAX];
	ssize_t length = readlink(path, target, sizeof(target));

	return copy_bytes(target, length < 0 ? 0 : (size_t)length);
}

const char *
path_base(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

char *
path_parent(const char *path)
{
	const char *slash = strrchr(path, '/');

	if (!slash)
		return copy_string(".");
	return copy_bytes(path, slash == path ? 1 : (size_t)(slash - path));
}

char *
path_absolute(const char *path)
{
	char *resolved = realpath(path, NULL);

	if (resolved)
		return resolved;
	if (same(path, "."))
		die(EXIT_TOOL, "cannot find the current folder:");
	char *parent = path_absolute(path_parent(path));
	const char *base = path_base(path);
	if (!*base || same(base, "."))
		return parent;
	if (same(base, ".."))
		return path_parent(parent);
	return strf("%s/%s", same(parent, "/") ? "" : parent, base);
}

bool
path_climbs(const char *path)
{
	return contains(strf("/%s/", path), "/../");
}

const char *
path_within(const char *path, const char *folder)
{
	if (!starts_with(path, folder))
		return NULL;
	const char *rest = path + strlen(folder);
	if (*rest == '/')
		return rest + 1;
	return !*rest || ends_with(folder, "/") ? rest : NULL;
}

static char *
name_without(const char *name, const char *unwanted)
{
	char *safe = text_valid_utf8(*name ? name : "_", *name ? strlen(name) : 1);

	for (char *at = safe; *at; at++)
		if (strchr(unwanted, *at) || (unsigned char)*at < ' ' || (at == safe && *at == '.'))
			*at = '_';
	return safe;
}

char *
path_safe_name(const char *name)
{
	/* GitHub refuses a whole artifact for one path that Windows could not have. */
	return name_without(name, "/\\\":<>|*?");
}

bool
path_is_plain_name(const char *name)
{
	return same(name, name_without(name, "/\\"));
}
