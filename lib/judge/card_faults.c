#include "judge/card_faults.h"

#include "base/text.h"

const char *
card_fault_rule(enum cause_topic topic)
{
	if (topic == TOPIC_DEVICES)
		return "two-devices";
	return topic == TOPIC_DTYPES ? "dtype-mismatch" : NULL;
}

bool
card_fault_is_doubtful(struct journal facts, struct cause cause)
{
	JOURNAL_EACH (fact, facts)
		if (fact->kind == FACT_WEIGHTS && any_word(same, fact->source, WORDS("blank", "family")))
			return cause.topic == TOPIC_DTYPES ||
			       (cause.topic == TOPIC_DEVICES && cause.is_about_weight);
	return false;
}
