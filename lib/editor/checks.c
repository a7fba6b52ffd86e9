#include "editor/checks.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "editor/fault.h"
#include "editor/pictures.h"
#include "run/rundir.h"

/* As many as can be read on one screen. */
#define NODES_AT_ONCE 28
/* Each costs a check, or a minute. */
#define MOST_PICTURED_FAULTS 30
#define MOST_LOST_PAGES 2

/* The subject is {check, ...}: the input of startCheck in editor/checks.js, but for the types. */
static json *
request_for(const json *subject, const struct list *types)
{
	json *request = json_new_object(), *input = json_set(request, "input", json_new_object());
	const json *core_nodes = json_get(subject, "core_nodes");

	for (const char *const *key = WORDS("check", "scene", "own_types"); *key; key++)
		json_carry(input, subject, *key);
	json_set(input, "types", json_new_strings(types));
	json *saved = json_set(input, "core_nodes", json_new_object());
	LIST_EACH (type, *types)
		json_carry(saved, core_nodes, type);
	json_set(request, "outputs", json_share(json_get(json_get(subject, "scene"), "files")));
	return request;
}

static void
ask_for_picture(json *request, const char *action, const char *file)
{
	json_set_string(json_get(request, "input"), "picture_after", action);
	json_set_string(request, "file", file);
}

static struct list
only(const char *node)
{
	struct list types = {0};

	if (node)
		list_add(&types, node);
	return types;
}

static json *
with_cause_of(const json *faults, const json *fault)
{
	const char *cause = fault_cause(fault);

	JSON_EACH (other, faults)
		if (same(fault_cause(other), cause) &&
		    json_flag(other, "has_empty_list") == json_flag(fault, "has_empty_list"))
			return other;
	return NULL;
}

static void
add_node(json *fault, const char *node)
{
	if (node && !json_includes(json_get(fault, "nodes"), node))
		json_add_string(json_get(fault, "nodes"), node);
}

/* False if its cause is known. */
static bool
keep(struct checks *checks, json *fault)
{
	json *known = with_cause_of(checks->faults, fault);

	if (!known) {
		json_set_flag(fault, "uses_vue", checks->tab.uses_vue);
		json_set(fault, "nodes", json_new_array());
		json_add(checks->faults, json_share(fault));
	}
	add_node(known ? known : fault, json_string(fault, "node"));
	return !known;
}

/* Once more by itself, for the picture, and to see that it was not our text or chance. */
static void
repeat(const struct checks *checks, json *fault, const json *subject)
{
	const char *action = json_string(fault, "action"), *node = json_string(fault, "node");
	const char *picture = strf("editor/%s/fault-%s.png", tab_renderer(&checks->tab),
	                           text_digest(fault_cause(fault), strlen(fault_cause(fault))));
	bool is_throw = same(json_string(fault, "kind"), "throw");
	struct list types = only(node);
	json *request = request_for(subject, &types), *input = json_get(request, "input");
	json *banner = json_set(input, "banner", json_new_object());

	json_set_string(banner, "heading", node ? node : json_string(fault, "origin"));
	json_set_string(banner, "text", fault_describe(fault));
	json_set_flag(input, "keeps_texts", is_throw);
	ask_for_picture(request, action, run_path("%s", picture));
	json *reply = tab_ask(&checks->tab, "check", request);
	bool had_our_values =
	    same(json_string(subject, "check"), "nodes") && !same(action, "add") && !same(action, "draw");
	if (!with_cause_of(json_get(reply, "faults"), fault) &&
	    (had_our_values || !is_throw || !json_string(fault, "path")))
		json_set_flag(fault, "is_unrepeated", true);
	if (file_exists(run_path("%s", picture)))
		json_set_string(fault, "picture", picture);
	json_free(reply);
}

static void
take_fault(struct checks *checks, json *fault, json *subject)
{
	const char *kind = json_string(fault, "kind");
	bool has_empty_list =
	    same(kind, "throw") && json_includes(checks->tab.with_empty_list, json_string(fault, "node"));

	json_set_flag(fault, "has_empty_list", has_empty_list);
	json_carry(fault, json_get(subject, "scene"), "origin");
	if (!keep(checks, fault) || has_empty_list || json_string(fault, "remote") ||
	    json_string(fault, "unanswered_route") || same(kind, "refusal"))
		return;
	json_set(fault, "subject", json_share(subject));
	if (checks->pictures && !json_string(fault, "stopped_route") &&
	    json_count(checks->faults) <= MOST_PICTURED_FAULTS)
		repeat(checks, fault, subject);
}

/* What the page was doing when it hung or crashed. */
static json *
take_lost_page(struct checks *checks, const json *reply, const json *subject)
{
	json *fault = json_new_object();
	const char *how = json_string(reply, "lost_page");

	json_carry(fault, json_get(reply, "doing"), "action");
	json_carry(fault, json_get(reply, "doing"), "node");
	json_set_string(fault, "kind", "hang");
	json_set_string(fault, "error",
	                !how ? json_string(reply, "error")
	                : same(how, "hung")
	                    ? "ComfyUI's page hangs; look for an endless loop or wait in the pack's scripts"
	                    : "ComfyUI's page crashes or goes elsewhere; look at the pack's scripts");
	json_carry(fault, json_get(subject, "scene"), "origin");
	keep(checks, fault);
	checks->lost_pages++;
	return fault;
}

bool
checks_take(struct checks *checks, json *reply)
{
	if (json_has(reply, "error"))
		take_lost_page(checks, reply, NULL);
	JSON_EACH (fault, json_get(reply, "faults"))
		keep(checks, fault);
	return !json_has(reply, "error");
}

