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
	JOURNAL_EACH (fact, evidence->witness)
		if (fact->kind == FACT_EVENT && same(fact->type, type))
			json_add(found, json_share(fact->data));
	JSON_EACH (message, history_messages(evidence))
		if (same(json_as_string(json_at(message, 0)), type))
			json_add(found, json_share(json_at(message, 1)));
	return found;
}

json *
evidence_first_event(const struct evidence *evidence, const char *type)
{
	JSON_EACH (data, evidence_events(evidence, type))
		return data ? data : json_new_object();
	return NULL;
}

bool
evidence_is_witnessed(const struct evidence *evidence)
{
	JOURNAL_EACH (fact, evidence->witness)
		if (fact->kind == FACT_END)
			return fact->facts == (double)(fact - evidence->witness.facts + 1) &&
			       journal_has(evidence->witness, FACT_ENTER);
	return false;
}

double
evidence_history_seconds(const struct evidence *evidence)
{
	const json *messages = history_messages(evidence);
	double first = json_number(json_at(json_at(messages, 0), 1), "timestamp");
	double last = json_number(json_at(json_at(messages, json_count(messages) - 1), 1), "timestamp");

	return first > 0 && last > 0 ? (last - first) / 1000 : -1;
}
