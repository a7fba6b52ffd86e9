#include "release/interface.h"

#include "base/text.h"
#include "inspect/filename.h"
#include "inspect/schema.h"
#include "release/change.h"

#define REFUSED "workflows that use it are refused"
#define MISLINKED "saved links go by position, so they now carry something else or are refused"

struct pair {
	const char *node;
	const json *old_schema, *new_schema;
	struct inputs old, new;
	json *changes;
};

/* The editor gives these a second saved value: "fixed", "randomize", ... */
static bool
has_control(const struct input *widget)
{
	if (json_has(widget->options, "control_after_generate"))
		return json_object_get_boolean(json_get(widget->options, "control_after_generate"));
	return same(widget->type, "INT") && (same(widget->name, "seed") || same(widget->name, "noise_seed"));
}

static bool
is_saved(const struct input *input)
{
	return input->is_widget || same(input->type, "COMFY_DYNAMICCOMBO_V3");
}

/* The owner of each position in widgets_values. */
static struct list
saved_order(const struct inputs *inputs)
{
	struct list order = {0};

	for (size_t i = 0; i < inputs->count; i++) {
		const struct input *input = &inputs->items[i];
		if (is_saved(input))
			list_add(&order, input->name);
		if (is_saved(input) && has_control(input))
			list_add(&order, strf("%s's control", input->name));
	}
	return order;
}

static void
compare_order(const struct pair *pair)
{
	struct list old = saved_order(&pair->old), new = saved_order(&pair->new);

	for (size_t i = 0; i < old.count && i < new.count; i++) {
		const char *was = old.items[i], *is = new.items[i];
		if (same(was, is))
			continue;
		const char *effect =
		    strf("the editor loads values by position, so %s gets the one saved for %s", is, was);
		if (list_has(&new, was) && list_has(&old, is))
			change_add(pair->changes, "widgets-shifted", pair->node, effect,
			           "the widgets %s and %s changed places", was, is);
		else if (list_has(&new, was))
			change_add(pair->changes, "widgets-shifted", pair->node, effect,
			           "the widget %s was inserted before %s", is, was);
		else if (list_has(&old, is))
			change_add(pair->changes, "widgets-shifted", pair->node, effect,
			           "the widget %s was removed from before %s", was, is);
		else
			change_add(pair->changes, "widget-replaced", pair->node,
			           strf("%s, and files in API format lose it", effect),
			           "the widget %s stands where %s stood", is, was);
		/* One shift explains all that follow it. */
		if (list_has(&new, was) || list_has(&old, is))
			return;
	}
}

/* Whether everything that could be linked to the old type can be linked to the new. */
static bool
is_wider(const char *old, const char *new)
{
	struct list before = text_split(old, ", "), after = text_split(new, ", ");

	LIST_EACH (type, before)
		if (!list_has(&after, type) && !same(new, "*") && !same(new, "COMFY_MATCHTYPE_V3"))
			return false;
	return true;
}

/* Files are left out: a list of them tells of the machine, not of the release. */
static struct list
choices_only_in(const struct input *input, const struct input *other)
{
	struct list others = {0}, only = {0};

	JSON_EACH (choice, other->choices)
		list_add(&others, json_text(json_has(choice, "key") ? json_get(choice, "key") : choice));
	JSON_EACH (choice, input->choices) {
		const char *text = json_text(json_has(choice, "key") ? json_get(choice, "key") : choice);
		if (!list_has(&others, text) && !names_a_file(json_as_string(choice)))
			list_add(&only, text);
	}
	return only;
}

static void
compare_choices(const struct pair *pair, const struct input *old, const struct input *new)
{
	struct list lost = choices_only_in(old, new), gained = choices_only_in(new, old);

	if (lost.count)
		change_add(pair->changes, "choice-removed", pair->node, REFUSED, "%s no longer offers %s",
		           old->name, text_shorten(list_join(&lost, ", "), KIB));
	if (gained.count)
		change_add(pair->changes, "choice-added", pair->node, NULL, "%s now offers %s", old->name,
		           text_shorten(list_join(&gained, ", "), KIB));
}

static const char *
option_text(const struct input *input, const char *key)
{
	return json_has(input->options, key) ? json_object_to_json_string(json_get(input->options, key))
	                                     : "none";
}