static json *
run(const struct checks *checks, const json *subject, const struct list *types)
{
	json *request = request_for(subject, types);
	const char *screen = live_path("%ld.png", (long)getpid()), *renderer = tab_renderer(&checks->tab);

	if (same(json_string(subject, "check"), "nodes"))
		ask_for_picture(request, "draw", screen);
	json *reply = tab_ask(&checks->tab, "check", request);
	JSON_EACH (fault, json_get(reply, "faults"))
		trace("%s, with %s: %s", renderer, list_abridge(types), fault_describe(fault));
	pictures_cut_out(screen, json_get(reply, "boxes"), renderer, checks->pictures);
	file_remove(screen);
	return reply;
}

static void
leave_unchecked(struct checks *checks, const struct list *names)
{
	LIST_EACH (name, *names)
		if (!list_has(&checks->unchecked, name))
			list_add(&checks->unchecked, name);
}

static struct list
part_of(const struct list *types, size_t from, size_t to)
{
	struct list part = {0};

	for (size_t i = from; i < to && i < types->count; i++)
		list_add(&part, types->items[i]);
	return part;
}

static struct list
without(const struct list *types, const struct list *others)
{
	struct list rest = {0};

	LIST_EACH (type, *types)
		if (!list_has(others, type))
			list_add(&rest, type);
	return rest;
}

static void
examine(struct checks *checks, json *subject, struct list types)
{
	struct list culprits = {0};

	if (!types.count || checks->lost_pages >= MOST_LOST_PAGES) {
		leave_unchecked(checks, &types);
		return;
	}
	json *reply = run(checks, subject, &types), *unplaced = json_new_array();
	if (json_has(reply, "error")) {
		culprits = only(json_string(take_lost_page(checks, reply, subject), "node"));
		if (culprits.count && list_has(&types, culprits.items[0]))
			examine(checks, subject, without(&types, &culprits));
		else
			leave_unchecked(checks, &types);
		return;
	}
	if (!checks->first_reply)
		checks->first_reply = json_share(reply);
	JSON_EACH (fault, json_get(reply, "faults")) {
		if (types.count == 1 && !json_string(fault, "node") && !with_cause_of(checks->faults, fault))
			json_set_string(fault, "node", types.items[0]);
		const char *node = json_string(fault, "node");
		if (node && list_has(&types, node) && json_flag(fault, "stops"))
			list_add(&culprits, node);
		if (node)
			take_fault(checks, fault, subject);
		else
			json_add(unplaced, json_share(fault));
	}
	bool is_unclear = !json_flag(reply, "is_complete") && !culprits.count;
	JSON_EACH (fault, unplaced)
		is_unclear |= !with_cause_of(checks->faults, fault);
	/* A timer or a promise does not say which node started it. */
	if (is_unclear && types.count > 1) {
		examine(checks, subject, part_of(&types, 0, types.count / 2));
		examine(checks, subject, part_of(&types, types.count / 2, types.count));
	} else if (!json_flag(reply, "is_complete") && culprits.count) {
		examine(checks, subject, without(&types, &culprits));
	}
	JSON_EACH (fault, unplaced) {
		json_set_flag(fault, "is_unrepeated", true);
		if (!faults_have_cause(checks->faults, fault))
			keep(checks, fault);
	}
	json_free(unplaced);
	json_free(reply);
}

void
checks_of_adding(struct checks *checks, const struct list *types)
{
	examine(checks, json_new_with("check", "adding"), *types);
}

void
checks_of_nodes(struct checks *checks, const struct list *types)
{
	json *subject = json_new_with("check", "nodes");

	for (size_t first = 0; first < types->count; first += NODES_AT_ONCE) {
		show_progress("editor: %s", types->items[first]);
		examine(checks, subject, part_of(types, first, first + NODES_AT_ONCE));
	}
}

void
checks_of_core_nodes(struct checks *checks, json *saved)
{
	json *subject = json_new_with("check", "core");
	struct list types = {0};

	json_set(subject, "core_nodes", json_share(saved));
	JSON_EACH_KEY (type, node, saved)
		list_add(&types, type);
	show_progress("editor: ComfyUI's own nodes");
	examine(checks, subject, types);
}

void
checks_of_scene(struct checks *checks, json *scene, json *own_types)
{
	json *subject = json_new_with("check", "scene");
	struct list origin = only(json_string(scene, "origin"));

	if (checks->lost_pages >= MOST_LOST_PAGES) {
		leave_unchecked(checks, &origin);
		return;
	}
	json_set(subject, "scene", json_share(scene));
	json_set(subject, "own_types", json_share(own_types));
	show_progress("editor: %s", json_string(scene, "origin"));
	json *reply = run(checks, subject, &(struct list){0});
	if (json_has(reply, "error"))
		take_lost_page(checks, reply, subject);
	JSON_EACH (fault, json_get(reply, "faults"))
		take_fault(checks, fault, subject);
	json_free(reply);
}

static bool
is_unexplained(const json *fault)
{
	const char *kind = json_string(fault, "kind");

	return json_has(fault, "subject") &&
	       (same(kind, "value") ? !json_flag(fault, "is_traced")
	                            : same(kind, "throw") && !json_string(fault, "path"));
}

void
checks_without_pack(struct checks *checks)
{
	JSON_EACH (fault, checks->faults) {
		struct tab plain = {checks->tab.served, json_flag(fault, "uses_vue"), .without_pack = true};
		struct list types = only(json_string(fault, "node"));
		if (!is_unexplained(fault))
			continue;
		json *reply = tab_ask(&plain, "check", request_for(json_get(fault, "subject"), &types));
		if (with_cause_of(json_get(reply, "faults"), fault)) {
			json_set_flag(fault, "is_frontends", true);
			if (json_string(fault, "picture"))
				file_remove(run_path("%s", json_string(fault, "picture")));
		}
		json_free(reply);
	}
}
