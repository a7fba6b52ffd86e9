#include "judge/case_judging.h"

#include <string.h>

#include "base/text.h"
#include "graph/links.h"

#define MESSAGE_BYTES 240

const char *
case_first_line(const char *text)
{
	return text_shorten(copy_bytes(text, strcspn(text, "\n")), MESSAGE_BYTES);
}

void
case_conclude(struct judging *judging, enum case_end end, const char *words)
{
	judging->outcome.end = end;
	judging->outcome.words = words;
}

const char *
case_words_of_need(const struct judging *judging, struct cause cause)
{
	if (cause.need == NEED_GPU && judging->pack->has_simulated_gpu)
		return strf("needs a real GPU%s", cause.name ? strf(" (%s)", cause.name) : "");
	return strf("needs %s", cause_describe_need(cause));
}

void
case_attach(struct judging *judging, const char *traceback)
{
	judging->outcome.traceback = traceback;
	judging->outcome.place = traceback_blame(traceback, judging->pack->name);
}

bool
case_is_feeder(const struct case_record *record, const char *id)
{
	return !same(id, record->node_id) &&
	       json_has(prompt_upstream_of(record->prompt, record->node_id), id);
}

size_t
case_pack_nodes_up_to(const struct judging *judging, const char *id)
{
	size_t count = 0;

	JSON_EACH_KEY (each, flag, prompt_upstream_of(judging->record->prompt, id))
		count += json_includes(judging->pack->nodes, prompt_type(judging->record->prompt, each));
	return count;
}

bool
case_blame_feeder(struct judging *judging, const char *id, const char *words)
{
	const struct case_record *record = judging->record;

	if (!case_is_feeder(record, id))
		return false;
	judging->outcome.culprit = copy_string(prompt_type(record->prompt, id));
	judging->outcome.outline = judging->outcome.remedy = NULL;
	case_conclude(judging, CASE_UNFED,
	              strf("needs an input from %s, which %s", judging->outcome.culprit, words));
	return true;
}

void
case_need_real_values(struct judging *judging, const char *words)
{
	case_conclude(judging, CASE_NEEDS,
	              strf("needs real weights, since made-up ones find nothing: it %s", words));
}
