#include "merge/index.h"

#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "report/results.h"
#include "report/wording.h"

#define JQ_TIMEOUT_SECONDS 300

static json *
error_result(const char *text, const char *cause)
{
	json *result = json_new_object();

	json_set_string(result, "state", "error");
	json_set_string(result, "text", text);
	json_set_string(result, "cause", cause);
	json_set_string(result, "badge", text);
	return result;
}

json *
index_lane_result(const json *lane, const json *results)
{
	if (json_string(lane, "problem"))
		return error_result("not merged", json_string(lane, "problem"));
	if (json_string(lane, "outdated"))
		return error_result("out of date", json_string(lane, "outdated"));
	return results ? json_share(json_get(results, "result")) : error_result("no results", NULL);
}

void
index_publish(const char *site, const json *manifest)
{
	json *input = json_new_object(), *lanes = json_set(input, "lanes", json_new_array());

	json_set(input, "states", wording_states());
	json_carry(input, manifest, "problems");
	JSON_EACH (lane, json_get(manifest, "lanes")) {
		json *entry = json_add(lanes, json_copy(lane));
		json *results = results_load(strf("%s/%s", site, json_string(lane, "path")));
		json_set(entry, "result", index_lane_result(lane, results));
		json_set(entry, "results", json_string(lane, "problem") ? NULL : results);
	}
	const char *text = json_text(input);
	struct command jq = {
	    .argv =
	        WORDS(need_program("jq"), "-r", "--rawfile", "look", home_data("report/page.css"),
	              "--rawfile", "tables", home_data("report/site.css"), "-f", home_data("report/site.jq")),
	};
	struct capture capture = {.input = text, .input_length = strlen(text)};
	if (proc_run(&jq, JQ_TIMEOUT_SECONDS, &capture) != 0)
		die(EXIT_TOOL, "cannot make %s/index.html: jq %s (%s)", site, capture.ending,
		    text_last_lines(buf_text(&capture.err), 1));
	file_write(strf("%s/index.html", site), capture.out.data, capture.out.length);
}
