#include "judge/refusal.h"

#include "base/text.h"
#include "graph/links.h"
#include "judge/missing_files.h"
#include "run/need.h"

#define DETAILS_LIMIT 400
#define MOST_LINES 20

char *
refusal_describe_error(const json *error)
{
	const char *message = json_string_or(error, "message", "refused");
	const char *details = text_trim(text_shorten(json_string_or(error, "details", ""), DETAILS_LIMIT));

	if (json_as_string((json *)error))
		return text_shorten(json_as_string((json *)error), DETAILS_LIMIT);
	return strf("%s%s%s", text_shorten(message, DETAILS_LIMIT), *details ? ": " : "", details);
}

static bool
has_need(const json *needs, const char *id)
{
	JSON_EACH (need, needs)
		if (same(json_string(need, "node_id"), id) && need_is_unmet(need))
			return true;
	return false;
}

struct list
refusal_lines(const json *reply, const json *prompt, const json *needs)
{
	struct list lines = {0};
	size_t left_out = 0;

	JSON_EACH_KEY (id, node, json_get(reply, "node_errors")) {
		JSON_EACH (error, json_get(node, "errors")) {
			if (has_need(needs, id) &&
			    is_missing_file(error, json_get(node, "errors"), prompt_inputs(prompt, id)))
				continue;
			if (lines.count == MOST_LINES)
				left_out++;
			else
				list_add(&lines,
				         strf("%s (node %s): %s", json_string_or(node, "class_type", "?"), id,
				              refusal_describe_error(error)));
		}
	}
	if (left_out)
		list_add(&lines, strf("and %zu more", left_out));
	return lines;
}

char *
refusal_describe(const json *reply)
{
	struct list lines = refusal_lines(reply, NULL, NULL);

	return lines.count ? list_join(&lines, "\n") : refusal_describe_error(json_get(reply, "error"));
}

bool
refusal_says(const json *reply, const char *words)
{
	JSON_EACH_KEY (id, node, json_get(reply, "node_errors"))
		JSON_EACH (error, json_get(node, "errors"))
			if (contains(refusal_describe_error(error), words))
				return true;
	return json_has(reply, "error") && !json_count(json_get(reply, "node_errors")) &&
	       contains(refusal_describe_error(json_get(reply, "error")), words);
}

const char *
refusal_node(const json *reply)
{
	JSON_EACH_KEY (id, node, json_get(reply, "node_errors"))
		if (json_count(json_get(node, "errors")))
			return id;
	return json_string(json_get(json_get(reply, "error"), "extra_info"), "node_id");
}
