#include "api/checker.h"

#include <string.h>

#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "base/version.h"

#define TIMEOUT_SECONDS 300
/* ComfyUI itself needs this much. */
#define OLDEST_MINOR 10

static json *
position(const json *diagnostic, const char *side)
{
	const json *place = json_get(json_get(json_get(diagnostic, "location"), "positions"), side);
	json *pair = json_new_array();

	json_add(pair, json_share(json_get(place, "line")));
	json_add(pair, json_share(json_get(place, "column")));
	return pair;
}

json *
checker_suspects(const struct installation *install, const struct list *files, const char *python_version)
{
	struct list argv = {0};
	struct capture said = {0};
	json *suspects = json_new_array();

	if (!files->count)
		return suspects;
	list_extend(&argv, WORDS(install->type_checker, "check", "--config-file", home_data("tools/ty.toml"),
	                         "--python", install->python, "--extra-search-path", install->comfyui_dir,
	                         "--python-version", python_version, "--output-format", "gitlab",
	                         "--exit-zero", "--"));
	list_extend(&argv, files->items);
	/* With that variable, it gives paths relative to a GitLab project. */
	struct command command = {
	    .argv = argv.items, .folder = install->pack_dir, .env = WORDS("CI_PROJECT_DIR", "PYTHONPATH")};
	proc_run(&command, TIMEOUT_SECONDS, &said);
	json *diagnostics = json_parse(buf_text(&said.out), said.out.length, NULL);
	if (!json_is_array(diagnostics))
		die(EXIT_TOOL, "ty, checking the pack, %s: %s", said.ending,
		    text_last_lines(buf_text(&said.err), 1));
	JSON_EACH (diagnostic, diagnostics) {
		const char *rule = json_string_or(diagnostic, "check_name", ""),
		           *text = json_string_or(diagnostic, "description", "");
		if (!json_has(json_get(diagnostic, "location"), "positions"))
			continue;
		json *suspect = json_add(suspects, json_new_with("rule", rule));
		json_set_string(suspect, "message",
		                starts_with(text, strf("%s: ", rule)) ? text + strlen(rule) + 2 : text);
		json_set_string(suspect, "file",
		                json_string_or(json_get(diagnostic, "location"), "path", ""));
		json_set(suspect, "begin", position(diagnostic, "begin"));
		json_set(suspect, "end", position(diagnostic, "end"));
	}
	return suspects;
}

const char *
oldest_python(const char *requires_python)
{
	for (int minor = OLDEST_MINOR;
	     requires_python && constraint_is_valid(requires_python) && minor <= NEWEST_CHECKED_MINOR;
	     minor++)
		if (constraint_admits(requires_python, strf("3.%d.0", minor)) ||
		    constraint_admits(requires_python, strf("3.%d.99", minor)))
			return strf("3.%d", minor);
	return strf("3.%d", OLDEST_MINOR);
}
