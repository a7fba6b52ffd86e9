#include "report/skips.h"

#include "base/text.h"
#include "report/failure.h"
#include "run/need.h"
#include "run/verdict.h"

static void
add(json *skips, const char *cause, const char *workflow)
{
	json *skip = NULL;

	JSON_EACH (earlier, skips)
		if (same(json_string(earlier, "cause"), cause))
			skip = earlier;
	if (!skip) {
		skip = json_add(skips, json_new_object());
		json_set_string(skip, "cause", cause);
		json_set(skip, "workflows", json_new_array());
	}
	if (!json_includes(json_get(skip, "workflows"), workflow))
		json_add_string(json_get(skip, "workflows"), workflow);
}

json *
skips_of_run(const json *results)
{
	json *skips = json_new_array();

	JSON_EACH (workflow, json_get(results, "workflows")) {
		struct verdict verdict = verdict_load(workflow);
		struct ending ending = verdict.ending;
		const char *error = text_or(ending.error, "");
		if (ending.status != STATUS_SKIPPED || !ending.reason)
			continue;
		JSON_EACH (need, verdict.needs)
			if (need_is_unmet(need))
				add(skips,
				    strf("needs %s%s", need_explain(need),
				         need_is(need, NEED_GPU) &&
				                 has_status(json_get(workflow, "simulated_gpu"), STATUS_PASS)
				             ? " It passed on the simulated GPU."
				             : ""),
				    verdict.name);
		if (ending.file)
			error = strf("%s, at %s:%ld", one_line(error), ending.file, ending.line);
		if (ending.reason == REASON_INCONCLUSIVE || !needs_sum_up(verdict.needs))
			add(skips, error, verdict.name);
	}
	return skips;
}

const char *
skip_names(const json *skip)
{
	struct list names = json_strings(json_get(skip, "workflows"));

	return list_abridge(&names);
}
