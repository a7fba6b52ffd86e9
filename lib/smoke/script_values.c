#include "smoke/script_values.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "browser/browser.h"
#include "graph/links.h"
#include "run/keeper.h"
#include "run/pack_files.h"
#include "run/plan.h"
#include "run/step.h"
#include "smoke/runner.h"
#include "smoke/widget_values.h"

#define SCRIPT_BYTES (16 * MIB)

static json *
named_in_scripts(struct list nodes)
{
	struct list files = pack_files(plan()->pack.dir);
	json *named = json_new_array();
	struct buf text = {0};

	LIST_EACH (file, files)
		if (ends_with(file, ".js"))
			file_read(strf("%s/%s", plan()->pack.dir, file), SCRIPT_BYTES, &text);
	LIST_EACH (node, nodes)
		if (contains(text.data, node))
			json_add_string(named, node);
	buf_free(&text);
	return named;
}

static bool
is_alike(json *a, json *b)
{
	return json_is_number(a) && json_is_number(b) ? json_object_get_double(a) == json_object_get_double(b)
	                                              : json_object_equal(a, b);
}

/* A list keeps our choice, which may be a file. A seed may have been drawn. */
static json *
differences(const json *schema, const json *sent)
{
	struct inputs inputs = schema_inputs(schema);
	json *values = json_new_object();

	JSON_EACH_KEY (name, value, sent) {
		const struct input *input = schema_find(&inputs, name);
		json *literal = json_has(value, "__value__") ? json_get(value, "__value__") : value;
		if (literal && !link_source(value) && !strchr(name, '.') &&
		    (!input ||
		     (!input->choices && !contains(name, "seed") && !is_alike(value, widget_default(input)))))
			json_set(values, name, json_share(literal));
	}
	for (const struct input *input = inputs.items; input < inputs.items + inputs.count; input++)
		if (input->widget && !input->required && !input->choices && !json_has(sent, input->name))
			json_set(values, input->name, NULL);
	free(inputs.items);
	return values;
}

json *
script_values(const json *object_info, struct list nodes)
{
	bool has_scripts = json_count(json_get(step_load(LEVEL_REGISTRATION).facts, "script_folders"));
	json *types =
	         has_scripts && plan()->levels & LEVELS_WITH(runs_scripts) ? named_in_scripts(nodes) : NULL,
	     *values = json_new_object();

	/* The levels that run scripts report a browser, or a script, that fails. */
	if (!json_count(types) || !runner_server() || browser_start())
		return values;
	json *request = json_new_with("command", "promptOfNewNodes");
	json_set(json_set(request, "input", json_new_object()), "types", types);
	const char *text = json_string_or(browser_send(request), "prompt", "");
	/* Its page would be told of every case. */
	keeper_stop(KEEPER_BROWSER);
	JSON_EACH_KEY (id, node, json_parse(text, strlen(text), NULL)) {
		const char *type = json_string_or(node, "class_type", "");
		json_set(values, type, differences(json_get(object_info, type), json_get(node, "inputs")));
	}
	return values;
}
