#include "smoke/level.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/terminal.h"
#include "base/text.h"
#include "base/wake.h"
#include "run/installation.h"
#include "run/keeper.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"
#include "server/http.h"
#include "server/server.h"
#include "smoke/files.h"
#include "smoke/findings.h"
#include "smoke/schedule.h"

#define SCHEMAS_SECONDS 120
#define LISTED_NODES 10

static struct list named;

static void
check_name(const char *where, const char *name, const struct list *known)
{
	const char *nearest = text_nearest(name, known);

	if (!list_has(known, name))
		die(EXIT_USAGE, "%s names \"%s\", which the pack does not have%s", where, name,
		    nearest ? strf("; did you mean \"%s\"?", nearest) : "");
}

static void
check_config(const json *nodes)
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

static struct smoked_node
open_node(const char *name, const json *object_info, const json *broken)
{
	struct smoked_node node = {name, generator_file_stem(name), .is_due = true};

	if (json_includes(plan()->smoke.exclude, name)) {
		node.reason = "excluded";
		node.why = "is in [test.smoke] exclude";
	} else if (json_includes(broken, name)) {
		node.reason = "failed";
		node.why = "failed the instantiation level";
	} else if (!json_has(object_info, name)) {
		node.reason = "needs";
		node.why = "is not there without the secret variables, which this level withholds";
	}
	return node;
}

static struct schedule
open_schedule(json *nodes, json *findings)
{
	const char *url = trial_server();
	const json *broken = json_get(step_load(LEVEL_INSTANTIATION).facts, "broken_nodes");
	json *makers = json_new_array();
	struct schedule schedule = {
	    .pack = {plan()->pack.name, nodes, plan()->cuda},
	    .object_info =
	        url ? http_json(http_get(url, "/object_info", clock_now() + SCHEMAS_SECONDS)) : NULL,
	    .nodes = allocate(json_count(nodes) * sizeof(*schedule.nodes)),
	    .deadline = clock_now() + plan()->smoke.budget,
	    .findings = findings,
	};

	if (url && !schedule.object_info)
		die(EXIT_TOOL, "the server no longer answers for /object_info");
	for (size_t i = 0; i < json_count(nodes); i++) {
		struct smoked_node node =
		    open_node(json_as_string(json_at(nodes, i)), schedule.object_info, broken);
		if (!node.reason)
			json_add_string(makers, node.name);
		if (named.count ? list_has(&named, node.name) : plan_shard_has(i))
			schedule.nodes[schedule.count++] = node;
	}
	schedule.makers = makers_open(schedule.object_info, makers, plan()->smoke.inputs);
	schedule_prepare(&schedule);
	return schedule;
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
	if (server_look().state != SERVER_ABSENT)
		server_halt();
	smoke_files_clear();
}

static json *
describe_node(const struct smoked_node *node)
{
	json *record = json_new_object();

	json_set_string(record, "reason", node->reason);
	json_set_string(record, "why", node->why);
	json_set_flag(record, "on_stand_ins", node->ran && node->on_stand_ins);
	json_set_number(record, "cases", (double)node->tried);
	json_set_number(record, "cases_left", (double)(node->cut + node->over_limit));
	json_set_string(record, "thumbnail", node->thumbnail);
	return record;
}

static void
note_unchecked(json *unchecked, const struct list *nodes, const char *what, const char *cause)
{
	if (nodes->count)
		json_add_string(unchecked, strf("%s %s: %s", what, list_abridge(nodes), cause));
}

static void
publish_nodes(const struct schedule *schedule, json *facts)
{
	json *records = json_set(facts, "nodes", json_new_object());
	json *executed = json_set(facts, "executed_nodes", json_new_array());
	json *unchecked = json_set(facts, "unchecked", json_new_array());
	struct list cut = {0}, over_limit = {0}, unsampled = {0};
	size_t cases = 0, idle = 0;

	NODE_EACH (node, schedule) {
		json_set(records, node->name, describe_node(node));
		cases += node->tried;
		if (node->ran)
			json_add_string(executed, node->name);
		else if (!is_quiet() && !same(node->reason, "failed") &&
		         (++idle <= LISTED_NODES || is_verbose()))
			say("  not run: %s %s [%s]", node->name, node->why, node->reason);
		if (node->ran && node->on_stand_ins)
			json_set_flag(facts, "on_stand_ins", true);
		if (node->cut || same(node->reason, "budget"))
			list_add(&cut, node->name);
		if (node->over_limit)
			list_add(&over_limit, node->name);
		if (node->unsampled)
			list_add(&unsampled, node->name);
	}
	note_unchecked(unchecked, &cut, "cases of",
	               strf("the %g s of [test.smoke] budget ran out", plan()->smoke.budget));
	note_unchecked(unchecked, &over_limit, "variations of",
	               "one crashed, or went past the limit of time or memory");
	note_unchecked(unchecked, &unsampled, "sampling with the results of", "no stand-in could");
	if (named.count)
		json_add_string(unchecked, strf("any node but %s in smoke", list_abridge(&named)));
	if (idle > LISTED_NODES && !is_verbose())
		say("  and %zu more; the report lists them all", idle - LISTED_NODES);
	if (!is_quiet())
		say("smoke ran %zu of %zu node%s, in %zu case%s", json_count(executed), schedule->count,
		    plural(schedule->count), cases, plural(cases));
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
smoke_level_run(const struct list *named_nodes)
{
	const json *registration = step_need(LEVEL_REGISTRATION);

	named = *named_nodes;
	struct step *step = step_begin(LEVEL_SMOKE);
	json *nodes = json_get(registration, "nodes");

	file_remove(run_path("nodes"));
	file_remove(run_path("thumbnails/nodes"));
	file_remove(run_path(NODE_OUTPUTS));
	if (reason_to_skip(registration))
		return step_skip(reason_to_skip(registration));
	check_config(nodes);
	wake_on_stop_signals();
	smoke_files_place(installation_need()->comfyui_dir);
	atexit(clean_up);
	struct schedule schedule = open_schedule(nodes, step->findings);
	schedule_run(&schedule);
	clean_up();
	terminal_clear_progress();
	smoke_findings_close(step->findings);
	if (!json_count(step->findings))
		file_remove(run_path("nodes"));
	publish_nodes(&schedule, step->facts);
	step->leaves_errors_to_summary = !named.count;
	if (!json_count(json_get(step->facts, "executed_nodes")) && !findings_sum_up(step->findings))
		return step_skip("no node could run on this machine");
	return step_finish();
}
