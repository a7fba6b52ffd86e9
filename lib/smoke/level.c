#include "smoke/level.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "graph/schema.h"
#include "run/installed_code.h"
#include "run/old_side.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"
#include "smoke/replay.h"
#include "smoke/result.h"
#include "smoke/runner.h"
#include "smoke/schedule.h"
#include "smoke/setup.h"

static void
check_name(const char *where, const char *name, const struct list *known)
{
	const char *nearest = text_nearest(name, known);

	if (!list_has(known, name))
		die(EXIT_USAGE, "%s names \"%s\", which the pack does not have%s", where, name,
		    nearest ? strf("; did you mean \"%s\"?", nearest) : "");
}

static void
check_config(const json *nodes, struct list named)
{
	const json *object_info =
	    json_count(plan()->smoke.inputs) ? json_load(run_path("object_info.json")) : NULL;
	struct list names = json_strings(nodes), inputs = {0};

	LIST_EACH (name, named)
		check_name("the command", name, &names);
	JSON_EACH (name, plan()->smoke.exclude)
		check_name("[test.smoke] exclude", json_as_string(name), &names);
	LIST_EACH (name, names) {
		struct inputs own = schema_inputs(json_get(object_info, name));
		for (size_t i = 0; i < own.count; i++)
			list_add(&inputs, strf("%s.%s", name, own.items[i].name));
	}
	/* What follows a second dot is an input that a choice brings. */
	JSON_EACH_KEY (key, value, plan()->smoke.inputs)
		if (!list_has(&inputs, copy_bytes(key, (size_t)(strrchr(key, '.') - key))))
			check_name("[test.smoke] inputs", key, &inputs);
}

int
smoke_level_run(struct list named, const char *replayed)
{
	json *nodes = json_get(step_need(LEVEL_REGISTRATION), "nodes");
	struct buf cases = replayed ? replay_load(replayed, nodes) : (struct buf){0};

	installed_code_check();
	struct step *step = step_begin(LEVEL_SMOKE);
	for (const char *const *name =
	         WORDS(CASE_FILE, "nodes", "thumbnails/nodes", CASE_PICTURES, NODE_OUTPUTS);
	     *name; name++)
		file_remove(run_path("%s", *name));
	if (plan_skips_made_up_cases() || setup_obstacle())
		return step_skip(text_or(plan_skips_made_up_cases(), setup_obstacle()));
	bool is_ahead_of_round = plan()->watch && named.count;
	if (!named.count && !replayed)
		named = json_strings(plan()->smoke.nodes);
	/* Today's config may name what an old revision lacks. */
	if (!plan()->is_old_side)
		check_config(nodes, named);
	const char *unchecked = replayed      ? strf("any case but those of %s in smoke", path_base(replayed))
	                        : named.count ? strf("any node but %s in smoke", list_abridge(&named))
	                                      : NULL;
	/* A watch tries all nodes on a new server later. */
	struct recorder *recorder = setup_begin(CASE_FILE, unchecked, is_ahead_of_round);
	if (replayed)
		replay_run(recorder, cases);
	else
		schedule_run(recorder, &named, plan()->smoke.budget, old_side_is_there());
	if (runner_debugger_was_quit())
		json_set_flag(step->facts, "debugger_was_quit", true);
	setup_keep_pictures();
	setup_end();
	return smoke_result_publish(step);
}
