#include "diff/interface.h"

#include "base/text.h"
#include "diff/change.h"
#include "diff/inputs.h"
#include "graph/schema.h"

#define MISLINKED "saved links go by position, so they now carry something else or are refused"

struct pair {
	const char *node;
	const json *old_schema, *new_schema;
	json *changes;
};

static const char *
output_name(const json *schema, size_t slot)
{
	const char *name = json_as_string(json_at(json_get(schema, "output_name"), slot));

	return name ? name : schema_output_type(schema, slot);
}

static bool
output_is_list(const json *schema, size_t slot)
{
	return json_object_get_boolean(json_at(json_get(schema, "output_is_list"), slot));
}

/* Names may repeat, as they do when they are the types; so it has moved only to where it was not. */
static bool
has_moved(const struct pair *pair, const char *name)
{
	for (size_t slot = 0; schema_output_type(pair->new_schema, slot); slot++)
		if (same(output_name(pair->new_schema, slot), name) &&
		    !same(output_name(pair->old_schema, slot), name))
			return true;
	return false;
}

static void
compare_output(const struct pair *pair, size_t slot)
{
	const char *was = output_name(pair->old_schema, slot), *is = output_name(pair->new_schema, slot);
	const char *old_type = schema_output_type(pair->old_schema, slot),
	           *new_type = schema_output_type(pair->new_schema, slot);

	if (!old_type)
		return;
	if (!same(was, is) && has_moved(pair, was))
		change_add(pair->changes, "outputs-reordered", pair->node, MISLINKED,
		           "the output %s is no longer number %zu", was, slot + 1);
	else if (!new_type)
		change_add(pair->changes, "output-removed", pair->node, CHANGE_REFUSED,
		           "the output %s was removed", was);
	else if (!schema_type_covers(new_type, old_type))
		change_add(pair->changes, "type-changed", pair->node, MISLINKED,
		           "output %zu changed from %s to %s", slot + 1, old_type, new_type);
	else if (output_is_list(pair->old_schema, slot) != output_is_list(pair->new_schema, slot))
		change_add(pair->changes, "type-changed", pair->node,
		           "the nodes after it run another number of times", "the output %s is %s a list",
		           was, output_is_list(pair->new_schema, slot) ? "now" : "no longer");
	else if (!same(was, is))
		change_add(pair->changes, "output-renamed", pair->node, NULL,
		           "the output %s is now called %s", was, is);
}

static void
compare_node(const struct pair *pair)
{
	size_t slot = 0;

	inputs_compare(pair->node, pair->old_schema, pair->new_schema, pair->changes);
	for (; slot < json_count(json_get(pair->old_schema, "output")); slot++)
		compare_output(pair, slot);
	for (; schema_output_type(pair->new_schema, slot); slot++)
		if (!json_includes(json_get(pair->old_schema, "output_name"),
		                   output_name(pair->new_schema, slot)) ||
		    same(output_name(pair->new_schema, slot), schema_output_type(pair->new_schema, slot)))
			change_add(pair->changes, "output-added", pair->node, NULL, "the output %s was added",
			           output_name(pair->new_schema, slot));
	if (json_flag(pair->old_schema, "output_node") && !json_flag(pair->new_schema, "output_node"))
		change_add(pair->changes, "output-removed", pair->node,
		           "workflows that end in it no longer run it", "it is no longer an output node");
}

/* Among the new nodes with the same inputs and outputs: the only one, or the one with a like name. */
static const char *
successor(const char *node, const json *schema, const struct list *added, const json *object_info)
{
	struct list alike = {0};

	LIST_EACH (name, *added) {
		const json *candidate = json_get(object_info, name);
		if (json_object_equal(json_get(schema, "input"), json_get(candidate, "input")) &&
		    json_object_equal(json_get(schema, "output"), json_get(candidate, "output")))
			list_add(&alike, name);
	}
	return alike.count == 1 ? alike.items[0] : text_nearest(node, &alike);
}

static void
report_loss(const char *node, const char *heir, const struct interface *new, json *changes)
{
	const char *effect = "saved workflows show a missing node, and cannot run";

	if (json_includes(new->replaced, node))
		change_add(changes, "node-replaced", node, NULL,
		           "it is gone, and the pack registers a replacement");
	else if (heir)
		change_add(changes, "node-renamed", node, effect, "it seems to have been renamed to %s",
		           heir);
	else
		change_add(changes, "node-removed", node, effect, "it was removed");
}

void
interface_compare(const struct interface *old, const struct interface *new, json *changes)
{
	struct list before = json_strings(old->nodes), after = json_strings(new->nodes), added = {0},
	            heirs = {0};

	LIST_EACH (node, after)
		if (!list_has(&before, node))
			list_add(&added, node);
	LIST_EACH (node, before) {
		const json *was = json_get(old->object_info, node), *is = json_get(new->object_info, node);
		/* A node that has moved to another pack, or into core, still serves. */
		if (is) {
			compare_node(&(struct pair){node, was, is, changes});
			continue;
		}
		const char *heir = successor(node, was, &added, new->object_info);
		report_loss(node, heir, new, changes);
		if (heir)
			list_add(&heirs, heir);
	}
	LIST_EACH (node, added)
		if (!list_has(&heirs, node))
			change_add(changes, "node-added", node, NULL, "it is new");
}
