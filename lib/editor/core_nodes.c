#include "editor/core_nodes.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/text.h"
#include "base/tree.h"
#include "editor/visit.h"
#include "run/installation.h"
#include "run/plan.h"
#include "run/remembered.h"
#include "server/http.h"

#define ANSWER_SECONDS 120

static json *
ask(const char *server, const char *route)
{
	return http_json(http_get(server, route, clock_now() + ANSWER_SECONDS));
}

/* The pack's scripts choose the nodes. NULL if the page has scripts that we cannot vouch for. */
static const char *
question(const char *server, const struct served *served)
{
	const struct installation *install = installation_need();
	const char *frontend = install->frontend_version;
	struct buf text = {0};

	if (!frontend || install->dependencies.count)
		return NULL;
	buf_printf(&text, "core nodes %s %s\n", frontend,
	           tree_digest((struct tree){.root = home_data("editor")}));
	JSON_EACH_KEY (route, folder, served->folders) {
		if (!json_as_string(folder))
			return NULL;
		const char *root = strf("%s/%s", install->pack_dir, json_as_string(folder));
		buf_printf(&text, "%s\n", tree_digest((struct tree){.root = root}));
	}
	json *schemas = ask(server, "/object_info");
	JSON_EACH_KEY (type, schema, schemas)
		if (!starts_with(json_string(schema, "python_module"), "custom_nodes."))
			buf_printf(&text, "%s\n", json_text(schema));
	return schemas ? text.data : NULL;
}

json *
core_nodes_without_pack(const char *server, const struct served *served)
{
	const char *asked = question(server, served);
	json *nodes = asked ? remembered_load(asked) : NULL;

	if (nodes) {
		trace("ComfyUI's own nodes are known from an earlier run");
		return nodes;
	}
	struct visit plain = {served, .without_pack = true};
	nodes = json_get(visit_ask(&plain, "saveCoreNodes", json_new_object()), "core_nodes");
	if (asked)
		remembered_save(asked, nodes);
	return nodes;
}
