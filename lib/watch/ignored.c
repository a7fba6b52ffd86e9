#include "watch/ignored.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

#define ECHO_ROUNDS 5
#define ENDING_BYTES 32

static struct list logs;
/* {file: in how many rounds running it has changed}, as of the last round and of this one. */
static json *earlier_streaks, *streaks;

static bool
is_editors_own(const char *name)
{
	return ends_with(name, "~") || ends_with(name, ".swp") || starts_with(name, ".#") ||
	       (starts_with(name, "#") && ends_with(name, "#"));
}

static bool
is_open_as(const char *path, int fd)
{
	struct stat file, stream;

	return stat(path, &file) == 0 && fstat(fd, &stream) == 0 && file.st_dev == stream.st_dev &&
	       file.st_ino == stream.st_ino;
}

static bool
ends_like_a_round(const char *path)
{
	struct buf end = {0};

	/* A size, so that no FIFO is opened. */
	if (file_size(path))
		file_read_from(path, 0, ENDING_BYTES, &end);
	return contains(buf_text(&end), ROUND_ENDING);
}

static bool
is_our_log(const char *path)
{
	if (list_has(&logs, path))
		return true;
	if (!is_open_as(path, STDOUT_FILENO) && !is_open_as(path, STDERR_FILENO) && !ends_like_a_round(path))
		return false;
	list_add(&logs, path);
	return true;
}

/* Whatever else a round writes, through a hook or a filter, would start the next one for ever. */
static bool
is_echo(const char *file, bool by_round)
{
	double rounds = by_round ? json_number(earlier_streaks, file) + 1 : 0;

	if (rounds == ECHO_ROUNDS && !json_has(streaks, file))
		warn("%s changed during each of the last %d rounds, so only a change between rounds now "
		     "counts",
		     file, ECHO_ROUNDS);
	json_set_number(streaks, file, rounds);
	return rounds >= ECHO_ROUNDS;
}

void
ignored_next_round(void)
{
	json_free(earlier_streaks);
	earlier_streaks = streaks;
	streaks = json_new_object();
}

bool
is_code(const char *file)
{
	return !is_editors_own(path_base(file)) &&
	       (ends_with(file, ".py") || ends_with(file, ".js") || ends_with(file, ".mjs"));
}

bool
is_ignored(const struct snapshot *snapshot, const char *file, bool by_round)
{
	const char *path = snapshot_path(snapshot, file);

	if (is_editors_own(path_base(file)))
		return true;
	/* An author may well save code, a workflow or the config during every round. */
	if (is_code(file) || list_has(&snapshot->named, path))
		return false;
	return is_our_log(path) || is_echo(file, by_round);
}
