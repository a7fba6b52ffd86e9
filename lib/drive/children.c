#include "drive/children.h"

#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/json.h"
#include "base/text.h"
#include "base/wake.h"
#include "run/rundir.h"

#define STOP_GRACE_SECONDS 0.4

static json *troubles;
static const char *stopped;

struct child
child_start(const char *const *words, enum children_output output)
{
	struct child child = {.program = words[0], .log_offset = file_size(run_path("session.log"))};
	struct list argv = {0};

	list_add(&argv, home_program(child.program));
	list_extend(&argv, words + 1);
	/* Quiet leaves the report's summary, and whatever goes to stderr. */
	bool speaks = is_quiet() ? output == CHILD_SUMS_UP : output != CHILD_QUIET;
	if (!same(child.program, "ct-init"))
		trace("+ %s %s", child.program,
		      list_join(&(struct list){argv.items + 1, argv.count - 1}, " "));
	child.proc = proc_start(&(struct command){
	    .argv = argv.items,
	    .env = WORDS(strf("CT_DIR=%s", rundir_name)),
	    .fds = {0, speaks ? STDOUT_FILENO : 0, STDERR_FILENO},
	    .keep_tokens = same(child.program, "ct-init") || same(child.program, "ct-install"),
	});
	return child;
}

int
child_wait(struct child *child)
{
	/* Each program keeps the deadlines of its own work. */
	while (!proc_wait(&child->proc, clock_now() + 3600) && !wake_stop_signal())
		continue;
	proc_stop(&child->proc, STOP_GRACE_SECONDS);
	int code = proc_exit_code(&child->proc);
	if (code >= EXIT_PASSED && code <= EXIT_TOOL)
		return code;
	if (!wake_stop_signal())
		warn("%s %s", child->program, proc_describe_end(&child->proc));
	return EXIT_TOOL;
}

int
child_run(const char *const *words, enum children_output output)
{
	struct child child = child_start(words, output);

	return child_wait(&child);
}

static void
add_trouble(enum level level, const char *message)
{
	if (!troubles)
		troubles = json_new_array();
	json *trouble = json_add(troubles, json_new_object());
	json_set_string(trouble, "level", levels[level].name);
	json_set_string(trouble, "message", message);
}

static const char *
last_message(const struct child *child)
{
	const char *signature = strf("Z %s: ", child->program), *last = NULL;
	struct buf log = {0};

	file_read_from(run_path("session.log"), child->log_offset, 16 * KIB, &log);
	for (const char *at = log.data; (at = strstr(at, signature)); at++)
		last = at + strlen("Z ");
	return last ? copy_bytes(last, strcspn(last, "\n")) : NULL;
}

void
children_note_trouble(enum level level, const struct child *child)
{
	const char *message = proc_exit_code(&child->proc) > EXIT_PACK ? last_message(child) : NULL;

	if (!wake_stop_signal())
		add_trouble(level, message ? message
		                           : strf("%s %s", child->program, proc_describe_end(&child->proc)));
}

void
children_note_stop(const char *reason)
{
	stopped = reason;
}

void
children_publish_notes(void)
{
	if (!troubles && !stopped)
		return;
	json *notes = json_new_object();
	json_set_string(notes, "stopped", stopped);
	json_set(notes, "troubles", troubles ? troubles : json_new_array());
	json_save(run_path("run.json"), notes);
	troubles = NULL;
	stopped = NULL;
}
