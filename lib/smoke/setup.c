#include "smoke/setup.h"

#include <stdlib.h>

#include "base/terminal.h"
#include "base/text.h"
#include "base/wake.h"
#include "run/installation.h"
#include "run/logged.h"
#include "run/rundir.h"
#include "run/step.h"
#include "server/server.h"
#include "smoke/files.h"
#include "smoke/generator.h"

#define NEW_PICTURES "witness/pictures"

static struct recorder recorder;

const char *
setup_obstacle(void)
{
	const json *registration = step_need(LEVEL_REGISTRATION);

	if (!json_count(json_get(registration, "nodes")))
		return "the pack has no nodes";
	return json_flag(registration, "sees_calls") ? NULL
	                                             : "the witness cannot follow nodes on this server";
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

struct recorder *
setup_begin(const char *file, const char *unchecked, bool keeps_server)
{
	json *nodes = json_get(step_need(LEVEL_REGISTRATION), "nodes");

	/* So that each shard gives a node's files the same name. */
	JSON_EACH (node, nodes)
		generator_file_stem(json_as_string(node));
	wake_on_stop_signals();
	/* A loader may list its files as it is imported. */
	if (!keeps_server)
		halt_server();
	smoke_files_place(installation_need()->comfyui_dir);
	atexit(clean_up);
	recorder = recorder_open(file, nodes, unchecked);
	return &recorder;
}

void
setup_keep_pictures(void)
{
	struct list names = folder_names(live_path(NEW_PICTURES));

	folder_make(run_path(CASE_PICTURES));
	LIST_EACH (name, names)
		if (rename(live_path(NEW_PICTURES "/%s", name), run_path(CASE_PICTURES "/%s", name)) < 0)
			die(EXIT_TOOL, "cannot write to %s/" CASE_PICTURES ":", rundir_name);
}

void
setup_end(void)
{
	draft_publish(&recorder.file);
	recorder.file.stream = NULL;
	clean_up();
	file_remove(live_path(NEW_PICTURES));
	terminal_clear_progress();
	json_free(logged_facts_take());
}
