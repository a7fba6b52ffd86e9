#include "report/left_out.h"

#include "base/text.h"

const char *
left_out_describe(const json *left_out)
{
	json *counts = json_new_object();
	struct list reasons = {0};

	if (!json_count(left_out))
		return NULL;
	if (json_count(left_out) == 1)
		return strf("%s (%s)", json_string_or(json_at(left_out, 0), "file", ""),
		            json_string_or(json_at(left_out, 0), "reason", ""));
	JSON_EACH (entry, left_out) {
		const char *reason = json_string_or(entry, "reason", "");
		json_set_number(counts, reason, json_number(counts, reason) + 1);
	}
	JSON_EACH_KEY (reason, count, counts)
		list_add(&reasons, strf("%s (%d)", reason, json_object_get_int(count)));
	return strf("%zu workflows: %s; ct-run -n -v lists them", json_count(left_out),
	            list_join(&reasons, ", "));
}
