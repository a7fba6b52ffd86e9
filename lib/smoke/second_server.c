#include "smoke/second_server.h"

#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/sys.h"
#include "base/text.h"
#include "base/wake.h"
#include "run/plan.h"
#include "run/protection.h"
#include "run/rundir.h"
#include "run/step.h"
#include "run/witness.h"
#include "server/server.h"
#include "smoke/findings.h"

/* Rough costs on a slow machine. Measured ones would share the nodes differently on each run. */
#define CASE_SECONDS 0.04
#define MODEL_CASE_SECONDS 0.35
#define BOOT_SECONDS 12
#define WORTHWHILE_SECONDS (4 * BOOT_SECONDS)

/* Both servers, their standbys, and a node at its limit in each. */
#define LEAST_MEMORY (12 * 1024.0 * MIB)
#define LARGEST_TREE (512.0 * MIB)
#define LARGEST_LOG (64 * MIB)
#define LAST_CASE_SECONDS 300
#define STOP_SECONDS 1.5
#define RESULTS "second_server.json"

static struct proc second;

static char *
in_folder(const char *name)
{
	return strf("%s/second-server/%s", rundir_workspace(), name);
}

static void
add_size(const struct tree_entry *entry, void *bytes)
{
	*(double *)bytes += (double)entry->status.st_size;
}

static bool
has_room(const json *install)
{
	double bytes = 0;

	if (plan()->cuda || json_count(json_get(install, "env_vars")) || sysconf(_SC_NPROCESSORS_ONLN) < 2 ||
	    sys_total_memory_bytes() < LEAST_MEMORY)
		return false;
	tree_walk((struct tree){.root = json_string(install, "comfyui_dir")}, add_size, &bytes);
	return bytes < LARGEST_TREE;
}

/* Each node goes to the server that has less to do. The second's are returned. */
static json *
divide(const struct schedule *schedule)
{
	double loads[] = {0, BOOT_SECONDS};
	json *names = json_new_array();

	NODE_EACH (node, schedule) {
		bool is_seconds = loads[1] < loads[0];
		if (node->reason)
			continue;
		loads[is_seconds] +=
		    (double)node->likely_cases * (node->uses_models ? MODEL_CASE_SECONDS : CASE_SECONDS);
		if (is_seconds)
			json_add_string(names, node->name);
	}
	return loads[0] + loads[1] > WORTHWHILE_SECONDS ? names : NULL;
}

static void
write_run(const struct schedule *schedule, json *names)
{
	json *document = json_load(run_path("plan.json")), *step = json_load(run_path("steps/install.json"));
	json *install = json_get(step, "facts");
	struct list env = server_environment(install);

	json_set(json_get(document, "smoke"), "second_server_nodes", json_share(names));
	json_set_number(json_get(document, "smoke"), "budget", schedule->deadline - clock_now());
	json_save(in_folder("run/plan.json"), document);
	tree_copy((struct tree){.root = json_string(install, "comfyui_dir")}, in_folder("ComfyUI"),
	          SHARE_NONE);
	json_set_string(install, "comfyui_dir", in_folder("ComfyUI"));
	json_set_string(install, "custom_nodes_dir", in_folder("ComfyUI/custom_nodes"));
	protection_add_settings(&env);
	json *settings = json_set(install, "server_env", json_new_object());
	LIST_EACH (setting, env)
		json_set_string(settings, text_split(setting, "=").items[0], strchr(setting, '=') + 1);
	json_save(in_folder("run/steps/install.json"), step);
	for (const char *const *name = WORDS("steps/registration.json", "steps/instantiation.json"); *name;
	     name++)
		if (file_exists(run_path("%s", *name)))
			file_copy(run_path("%s", *name), in_folder(strf("run/%s", *name)));
}

static bool
join_first_server(void)
{
	msg_on_death(NULL);
	protection_join(server_look().keeper);
	return true;
}

static void
start(const struct schedule *schedule, json *names)
{
	file_remove(in_folder(""));
	write_run(schedule, names);
	trial_share_cores();
	trace("a second server takes %zu of the nodes", json_count(names));
	second = proc_start(&(struct command){
	    .argv = WORDS(home_program("ct-smoke"), "-d", in_folder("run"), "--run"),
	    .env = WORDS(strf("CT_CACHE=%s", in_folder("cache"))),
	    .prepare = join_first_server,
	});
}

