#include "drive/children.h"

#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/json.h"
#include "base/text.h"
#include "base/wake.h"
#include "run/keeper.h"
#include "run/rundir.h"

#define STOP_GRACE_SECONDS 0.4
#define STALE_LOOK_SECONDS 0.1
/* The installation is used again, so a level must put its files back, perhaps after waiting for a boot. */
#define ABANDON_GRACE_SECONDS 600

static json *troubles;
static const char *stopped;
static bool (*is_stale)(void);
static bool may_abandon, abandoned;

void
children_abandon_when(bool (*round_is_stale)(void))
{
	is_stale = round_is_stale;
	may_abandon = abandoned = false;
}

void
children_allow_abandoning(bool allowed)
{
	may_abandon = allowed && is_stale;
}

bool
children_must_stop(void)
{
	return abandoned || wake_stop_signal();
}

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
	    .keep_tokens = same(child.program, "ct-init") || same(child.program, "ct-install") ||
	                   same(child.program, "ct-since"),
	});
	return child;
}

int
child_wait(struct child *child)
{
	/* Each program keeps the deadlines of its own work. */
	while (!proc_wait(&child->proc, clock_now() + (may_abandon ? STALE_LOOK_SECONDS : 3600)) &&
	       !children_must_stop())
		if ((abandoned = may_abandon && is_stale()))
			say("\nan edit has made this round stale, so it ends here");
	proc_stop(&child->proc, abandoned ? ABANDON_GRACE_SECONDS : STOP_GRACE_SECONDS);
	if (abandoned) {
		/* It may have left the page in the middle of its work. */
		keeper_stop(KEEPER_BROWSER);
		return EXIT_TOOL;
	}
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

	if (!children_must_stop())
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
	children_forget_notes();
}

void
children_forget_notes(void)
{
	troubles = NULL;
	stopped = NULL;
}
