#include "smoke/level.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/terminal.h"
#include "base/text.h"
#include "base/wake.h"
#include "run/installation.h"
#include "run/installed_code.h"
#include "run/logged.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"
#include "server/server.h"
#include "smoke/files.h"
#include "smoke/generator.h"
#include "smoke/replay.h"
#include "smoke/result.h"
#include "smoke/schedule.h"

static struct recorder recorder;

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

static void
halt_server(void)
{
	if (server_look().state != SERVER_ABSENT)
		server_halt();
}

/* Whatever the nodes did to the server's memory and files goes with this. */
static void
clean_up(void)
{
	static bool done;

	if (done)
		return;
	done = true;
	wake_forget_stop_signal();
	halt_server();
	smoke_files_clear();
	if (recorder.file.stream)
		draft_discard(&recorder.file);
}

static void
keep_pictures(void)
{
	const char *made = live_path("witness/pictures"), *kept = run_path(CASE_PICTURES);

	folder_make(path_parent(kept));
	if (is_folder(made) && rename(made, kept) < 0)
		die(EXIT_TOOL, "cannot make %s:", kept);
}

static const char *
reason_to_skip(const json *registration)
{
	if (plan_skips_made_up_cases())
		return plan_skips_made_up_cases();
	if (!json_count(json_get(registration, "nodes")))
		return "the pack has no nodes";
	return json_flag(registration, "sees_calls") ? NULL
	                                             : "the witness cannot follow nodes on this server";
}

int
smoke_level_run(struct list named, const char *replayed)
{
	const json *registration = step_need(LEVEL_REGISTRATION);
	json *nodes = json_get(registration, "nodes");
	struct buf cases = replayed ? replay_load(replayed, nodes) : (struct buf){0};

	installed_code_check();
	struct step *step = step_begin(LEVEL_SMOKE);
	for (const char *const *name =
	         WORDS(CASE_FILE, "nodes", "thumbnails/nodes", CASE_PICTURES, NODE_OUTPUTS);
	     *name; name++)
		file_remove(run_path("%s", *name));
	if (reason_to_skip(registration))
		return step_skip(reason_to_skip(registration));
	bool is_ahead_of_round = plan()->watch && named.count;
	if (!named.count && !replayed)
		named = json_strings(plan()->smoke.nodes);
	/* Today's config may name what an old revision lacks. */
	if (!plan()->is_old_side)
		check_config(nodes, named);
	/* So that each shard gives a node's files the same name. */
	JSON_EACH (node, nodes)
		generator_file_stem(json_as_string(node));
	wake_on_stop_signals();
	/* A loader may list its files as it is imported. A watch tries all nodes on a new server later. */
	if (!is_ahead_of_round)
		halt_server();
	smoke_files_place(installation_need()->comfyui_dir);
	atexit(clean_up);
	recorder =
	    recorder_open(nodes, replayed ? strf("any case but those of %s in smoke", path_base(replayed))
	                         : named.count ? strf("any node but %s in smoke", list_abridge(&named))
	                                       : NULL);
	if (replayed)
		replay_run(&recorder, cases);
	else
		schedule_run(&recorder, &named);
	draft_publish(&recorder.file);
	recorder.file.stream = NULL;
	clean_up();
	keep_pictures();
	terminal_clear_progress();
	json_free(logged_facts_take());
	return smoke_result_publish(step);
}