static bool
option_differs(const struct input *old, const struct input *new, const char *key)
{
	if (json_is_number(json_get(old->options, key)) && json_is_number(json_get(new->options, key)))
		return json_number(old->options, key) != json_number(new->options, key) &&
		       !same(option_text(old, key), "NaN");
	return !same(option_text(old, key), option_text(new, key));
}

static void
compare_bound(const struct pair *pair, const struct input *old, const struct input *new, const char *bound)
{
	double growth = json_number(new->options, bound) - json_number(old->options, bound);

	if (!option_differs(old, new, bound))
		return;
	bool narrower = json_has(new->options, bound) &&
	                (!json_has(old->options, bound) || (same(bound, "min") ? growth > 0 : growth < 0));
	change_add(pair->changes, narrower ? "range-narrowed" : "range-widened", pair->node,
	           narrower ? "workflows with a value beyond it are refused" : NULL,
	           "the %s of %s went from %s to %s", bound, old->name, option_text(old, bound),
	           option_text(new, bound));
}

static void
compare_input(const struct pair *pair, const struct input *old, const struct input *new)
{
	if (new->required && !old->required)
		change_add(pair->changes, "input-required", pair->node,
		           "workflows that leave it out are refused", "%s is now required", old->name);
	if (!same(old->type, new->type)) {
		bool wider = is_wider(old->type, new->type) && is_saved(old) == is_saved(new);
		change_add(pair->changes, wider ? "type-widened" : "type-changed", pair->node,
		           wider ? NULL
		                 : "saved links are refused, and saved values are converted or refused",
		           "%s changed from %s to %s", old->name, old->type, new->type);
		return;
	}
	if (is_saved(old) && !is_saved(new))
		change_add(pair->changes, "type-changed", pair->node,
		           "the editor drops the saved value, and wants a link", "%s is no longer a widget",
		           old->name);
	compare_choices(pair, old, new);
	compare_bound(pair, old, new, "min");
	compare_bound(pair, old, new, "max");
	if (option_differs(old, new, "default"))
		change_add(pair->changes, "default-changed", pair->node, NULL,
		           "the default of %s went from %s to %s", old->name,
		           text_shorten(option_text(old, "default"), 80),
		           text_shorten(option_text(new, "default"), 80));
}

static void
compare_inputs(const struct pair *pair)
{
	for (size_t i = 0; i < pair->old.count; i++) {
		const struct input *old = &pair->old.items[i], *new = schema_find(&pair->new, old->name);
		if (new)
			compare_input(pair, old, new);
		else
			change_add(pair->changes, "input-removed", pair->node,
			           is_saved(old) ? NULL : "what is linked to it is ignored",
			           "the %s %s was removed", is_saved(old) ? "widget" : "input", old->name);
	}
	for (size_t i = 0; i < pair->new.count; i++) {
		const struct input *new = &pair->new.items[i];
		if (schema_find(&pair->old, new->name))
			continue;
		if (!new->required)
			change_add(pair->changes, "input-added", pair->node, NULL,
			           "the optional input %s was added", new->name);
		else
			change_add(pair->changes, "input-required", pair->node,
			           is_saved(new) ? "files in API format lack it, and are refused"
			                         : "saved workflows lack it, and are refused",
			           "the required input %s was added", new->name);
	}
}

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

static void
compare_output(const struct pair *pair, size_t slot)
{
	const char *was = output_name(pair->old_schema, slot), *is = output_name(pair->new_schema, slot);
	const char *old_type = schema_output_type(pair->old_schema, slot),
	           *new_type = schema_output_type(pair->new_schema, slot);

	if (!old_type)
		return;
	if (!same(was, is) && json_includes(json_get(pair->new_schema, "output_name"), was))
		change_add(pair->changes, "outputs-reordered", pair->node, MISLINKED,
		           "the output %s is no longer number %zu", was, slot + 1);
	else if (!new_type)
		change_add(pair->changes, "output-removed", pair->node, REFUSED, "the output %s was removed",
		           was);
	else if (!is_wider(old_type, new_type))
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

	compare_order(pair);
	compare_inputs(pair);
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
			compare_node(
			    &(struct pair){node, was, is, schema_inputs(was), schema_inputs(is), changes});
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
