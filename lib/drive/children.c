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

struct hand
crew_start(const char *const *words, enum crew_output output)
{
	struct hand hand = {.program = words[0], .log_offset = file_size(run_path("session.log"))};
	struct list argv = {0};

	list_add(&argv, home_program(hand.program));
	list_extend(&argv, words + 1);
	/* Quiet leaves the report's summary, and whatever goes to stderr. */
	bool speaks = is_quiet() ? output == CREW_SUMS_UP : output != CREW_QUIET;
	if (!same(hand.program, "ct-init"))
		trace("+ %s %s", hand.program,
		      list_join(&(struct list){argv.items + 1, argv.count - 1}, " "));
	hand.proc = proc_start(&(struct command){
	    .argv = argv.items,
	    .env = WORDS(strf("CT_DIR=%s", rundir_name)),
	    .fds = {0, speaks ? STDOUT_FILENO : 0, STDERR_FILENO},
	    .keep_tokens = same(hand.program, "ct-init") || same(hand.program, "ct-install"),
	});
	return hand;
}

int
crew_wait(struct hand *hand)
{
	/* Each program keeps the deadlines of its own work. */
	while (!proc_wait(&hand->proc, clock_now() + 3600) && !wake_stop_signal())
		continue;
	proc_stop(&hand->proc, STOP_GRACE_SECONDS);
	int code = proc_exit_code(&hand->proc);
	if (code >= EXIT_PASSED && code <= EXIT_TOOL)
		return code;
	if (!wake_stop_signal())
		warn("%s %s", hand->program, proc_describe_end(&hand->proc));
	return EXIT_TOOL;
}

int
crew_run(const char *const *words, enum crew_output output)
{
	struct hand hand = crew_start(words, output);

	return crew_wait(&hand);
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
last_words(const struct hand *hand)
{
	const char *signature = strf("Z %s: ", hand->program), *last = NULL;
	struct buf log = {0};

	file_read_from(run_path("session.log"), hand->log_offset, 16 * KIB, &log);
	for (const char *at = log.data; (at = strstr(at, signature)); at++)
		last = at + strlen("Z ");
	return last ? copy_bytes(last, strcspn(last, "\n")) : NULL;
}

void
crew_note_trouble(enum level level, const struct hand *hand)
{
	const char *message = proc_exit_code(&hand->proc) > EXIT_PACK ? last_words(hand) : NULL;

	if (!wake_stop_signal())
		add_trouble(level,
		            message ? message : strf("%s %s", hand->program, proc_describe_end(&hand->proc)));
}

void
crew_note_stop(const char *reason)
{
	stopped = reason;
}

void
crew_publish_notes(void)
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
