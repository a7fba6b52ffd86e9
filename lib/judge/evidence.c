#include "judge/evidence.h"

#include "base/text.h"

static json *
history_messages(const struct evidence *evidence)
{
	return json_get(json_get(evidence->history, "status"), "messages");
}

json *
evidence_events(const struct evidence *evidence, const char *type)
{
	json *found = json_new_array();

	JSON_EACH (event, evidence->events)
		if (same(json_string(event, "type"), type))
			json_add(found, json_share(json_get(event, "data")));
	JSON_EACH (fact, evidence->witness)
		if (same(json_string(fact, "fact"), "event") && same(json_string(fact, "type"), type))
			json_add(found, json_share(json_get(fact, "data")));
	JSON_EACH (message, history_messages(evidence))
		if (same(json_as_string(json_at(message, 0)), type))
			json_add(found, json_share(json_at(message, 1)));
	return found;
}

json *
evidence_fact(const struct evidence *evidence, const char *kind)
{
	JSON_EACH (fact, evidence->witness)
		if (same(json_string(fact, "fact"), kind))
			return fact;
	return NULL;
}

bool
evidence_is_witnessed(const struct evidence *evidence)
{
	json *end = evidence_fact(evidence, "end");
	size_t before_end = 0;

	while (end && json_at(evidence->witness, before_end) != end)
		before_end++;
	return end && json_number(end, "facts") == (double)before_end + 1 && evidence_fact(evidence, "enter");
}

double
evidence_history_seconds(const struct evidence *evidence)
{
	const json *messages = history_messages(evidence);
	double first = json_number(json_at(json_at(messages, 0), 1), "timestamp");
	double last = json_number(json_at(json_at(messages, json_count(messages) - 1), 1), "timestamp");

	return first > 0 && last > 0 ? (last - first) / 1000 : -1;
}

const char *
evidence_node_type(const struct evidence *evidence, const char *node_id)
{
	return json_string(json_get(evidence->graph, node_id), "class_type");
}
