#include "smoke/replay.h"

#include "base/text.h"
#include "judge/case.h"

#define LISTED_CHANGES 20

struct buf
replay_load(const char *path, const json *nodes)
{
	struct case_reader reader = {0};
	size_t cases = 0;

	if (!file_read(path, CASE_FILE_MAX_BYTES, &reader.text))
		die(EXIT_USAGE, "cannot read %s, which must be a file of at most 1 GiB:", path);
	for (struct case_line line = {0}; case_file_next(&reader, &line);)
		cases += json_includes(nodes, line.smoke_case.node);
	if (reader.error || !cases)
		die(EXIT_USAGE, "cannot replay %s: %s", path,
		    reader.error ? reader.error : "it has no case of this pack's nodes");
	return reader.text;
}

/* Whether it ends as it did. */
static bool
replay_case(struct recorder *recorder, struct case_record record, const struct pack_record *pack, bool tells)
{
	struct case_outcome then = judge_case(&record, pack);

	record.reply = record.inputs = record.outputs = record.samplings = record.lines =
	    record.failed_after = NULL;
	record.facts = (struct journal){0};
	struct case_outcome now = recorder_run(recorder, &record);
	if (now.end != then.end && tells)
		say("  %s, %s: then it %s; now it %s [%s]", record.node,
		    text_or(record.variation, "with plain inputs"), text_or(then.words, "ran"),
		    text_or(now.words, "ran"), record.id);
	recorder_add_case(recorder, &record);
	json_free(then.findings);
	return now.end == then.end;
}

void
replay_run(struct recorder *recorder, struct buf text)
{
	struct case_reader reader = {.text = text};
	struct pack_record pack = recorder->verdict.pack;
	json *unlisted = json_new_object(); /* the nodes that have had a case, and no line of their own */
	size_t cases = 0, changed = 0;

	for (struct case_line line = {0}; case_file_next(&reader, &line);) {
		if (line.kind == LINE_PACK) {
			json_share(line.document);
			pack = line.pack;
			continue;
		}
		if (line.smoke_case.role >= CASE_REPLAY)
			continue;
		struct node_record excuse =
		    recorder_excuse(recorder, line.kind == LINE_CASE ? line.smoke_case.node : line.node.node);
		if (line.kind == LINE_NODE) {
			json_object_object_del(unlisted, excuse.node);
			recorder_add_node(recorder, excuse.reason ? excuse : line.node);
			continue;
		}
		json_set_flag(unlisted, excuse.node, true);
		cases += !excuse.reason;
		changed += !excuse.reason && !replay_case(recorder, line.smoke_case, &pack,
		                                          changed < LISTED_CHANGES || is_verbose());
	}
	JSON_EACH_KEY (node, unused, unlisted)
		recorder_add_node(recorder, recorder_excuse(recorder, node));
	say("replayed %zu case%s, of which %zu ended otherwise", cases, plural(cases), changed);
}
