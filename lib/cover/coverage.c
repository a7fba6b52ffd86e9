#include "cover/coverage.h"

#include <string.h>

#include "base/text.h"
#include "cover/uses.h"
#include "run/finding.h"

#define ASK_SERVER "run ct-cover after ct-register to use the nodes that register"

static void
leave_open(const struct coverage *coverage, const char *rule, const json *place, const char *text)
{
	finding_locate(finding_add(coverage->findings, SEVERITY_WARNING, rule, "%s", text),
	               json_string(place, "file"), (long)json_number(place, "line"));
	json_add_string(coverage->open, text);
}

struct list
coverage_of_nodes(const struct coverage *coverage)
{
	struct list unused = {0};

	if (coverage->pack_nodes.gap)
		leave_open(coverage, "nodes-unreadable", coverage->pack_nodes.gap,
		           "the whole list of nodes cannot be read from source; " ASK_SERVER);
	JSON_EACH_KEY (name, node, coverage->pack_nodes.nodes) {
		if (json_has(coverage->uses, name))
			continue;
		if (json_get(node, "condition")) {
			leave_open(coverage, "node-undecided", json_get(node, "condition"),
			           strf("%s is in no workflow, and the source does not tell whether it "
			                "registers; " ASK_SERVER,
			                name));
			continue;
		}
		list_add(&unused, name);
		finding_add(coverage->findings, SEVERITY_ERROR, "unused-node",
		            "%s is in no workflow; add it to one, neither muted nor bypassed", name);
	}
	return unused;
}

static void
add_keys(struct list *keys, const json *object)
{
	JSON_EACH_KEY (key, value, object)
		list_add(keys, key);
}

/* Both halves of "Node.input" may have dots of their own. */
static const char *
node_of(const struct coverage *coverage, const char *key)
{
	for (const char *dot = key + strlen(key); --dot > key;) {
		const char *name = *dot == '.' ? copy_bytes(key, (size_t)(dot - key)) : NULL;
		if (name && (json_has(coverage->pack_nodes.nodes, name) || json_has(coverage->uses, name)))
			return name;
	}
	return copy_bytes(key, (size_t)(strrchr(key, '.') - key));
}

static const char *
remedy(const struct coverage *coverage, const char *node, const char *input)
{
	const json *inputs = json_get(json_get(coverage->pack_nodes.nodes, node), "input");
	bool is_known = json_has(coverage->pack_nodes.nodes, node) || json_has(coverage->uses, node);
	struct list names = {0};

	add_keys(&names, is_known ? json_get(inputs, "required") : coverage->pack_nodes.nodes);
	add_keys(&names, json_get(inputs, "optional"));
	const char *typed = is_known ? input : node, *nearest = text_nearest(typed, &names);
	if (nearest && !list_has(&names, typed))
		return strf("did you mean %s?", nearest);
	return "save it in one, or drop it from [test.coverage.inputs]";
}

void
coverage_of_inputs(const struct coverage *coverage, const json *wanted)
{
	JSON_EACH_KEY (key, values, wanted) {
		const char *node = node_of(coverage, key), *input = key + strlen(node) + 1;
		const json *schema = json_get(coverage->pack_nodes.nodes, node);
		JSON_EACH (value, values) {
			enum saved saved = saved_in(json_get(coverage->uses, node), schema, input, value);
			if (saved == SAVED_NOT)
				finding_add(coverage->findings, SEVERITY_ERROR, "unused-value",
				            "%s = %s is in no workflow; %s", key, json_text(value),
				            remedy(coverage, node, input));
			else if (saved == SAVED_PERHAPS)
				leave_open(
				    coverage, "value-undecided", NULL,
				    strf("%s is saved with a %s, but whether as its %s cannot be told; "
				         "save the workflow again, or export it in API format",
				         json_text(value), node, input));
		}
	}
}
