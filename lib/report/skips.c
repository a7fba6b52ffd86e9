#include "report/skips.h"

#include "base/text.h"
#include "report/failure.h"
#include "run/job.h"
#include "run/need.h"
#include "run/status.h"
#include "run/verdict.h"

static void
add(json *skips, const char *cause, const json *workflow)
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
	if (!json_includes(json_get(skip, "workflows"), json_string(workflow, "name")))
		json_add_string(json_get(skip, "workflows"), json_string(workflow, "name"));
}

json *
skips_of_run(const json *results)
{
	json *skips = json_new_array();

	JSON_EACH (workflow, json_get(results, "workflows")) {
		const char *reason = json_string(workflow, "reason"), *file = json_string(workflow, "file");
		const char *error = json_string_or(workflow, "error", "");
		if (!has_status(workflow, STATUS_SKIPPED) || !reason)
			continue;
		JSON_EACH (need, json_get(workflow, "needs"))
			if (need_is_unmet(need))
				add(skips, strf("needs %s", need_explain(need)), workflow);
		if (reason_of(workflow) == REASON_INCONCLUSIVE || !needs_sum_up(json_get(workflow, "needs")))
			add(skips,
			    file
			        ? strf("%s, at %s:%.0f", one_line(error), file, json_number(workflow, "line"))
			        : error,
			    workflow);
	}
	return skips;
}

const char *
skip_names(const json *skip)
{
	struct list names = json_strings(json_get(skip, "workflows"));

	return list_abridge(&names);
}
