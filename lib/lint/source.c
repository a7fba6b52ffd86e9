#include "lint/source.h"

#include <string.h>

#include "base/text.h"
#include "lint/imports.h"
#include "lint/scan.h"
#include "run/waiver.h"

static bool
concerns_users(const struct source *source, const json *match)
{
	const char *file = json_string(match, "file"), *rule = json_string(match, "rule");
	double start = json_number(match, "start");
	bool needs_cuda =
	    any_word(same, rule, WORDS("cuda-device", "cuda-literal", "cuda-at-import", "cpu-into-cuda"));
	bool needs_server =
	    any_word(same, rule, WORDS("sys-path", "import-network", "import-global-mutation"));

	if (!json_has(source->imported, file) && (strchr(file, '/') || needs_server))
		return false;
	if (!same(file, "install.py") && fact_covers(source->facts, file, "script", start))
		return false;
	return !needs_cuda || !fact_covers(source->facts, file, "guard", start);
}

struct source
source_scan(const struct lint *lint, const json *decoded)
{
	struct source source = {
	    .matches = json_new_array(), .facts = json_new_object(), .texts = json_copy(decoded)};
	struct scan scan = {"python", lint_files(lint, ".py"), decoded};
	const json *found = scan_run(&scan);

	LIST_EACH (file, scan.files)
		json_set(source.facts, file, json_new_object());
	JSON_EACH (match, found) {
		json *facts = json_get(source.facts, json_string(match, "file"));
		const char *name = json_string(match, "rule");
		if (!facts || rule_named(name))
			continue;
		if (!json_has(facts, name))
			json_set(facts, name, json_new_array());
		json_add(json_get(facts, name), json_share(match));
	}
	source.imported = imports_follow(source.facts);
	JSON_EACH (match, found) {
		const struct rule *rule = rule_named(json_string(match, "rule"));
		if (rule && rule_is_checked_by(rule, lint->step->level) && concerns_users(&source, match))
			json_add(source.matches, json_share(match));
	}
	json_set_number(lint->step->facts, "files", (double)scan.files.count);
	json_set_number(lint->step->facts, "imported_files", (double)json_count(source.imported));
	return source;
}

const char *
source_text(const struct source *source, const char *file)
{
	if (!json_has(source->texts, file))
		json_set_string(source->texts, file, scan_text(file));
	return json_string(source->texts, file);
}

bool
source_has(const struct source *source, const char *fact)
{
	JSON_EACH_KEY (file, flag, source->imported)
		if (fact_exists(source->facts, file, fact))
			return true;
	return false;
}
