#include "supply/wiring.h"

#include <string.h>

#include "base/text.h"
#include "graph/links.h"
#include "graph/schema.h"
#include "supply/sockets.h"

enum role {
	ROLE_NONE,
	ROLE_SET,
	ROLE_GET,
	ROLE_REROUTE,
	ROLE_BROADCAST,
};

static const struct {
	const char *prefix;
	enum role role;
} roles[] = {
    {"SetNode", ROLE_SET},
    {"GetNode", ROLE_GET},
    {"easy setNode", ROLE_SET},
    {"easy getNode", ROLE_GET},
    {"Reroute (rgthree)", ROLE_REROUTE},
    {"ReroutePrimitive|pysssss", ROLE_REROUTE},
    {"Anything Everywhere", ROLE_BROADCAST},
    {"Prompts Everywhere", ROLE_BROADCAST},
};

static enum role
role_of(const struct supply_draft *draft, const char *id)
{
	for (size_t i = 0; draft_is_foreign(draft, id) && i < COUNT(roles); i++)
		if (starts_with(prompt_type(draft->prompt, id), roles[i].prefix))
			return roles[i].role;
	return ROLE_NONE;
}

static const char *
variable_of(const struct supply_draft *draft, const char *id)
{
	return json_as_string(json_at(draft_widget_values(draft, id), 0));
}

/* The one in the innermost graph that holds the getter; failing that, any. */
static const char *
setter_for(const struct supply_draft *draft, const char *getter)
{
	const char *variable = variable_of(draft, getter), *found = NULL;
	size_t deepest = 0;

	JSON_EACH_KEY (id, node, draft->prompt) {
		if (role_of(draft, id) != ROLE_SET || !same(variable_of(draft, id), variable))
			continue;
		size_t scope = strrchr(id, ':') ? (size_t)(strrchr(id, ':') + 1 - id) : 0;
		size_t depth = strncmp(id, getter, scope) == 0 ? scope + 1 : 0;
		if (!found || depth > deepest) {
			found = id;
			deepest = depth;
		}
	}
	return found;
}

static json *
first_link(const struct supply_draft *draft, const char *id)
{
	JSON_EACH_KEY (name, value, prompt_inputs(draft->prompt, id))
		if (link_source(value))
			return value;
	return NULL;
}

/* NULL when it leads nowhere, or in a circle. */
static json *
follow(const struct supply_draft *draft, json *link)
{
	for (size_t hops = json_count(draft->prompt); link && hops; hops--) {
		const char *source = link_source(link);
		enum role role = role_of(draft, source);
		if (role == ROLE_NONE)
			return link;
		link = first_link(draft, role == ROLE_GET ? setter_for(draft, source) : source);
	}
	return NULL;
}

static void
join_links(struct supply_draft *draft, const char *id)
{
	json *inputs = prompt_inputs(draft->prompt, id);
	struct list linked = sockets_linked(draft, id);

	LIST_EACH (name, linked) {
		json *link = follow(draft, json_get(inputs, name));
		if (link)
			json_set(inputs, name, json_share(link));
		else
			json_object_object_del(inputs, name);
	}
}

/* Of two links of one type, as a pair of prompts is, the second goes to a socket named "negative". */
static void
broadcast(struct supply_draft *draft, const char *sender)
{
	struct list offered = sockets_linked(draft, sender);

	JSON_EACH_KEY (id, node, draft->prompt) {
		struct inputs inputs = schema_inputs(draft_schema(draft, id));
		json *given = json_get(node, "inputs");
		for (const struct input *input = inputs.items; input < inputs.items + inputs.count; input++) {
			if (!input->required || input->widget || json_has(given, input->name))
				continue;
			LIST_EACH (name, offered) {
				json *link = json_get(prompt_inputs(draft->prompt, sender), name);
				if (same(socket_input_type(draft, sender, name), input->type) &&
				    !same(link_source(link), id) &&
				    (!json_has(given, input->name) || starts_with(input->name, "neg")))
					json_set(given, input->name, json_share(link));
			}
		}
	}
}

void
wiring_resolve(struct supply_draft *draft)
{
	struct list carriers = {0};

	JSON_EACH_KEY (id, node, draft->prompt) {
		enum role role = role_of(draft, id);
		if (role != ROLE_NONE)
			list_add(&carriers, copy_string(id));
		if (role == ROLE_NONE || role == ROLE_BROADCAST)
			join_links(draft, id);
	}
	LIST_EACH (id, carriers) {
		draft_need_of(draft, id);
		if (role_of(draft, id) == ROLE_BROADCAST)
			broadcast(draft, id);
	}
	LIST_EACH (id, carriers)
		json_object_object_del(draft->prompt, id);
}
