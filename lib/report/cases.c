#include "report/cases.h"

#include "base/file.h"
#include "base/text.h"
#include "graph/links.h"
#include "judge/case.h"
#include "run/rundir.h"

/* A reader has no use for the numbers by which cases are compared. */
static json *
without_fingerprints(json *summary)
{
	if (json_is_array(json_get(summary, "fingerprint"))) {
		json_object_object_del(summary, "fingerprint");
		json_object_object_del(summary, "halves");
	}
	JSON_EACH (item, summary)
		without_fingerprints(item);
	JSON_EACH_KEY (key, member, summary)
		without_fingerprints(member);
	return summary;
}

static json *
widgets_of(const struct case_record *record)
{
	json *widgets = json_new_object();

	JSON_EACH_KEY (name, value, prompt_inputs(record->prompt, record->node_id))
		if (!link_source(value))
			json_set_string(widgets, name, json_text(value));
	return widgets;
}

static json *
describe(const struct case_record *record, const struct pack_record *pack)
{
	struct case_outcome outcome = judge_case(record, pack);
	json *entry = json_new_with("id", record->id);

	json_set_string(entry, "variation", record->variation);
	json_set_string(entry, "family", record->family);
	json_set_string(entry, "words", outcome.words);
	json_set(entry, "widgets", record->role == CASE_VARIATION ? NULL : widgets_of(record));
	json_set(entry, "inputs", json_share(without_fingerprints(record->inputs)));
	json_set(entry, "outputs", json_share(without_fingerprints(record->outputs)));
	json_set(entry, "samplings", json_share(without_fingerprints(record->samplings)));
	json_set(entry, "compared", json_share(record->compared));
	json_free(outcome.findings);
	return entry;
}

/* A node that has cases in a later file shows only those. */
static void
add_cases(json *nodes, const char *file)
{
	struct case_reader reader = {0};
	struct pack_record pack = {.name = ""};
	json *met = json_new_object();

	file_read(run_path("%s", file), CASE_FILE_MAX_BYTES, &reader.text);
	for (struct case_line line = {0}; case_file_next(&reader, &line);) {
		const struct case_record *record = &line.smoke_case;
		if (line.kind == LINE_PACK) {
			json_share(line.document);
			pack = line.pack;
		}
		if (line.kind != LINE_CASE || record->role >= CASE_REPLAY)
			continue;
		if (!json_has(met, record->node))
			json_set(nodes, record->node, json_new_array());
		json_set_flag(met, record->node, true);
		json_add(json_get(nodes, record->node), describe(record, &pack));
	}
	buf_free(&reader.text);
}

json *
cases_to_show(void)
{
	json *nodes = json_new_object();

	add_cases(nodes, CASE_FILE);
	add_cases(nodes, GPU_CASE_FILE);
	return nodes;
}
