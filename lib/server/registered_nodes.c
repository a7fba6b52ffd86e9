#include "server/registered_nodes.h"

#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/witness.h"
#include "server/http.h"
#include "server/log_excerpt.h"
#include "server/stacks.h"

static double
deadline(void)
{
	/* INPUT_TYPES is pack code, and may be as slow as an import. */
	return clock_now() + plan()->boot_timeout;
}

/* The registry installs a pack under its project name, in lower case. */
static const char *
name_on_server(const json *object_info)
{
	static const char prefix[] = "custom_nodes.";
	const char *alike = plan()->pack.name;

	JSON_EACH_KEY (name, node, object_info) {
		const char *module = json_string(node, "python_module");
		if (!starts_with(module, prefix) || !plan_names_pack(module + strlen(prefix)))
			continue;
		alike = module + strlen(prefix);
		if (same(alike, plan()->pack.name))
			break;
	}
	return alike;
}

static void
look_for_scripts(const char *url, struct registration *evidence)
{
	JSON_EACH (script, http_json(http_get(url, "/extensions", deadline()))) {
		struct list parts = text_split(json_as_string(script) ? json_as_string(script) : "", "/");
		if (parts.count <= 2 || same(parts.items[1], "core"))
			continue;
		if (!list_has(&evidence->script_folders, parts.items[1]))
			list_add(&evidence->script_folders, parts.items[1]);
		evidence->has_scripts |=
		    plan_names_pack(parts.items[1]) || same(parts.items[1], http_escape(plan()->pack.name));
	}
}

static void
fetch_object_info(const char *url, struct registration *evidence)
{
	struct reply reply = http_get(url, "/object_info", deadline());

	if (plan_is_attached() && reply.outcome != HTTP_ANSWERED)
		die(EXIT_TOOL, "cannot reach the server at %s: %s", url, reply.error);
	char *error = NULL;
	evidence->refusal = reply.status == 200 ? "something that is not JSON" : http_describe(&reply);
	if (reply.status == 200) {
		file_write(run_path("object_info.json"), reply.body.data, reply.body.length);
		evidence->object_info = json_parse(reply.body.data, reply.body.length, &error);
	}
	buf_free(&reply.body);
	if (reply.too_large || contains(error, "nested deeper"))
		die(EXIT_TOOL, "/object_info is past a limit of ct: %s", error ? error : reply.error);
	if (plan_is_attached() && !evidence->object_info)
		die(EXIT_TOOL,
		    "/object_info at %s gave %s, and any pack there may be the cause; test without "
		    "--server-url",
		    url, evidence->refusal);
}

static json *
explain_absences(const char *url, const struct registration *evidence)
{
	struct list claims = registration_claims(evidence);
	json *absent = json_new_array();

	LIST_EACH (name, claims)
		if (!json_has(evidence->object_info, name))
			json_add_string(absent, name);
	return json_count(absent) ? http_json(http_post(url, "/ct/explain", json_text(absent), deadline()))
	                          : NULL;
}

/* Returns how the server ended, if asking it about its nodes killed it. */
static const char *
question_server(const char *url, struct registration *evidence)
{
	fetch_object_info(url, evidence);
	if (plan_is_attached())
		evidence->pack = name_on_server(evidence->object_info);
	evidence->explanations = explain_absences(url, evidence);
	evidence->replacements = http_json(http_get(url, "/node_replacements", deadline()));
	look_for_scripts(url, evidence);
	struct server now = server_look();
	if (now.state == SERVER_ABSENT)
		die(EXIT_TOOL, "the server's keeper has died; see %s/session.log", rundir_name);
	return now.ending;
}

struct registration
registered_nodes_fetch(const struct server *server, const struct installation *install)
{
	struct registration evidence = {
	    .pack = plan()->pack.name,
	    .ending = server->ending,
	    .witness = journal_load(
	        plan_is_attached() ? NULL : json_load_lines(witness_journal(WITNESS_BOOT_JOURNAL))),
	    .stacks = server->ending ? stacks_dumped() : NULL,
	    .expected_nodes = plan()->expected_nodes,
	    .may_break_boot = install->pack_changed_environment || install->dependencies.count ||
	                      file_exists(strf("%s/prestartup_script.py", plan()->pack.dir)) ||
	                      file_exists(strf("%s/install.py", plan()->pack.dir)),
	};

	file_remove(run_path("object_info.json"));
	const char *killed = server->state == SERVER_READY ? question_server(server->url, &evidence) : NULL;
	if (killed)
		evidence.refusal = strf("no answer: the server %s", killed);
	evidence.log =
	    log_excerpt_since(server->url, plan_is_attached() ? json_new_string("")
	                                                      : json_object_new_int64(server->log_offset));
	return evidence;
}
