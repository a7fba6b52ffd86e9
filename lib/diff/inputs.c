#include "diff/inputs.h"

#include "base/filename.h"
#include "base/text.h"
#include "diff/change.h"
#include "graph/widgets.h"

#define STRAY_LINK "a saved link is lost, or reaches the function under a name that it may not take"

/* The inputs of a node, or of one branch of a dynamic combo. */
struct pair {
	const char *node;
	struct inputs old, new;
	const char *next_widget; /* the one that is saved after them all, if any */
	json *changes;
};

static void compare_inputs(const struct pair *pair);

/* The owner of each position in widgets_values. */
static struct list
saved_order(const struct inputs *inputs, const char *next_widget)
{
	struct list order = widgets_layout(inputs);

	if (next_widget)
		list_add(&order, next_widget);
	return order;
}

static void
compare_order(const struct pair *pair)
{
	struct list old = saved_order(&pair->old, pair->next_widget),
	            new = saved_order(&pair->new, pair->next_widget);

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

static json *
choice_value(json *choice)
{
	return json_has(choice, "key") ? json_get(choice, "key") : choice;
}

/* Files are left out: a list of them tells of the machine, not of the release. */
static struct list
choices_only_in(const struct input *input, const struct input *other)
{
	struct list others = {0}, only = {0};

	if (options_list_uploads(input->options))
		return only;
	JSON_EACH (choice, other->choices)
		list_add(&others, json_text(choice_value(choice)));
	JSON_EACH (choice, input->choices) {
		const char *text = json_text(choice_value(choice));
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
		change_add(pair->changes, "choice-removed", pair->node, CHANGE_REFUSED,
		           "%s no longer offers %s", old->name, text_shorten(list_join(&lost, ", "), KIB));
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

static bool
is_choice(const struct input *input)
{
	return same(input->type, "COMBO") || same(input->widget, "COMBO") || same(input->type, DYNAMIC_COMBO);
}

static bool
either_branches(const struct input *old, const struct input *new)
{
	return same(old->type, DYNAMIC_COMBO) || same(new->type, DYNAMIC_COMBO);
}

static bool
takes_unchanged(const struct input *input, json *value)
{
	double number = json_object_get_double(value);

	if (same(input->widget, "STRING"))
		return json_as_string(value);
	if (same(input->widget, "BOOLEAN"))
		return json_object_is_type(value, json_type_boolean);
	if ((json_has(input->options, "min") && number < json_number(input->options, "min")) ||
	    (json_has(input->options, "max") && number > json_number(input->options, "max")))
		return false;
	return same(input->widget, "INT") ? json_object_is_type(value, json_type_int)
	                                  : same(input->widget, "FLOAT") && json_is_number(value);
}

/* Whether a list has become a free value that takes all that was on it. An empty list is one of files. */
static bool
frees_choice(const struct input *old, const struct input *new)
{
	if (!same(old->widget, "COMBO") || input_takes_several(old))
		return false;
	JSON_EACH (choice, old->choices)
		if (!takes_unchanged(new, choice))
			return false;
	return json_count(old->choices) || same(new->widget, "STRING");
}

/* False when the two are too unlike for their details to matter. */
static bool
compare_type(const struct pair *pair, const struct input *old, const struct input *new)
{
	const char *was = input_link_type(old), *is = input_link_type(new);
	bool lost_widget = input_is_saved(old) && !input_is_saved(new), freed = frees_choice(old, new);

	if (is_choice(old) && is_choice(new) && input_takes_several(old) != input_takes_several(new)) {
		change_add(pair->changes, "type-changed", pair->node, "saved values have the wrong shape",
		           "%s now takes %s", old->name,
		           input_takes_several(new) ? "a list of choices" : "one choice");
		return false;
	}
	if (same(was, is) || (is_choice(old) && is_choice(new) && either_branches(old, new))) {
		if (lost_widget)
			change_add(pair->changes, "type-changed", pair->node,
			           "the editor drops the saved value, and wants a link",
			           "%s is no longer a widget", old->name);
		return true;
	}
	/* A row's sockets have other names than a single one, whatever their type. */
	bool wider = freed || (schema_type_covers(is, was) && !lost_widget && !same(was, AUTOGROW));
	change_add(pair->changes, wider ? "type-widened" : "type-changed", pair->node,
	           wider ? NULL : "saved links are refused, and saved values are converted or refused",
	           "%s changed from %s to %s", old->name, was, is);
	return wider && !freed;
}

static const char *
widget_after(const struct pair *pair, const struct input *old)
{
	while (++old < pair->old.items + pair->old.count)
		if (input_is_saved(old))
			return old->name;
	return pair->next_widget;
}

/* The editor saves a branch's widgets right after the combo, so they shift the later ones too. */
static void
compare_branches(const struct pair *pair, const struct input *old, const struct input *new)
{
	struct list lost = choices_only_in(old, new);

	JSON_EACH (choice, old->choices) {
		const char *key = json_as_string(choice_value(choice));
		if (!key || list_has(&lost, json_text(choice_value(choice))))
			continue;
		struct pair branch = {pair->node, input_branch(old, key), input_branch(new, key),
		                      widget_after(pair, old), json_new_array()};
		compare_inputs(&branch);
		JSON_EACH (change, branch.changes) {
			json_set_string(
			    change, "message",
			    strf("with %s set to %s, %s", old->name, key, json_string(change, "message")));
			json_add(pair->changes, json_share(change));
		}
	}
}

/* The sockets of a row that another lacks; or the required ones that it does not require. */
static struct list
sockets_only_in(const struct inputs *row, const struct inputs *other, bool required)
{
	struct list only = {0};

	for (size_t i = 0; i < row->count; i++) {
		const struct input *twin = schema_find(other, row->items[i].name);
		if (required ? row->items[i].required && !(twin && twin->required) : !twin)
			list_add(&only, row->items[i].name);
	}
	return only;
}

static void
report_sockets(const struct pair *pair, const char *kind, const char *effect, const char *what,
               struct list names)
{
	if (names.count)
		change_add(pair->changes, kind, pair->node, effect, "it %s %s%s", what, names.items[0],
		           names.count > 1 ? strf(" and %zu more", names.count - 1) : "");
}

static void
compare_rows(const struct pair *pair, const struct input *old, const struct input *new)
{
	struct inputs before = input_row(old), after = input_row(new);

	if (before.count && after.count) {
		struct input was = before.items[0];
		was.name = old->name;
		compare_type(pair, &was, &after.items[0]);
	}
	report_sockets(pair, "input-removed", STRAY_LINK, "no longer has",
	               sockets_only_in(&before, &after, false));
	report_sockets(pair, "input-required", "saved workflows may lack it, and are then refused",
	               "now requires", sockets_only_in(&after, &before, true));
	report_sockets(pair, "input-added", NULL, "now has", sockets_only_in(&after, &before, false));
}

/* A row is required only as far as its sockets are. */
static bool
is_required(const struct input *input)
{
	struct inputs row = input_row(input);

	return row.count ? row.items[0].required : input->required;
}

static void
compare_input(const struct pair *pair, const struct input *old, const struct input *new)
{
	if (same(old->type, AUTOGROW) && same(new->type, AUTOGROW)) {
		compare_rows(pair, old, new);
		return;
	}
	if (is_required(new) && !is_required(old))
		change_add(pair->changes, "input-required", pair->node,
		           "workflows that leave it out are refused", "%s is now required", old->name);
	if (!compare_type(pair, old, new))
		return;
	if (is_choice(old) && is_choice(new))
		compare_choices(pair, old, new);
	if (either_branches(old, new))
		compare_branches(pair, old, new);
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
	compare_order(pair);
	for (size_t i = 0; i < pair->old.count; i++) {
		const struct input *old = &pair->old.items[i], *new = schema_find(&pair->new, old->name);
		if (new)
			compare_input(pair, old, new);
		else
			change_add(pair->changes, "input-removed", pair->node,
			           old->widget ? NULL : STRAY_LINK, "the %s %s was removed",
			           old->widget ? "widget" : "input", old->name);
	}
	for (size_t i = 0; i < pair->new.count; i++) {
		const struct input *new = &pair->new.items[i];
		if (schema_find(&pair->old, new->name))
			continue;
		if (!is_required(new))
			change_add(pair->changes, "input-added", pair->node, NULL,
			           "the optional input %s was added", new->name);
		else
			change_add(pair->changes, "input-required", pair->node,
			           new->widget ? "files in API format lack it, and are refused"
			                       : "saved workflows lack it, and are refused",
			           "the required input %s was added", new->name);
	}
}

void
inputs_compare(const char *node, const json *old_schema, const json *new_schema, json *changes)
{
	compare_inputs(
	    &(struct pair){node, schema_inputs(old_schema), schema_inputs(new_schema), NULL, changes});
}
