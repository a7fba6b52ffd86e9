#include "drive/commands.h"

#include "base/file.h"
#include "drive/children.h"
#include "run/plan.h"
#include "run/rundir.h"

static struct child
start(const struct level_command *command, const struct list *workflows)
{
	struct list words = {0};

	list_extend(&words, command->words);
	if (workflows->count) {
		list_add(&words, "--");
		list_extend(&words, workflows->items);
	}
	return child_start(words.items, command->speaks ? CHILD_SPEAKS : CHILD_QUIET);
}

/* Exit codes 0 and 1 both mean that the program did its work. */
static bool
did_its_work(enum level level, const struct level_command *command, struct child *child,
             const struct list *workflows)
{
	int code = child_wait(child);

	if (command->leaves && workflows->count ? file_exists(job_path(workflows->items[0], command->leaves))
	                                        : code <= EXIT_PACK)
		return true;
	children_note_trouble(level, child);
	return false;
}

bool
commands_run(enum level level, const struct level_command *command, const struct list *workflows)
{
	for (; command && command->words[0]; command++) {
		if (command->only_with && !json_flag(plan()->document, command->only_with))
			continue;
		const struct level_command *background = command->runs_with_next ? command++ : NULL;
		struct child background_child = background ? start(background, workflows) : (struct child){0};
		struct child child = start(command, workflows);
		if (!did_its_work(level, command, &child, workflows)) {
			proc_stop(&background_child.proc, 0);
			return false;
		}
		if (background && !did_its_work(level, background, &background_child, workflows))
			return false;
	}
	return true;
}
