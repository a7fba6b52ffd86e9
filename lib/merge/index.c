#include "merge/index.h"

#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"

#define JQ_TIMEOUT_SECONDS 300

void
index_publish(const char *site, const json *manifest)
{
	json *input = json_new_object(), *lanes = json_set(input, "lanes", json_new_array());

	json_carry(input, manifest, "problems");
	JSON_EACH (lane, json_get(manifest, "lanes")) {
		json *entry = json_add(lanes, json_new_object());
		JSON_EACH_KEY (key, value, lane)
			json_set(entry, key, json_share(value));
		json_set(entry, "results",
		         json_load(strf("%s/%s/results.json", site, json_string(lane, "path"))));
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
