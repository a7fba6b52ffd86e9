#include "plan/contents.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/mask.h"
#include "base/text.h"
#include "run/pack_files.h"

/* A file past its limit is known by its size and its two ends, so that models cost nothing. */
#define TEXT_LIMIT (16 * MIB)
#define DATA_LIMIT (64 * KIB)
#define END_BYTES (8 * KIB)

/* What editors, redirections and CI jobs leave in a checkout, and so differs between honest shards. */
static bool
is_litter(const char *file)
{
	if (*file == '.' || contains(file, "/.") ||
	    any_word(ends_with, file, WORDS(".log", ".out", ".err", "~")))
		return true;
	if (strchr(file, '/') || contains(file, "requirements"))
		return false;
	return !strchr(file, '.') ||
	       any_word(ends_with, file, WORDS(".txt", ".md", ".xml", ".zip", ".tar", ".gz"));
}

static struct list
sites_among(const char *folder, const struct list *files)
{
	struct list sites = {0};

	LIST_EACH (file, *files)
		if (ends_with(file, "/site.json") &&
		    json_has(json_load(strf("%s/%s", folder, file)), "ct_site"))
			list_add(&sites, path_parent(file));
	return sites;
}

static bool
lies_in_any(const char *file, const struct list *folders)
{
	LIST_EACH (folder, *folders)
		if (path_within(file, folder))
			return true;
	return false;
}

static void
read_ends(const char *path, off_t size, struct buf *sample)
{
	char head[END_BYTES];
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return;
	ssize_t length = read(fd, head, sizeof(head));
	close(fd);
	buf_add(sample, head, length > 0 ? (size_t)length : 0);
	file_read_from(path, size - (off_t)END_BYTES, END_BYTES, sample);
}

/* A link counts as the file that it leads to, since its own text may name a place on this machine. */
static void
add_file(struct buf *account, const char *folder, const char *file)
{
	bool is_text =
	    any_word(ends_with, file, WORDS(".py", ".js", ".mjs", ".json", ".toml", ".yaml", ".yml"));
	char *path = strf("%s/%s", folder, file);
	struct buf sample = {0};
	struct stat status;

	if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
		if ((size_t)status.st_size > (is_text ? TEXT_LIMIT : DATA_LIMIT))
			read_ends(path, status.st_size, &sample);
		else
			file_read(path, TEXT_LIMIT, &sample);
		/* Otherwise a password in the pack's settings could be guessed against their digest. */
		if (ends_with(file, ".toml")) {
			mask_text(&sample);
			status.st_size = (off_t)sample.length;
		}
		char *digest = text_digest(sample.data, sample.length);
		buf_printf(account, "%s %lld %s\n", file, (long long)status.st_size, digest);
		free(digest);
	}
	buf_free(&sample);
	free(path);
}

json *
contents_digest(const char *folder)
{
	struct list files = pack_files(folder), sites = sites_among(folder, &files);
	json *digests = json_new_object();

	/* The list is sorted, so the files of one folder are together. */
	for (size_t i = 0; i < files.count;) {
		const char *top = copy_bytes(files.items[i], strcspn(files.items[i], "/"));
		struct buf account = {0};
		for (; i < files.count && path_within(files.items[i], top); i++)
			if (!is_litter(files.items[i]) && !lies_in_any(files.items[i], &sites))
				add_file(&account, folder, files.items[i]);
		if (account.length)
			json_set_string(digests, top, text_digest(account.data, account.length));
		buf_free(&account);
	}
	return digests;
}
