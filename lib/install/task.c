#include "install/task.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/disk.h"
#include "base/file.h"
#include "base/home.h"
#include "base/text.h"
#include "base/wake.h"
#include "run/plan.h"
#include "run/rundir.h"

#define QUIET_SECONDS 30
#define KEPT_BYTES (64 * KIB)
#define LOGGED_BYTES (4 * MIB)
#define SHOWN_LINES 20
#define SHOWN_BYTES (4 * KIB)

/* As uv, pip, git, Python and the C library put it. */
static const char *const network_trouble[] = {
    "error sending request",
    "dns error",
    "network was disabled",
    "Network connectivity is disabled",
    "network timeout",
    "HTTP status server error",
    "429 Too Many Requests",
    "Could not resolve host",
    "Failed to connect to",
    "Failed to establish a new connection",
    "Cannot connect to proxy",
    "Temporary failure in name resolution",
    "Name or service not known",
    "nodename nor servname provided",
    "Network is unreachable",
    "Connection refused",
    "Connection reset by peer",
    "Read timed out",
    NULL,
};

struct progress {
	const char *doing;
	double started, last_said;
	size_t logged;
	struct buf kept; /* the end of the output */
};

double
task_timeout(void)
{
	return plan()->install_timeout;
}

static void
note_line(struct progress *progress, const char *line)
{
	if (*line && progress->logged < LOGGED_BYTES) {
		trace("| %s", line);
		progress->logged += strlen(line) + sizeof("2026-01-01T00:00:00Z ct-install: | ");
	}
}

static void
follow(struct capture *capture)
{
	struct progress *progress = capture->context;
	size_t whole = 0;

	for (size_t at = 0; at < capture->out.length; at++) {
		char byte = capture->out.data[at];
		if (byte != '\n' && byte != '\r' && at - whole < KEPT_BYTES)
			continue;
		char *line = copy_bytes(capture->out.data + whole, at - whole);
		note_line(progress, line);
		if (*line)
			buf_printf(&progress->kept, "%s\n", line);
		free(line);
		whole = at + 1;
	}
	buf_consume(&capture->out, whole);
	if (progress->kept.length > 2 * KEPT_BYTES)
		buf_consume(&progress->kept, progress->kept.length - KEPT_BYTES);
	show_progress("%4.0f s  %s", clock_now() - progress->started, progress->doing);
	/* Ever more rarely, so that a long install has few lines. */
	if (!terminal_shows_progress() && clock_now() - progress->last_said >=
	                                      QUIET_SECONDS + 2 * (progress->last_said - progress->started)) {
		say("  still %s (%.0f s)", progress->doing, clock_now() - progress->started);
		progress->last_said = clock_now();
	}
}

static bool
is_short_of_space(void)
{
	return disk_is_nearly_full(home_cache("")) || disk_is_nearly_full(rundir_tree_place());
}

static _Noreturn void
blame(struct task task, const struct capture *capture, const char *output)
{
	char *end = text_last_lines(output, SHOWN_LINES);
	const char *program = path_base(task.command.argv[0]);

	if (disk_error_is_genuine(end) || (disk_is_blamed(end) && is_short_of_space())) {
		task.fault = EXIT_TOOL;
		task.remedy = "the disk is full; free some space, for example with ct-install --clear-cache";
	} else if (any_word(contains, end, network_trouble)) {
		task.fault = EXIT_TOOL;
		task.remedy = "a download failed; check the network and the address";
	} else if (capture->timed_out) {
		/* uv runs a package's code only to build it. Otherwise it was waiting for the network. */
		if (task.fault != EXIT_PACK || (same(program, "uv") && !contains(output, "Building ")))
			task.fault = EXIT_TOOL;
		task.remedy = "if it needs longer, raise install_timeout under [test]";
	}
	if (strlen(end) > SHOWN_BYTES)
		end += strlen(end) - SHOWN_BYTES;
	die(task.fault, "%s failed: %s %s%s%s%s%s", task.doing, program, capture->ending,
	    task.remedy ? "; " : "", task.remedy ? task.remedy : "", *end ? "\n" : "", end);
}

const char *
task_run(struct task task)
{
	struct progress progress = {task.doing, clock_now(), .last_said = clock_now()};
	struct capture capture = {.merge = true, .mask = true, .progress = follow, .context = &progress};

	wake_die_if_stopped();
	trace("%s", task.doing);
	int status = proc_run(&task.command, task_timeout(), &capture);
	proc_kill_descendants();
	wake_die_if_stopped();
	buf_printf(&capture.out, "\n");
	follow(&capture);
	if (status != 0)
		blame(task, &capture, buf_text(&progress.kept));
	return buf_text(&progress.kept);
}
