/*
 * With secrets about, the server writes to a file that has no name, and we copy from it. Unlike a pipe,
 * that never makes the server wait for us.
 */
#include "server/log_writer.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/mask.h"
#include "run/rundir.h"

static int published = -1, unmasked = -1;
static off_t copied;
static struct buf held;

int
serverlog_open(void)
{
	if (published < 0) {
		published = file_open_log(run_path("server.log"));
		if (secrets_known().count)
			unmasked = file_open_nameless(rundir_workspace());
	}
	return serverlog_is_filtered() ? unmasked : published;
}

bool
serverlog_is_filtered(void)
{
	return unmasked >= 0;
}

/* A full disk loses lines, as it would if the server wrote them. */
static void
append(struct buf *masked)
{
	write_all(published, masked->data, masked->length);
	buf_free(masked);
}

void
serverlog_catch_up(void)
{
	char chunk[64 * KIB];
	struct stat status;

	if (!serverlog_is_filtered() || fstat(unmasked, &status) < 0)
		return;
	/* Opening /dev/stdout for writing empties the file. */
	if (status.st_size < copied)
		copied = 0;
	for (ssize_t got; copied < status.st_size; copied += got) {
		struct buf masked = {0};
		got = pread(unmasked, chunk, sizeof(chunk), copied);
		if (got <= 0)
			return;
		mask_stream(&held, chunk, (size_t)got, &masked);
		append(&masked);
	}
}

void
serverlog_finish(void)
{
	struct buf masked = {0};

	serverlog_catch_up();
	mask_stream_end(&held, &masked);
	append(&masked);
	if (serverlog_is_filtered() && ftruncate(unmasked, 0) == 0)
		copied = 0;
}