void
second_server_hand_back(const struct schedule *schedule)
{
	json *results = json_new_object(), *nodes = json_set(results, "nodes", json_new_object());

	NODE_EACH (node, schedule) {
		/* A pack may hold a port or a lock, and so not load twice. */
		if (!json_has(schedule->object_info, node->name))
			continue;
		json *record = json_set(nodes, node->name, json_new_object());
		json_set_string(record, "reason", node->reason);
		json_set_string(record, "why", node->why);
		json_set_string(record, "thumbnail", node->thumbnail);
		json_set_flag(record, "ran", node->ran);
		json_set_flag(record, "on_stand_ins", node->on_stand_ins);
		json_set_flag(record, "unsampled", node->unsampled);
		json_set_number(record, "tried", (double)node->tried);
		json_set_number(record, "cut", (double)node->cut);
		json_set_number(record, "over_limit", (double)node->over_limit);
	}
	json_set(results, "findings", schedule->findings);
	json_save(run_path(RESULTS), results);
}

static void
take_file(const char *name)
{
	if (name)
		file_copy(in_folder(strf("run/%s", name)), run_path("%s", name));
}

static void
take_node(struct smoked_node *node, const json *record)
{
	node->reason = json_string(record, "reason");
	node->why = json_string(record, "why");
	node->thumbnail = json_string(record, "thumbnail");
	node->ran = json_flag(record, "ran");
	node->on_stand_ins = json_flag(record, "on_stand_ins");
	node->unsampled = json_flag(record, "unsampled");
	node->tried = (size_t)json_number(record, "tried");
	node->cut = (size_t)json_number(record, "cut");
	node->over_limit = (size_t)json_number(record, "over_limit");
	take_file(node->thumbnail);
	const char *outputs = strf(NODE_OUTPUTS "/%s", node->stem),
	           *theirs = in_folder(strf("run/%s", outputs));
	if (is_folder(theirs))
		tree_copy((struct tree){.root = theirs}, run_path("%s", outputs), SHARE_NONE);
}

static void
append_to_ours(const char *path)
{
	struct buf log = {0};
	int ours = file_open_log(path);

	file_read_from(in_folder(strf("run/%s", path_within(path, rundir()))), 0, LARGEST_LOG, &log);
	if (!write_all(ours, log.data, log.length))
		die(EXIT_TOOL, "cannot write %s:", path);
	close(ours);
	buf_free(&log);
}

/* The nodes that it has no word on are returned. */
static json *
take_results(struct schedule *schedule, const json *names)
{
	json *left = json_new_array();

	show_progress("smoke: waiting for the second server");
	proc_wait(&second, schedule->deadline + 2 * plan()->boot_timeout + LAST_CASE_SECONDS);
	wake_die_if_stopped();
	const json *results = json_load(in_folder("run/" RESULTS)), *nodes = json_get(results, "nodes");
	NODE_EACH (node, schedule) {
		if (json_has(nodes, node->name))
			take_node(node, json_get(nodes, node->name));
		else if (json_includes(names, node->name))
			json_add_string(left, node->name);
	}
	JSON_EACH (finding, json_get(results, "findings"))
		if (smoke_finding_merge(schedule->findings, finding))
			take_file(json_string(finding, "workflow"));
	append_to_ours(run_path("server.log"));
	append_to_ours(run_path("session.log"));
	append_to_ours(witness_journal(WITNESS_LOGGED_JOURNAL));
	second_server_stop();
	return left;
}

void
second_server_share(struct schedule *schedule)
{
	json *names = divide(schedule);

	if (names && !has_room(step_need(LEVEL_INSTALL)))
		names = NULL;
	if (names)
		start(schedule, names);
	NODE_EACH (node, schedule)
		node->is_due = !json_includes(names, node->name);
	schedule_run(schedule);
	const json *left = names ? take_results(schedule, names) : NULL;
	if (!json_count(left))
		return;
	trace("the second server could not run %zu of its nodes", json_count(left));
	NODE_EACH (node, schedule)
		node->is_due = json_includes(left, node->name);
	schedule_run(schedule);
}

void
second_server_stop(void)
{
	if (second.group)
		proc_stop(&second, STOP_SECONDS);
	file_remove(in_folder(""));
}
