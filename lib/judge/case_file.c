#include "judge/case_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "graph/links.h"

static const char *const kind_names[] = {[LINE_PACK] = "pack", [LINE_CASE] = "case", [LINE_NODE] = "node"};
static const char *const role_names[] = {
    [CASE_PLAIN] = "plain",
    [CASE_FALLBACK] = "fallback",
    [CASE_VARIATION] = "variation",
    [CASE_CONTROL] = "control",
};

static struct case_record
load_case(const json *line)
{
	return (struct case_record){
	    .id = json_string(line, "id"),
	    .node = json_string(line, "node"),
	    .node_id = json_string(line, "node_id"),
	    .role = ENUM_NAMED(role_names, json_string(line, "role")),
	    .control_of = json_string(line, "control_of"),
	    .variation = json_string(line, "variation"),
	    .varied = json_string(line, "varied"),
	    .prompt = json_get(line, "prompt"),
	    .without_pnginfo = json_flag(line, "without_pnginfo"),
	    .on_empty_cache = json_flag(line, "on_empty_cache"),
	    .family = json_string(line, "family"),
	    .family_is_named = json_flag(line, "family_is_named"),
	    .lacked_family = json_string(line, "lacked_family"),
	    .names_stand_in = json_flag(line, "names_stand_in"),
	    .has_guess = json_flag(line, "has_guess"),
	    .optional_inputs = json_get(line, "optional_inputs"),
	    .reply = json_get(line, "reply"),
	    .facts = journal_load(json_share(json_get(line, "facts"))),
	    .outputs = json_get(line, "outputs"),
	    .crash = json_string(line, "crash"),
	    .limit = json_string(line, "limit"),
	    .stack = json_string(line, "stack"),
	    .seconds = json_number(line, "seconds"),
	};
}

static void
save_case(json *line, const struct case_record *record)
{
	json_set_string(line, "id", record->id);
	json_set_string(line, "node", record->node);
	json_set_string(line, "node_id", record->node_id);
	json_set_string(line, "role", role_names[record->role]);
	json_set_string(line, "control_of", record->control_of);
	json_set_string(line, "variation", record->variation);
	json_set_string(line, "varied", record->varied);
	json_set(line, "prompt", json_share(record->prompt));
	json_set_flag(line, "without_pnginfo", record->without_pnginfo);
	json_set_flag(line, "on_empty_cache", record->on_empty_cache);
	json_set_string(line, "family", record->family);
	json_set_flag(line, "family_is_named", record->family_is_named);
	json_set_string(line, "lacked_family", record->lacked_family);
	json_set_flag(line, "names_stand_in", record->names_stand_in);
	json_set_flag(line, "has_guess", record->has_guess);
	json_set(line, "optional_inputs", json_share(record->optional_inputs));
	json_set(line, "reply", json_share(record->reply));
	json_set(line, "facts", json_share(record->facts.lines));
	json_set(line, "outputs", json_share(record->outputs));
	json_set_string(line, "crash", record->crash);
	json_set_string(line, "limit", record->limit);
	json_set_string(line, "stack", record->stack);
	json_set_number(line, "seconds", record->seconds);
}

/* False if it lacks what its readers count on. */
static bool
load_line(json *document, struct case_line *line)
{
	*line =
	    (struct case_line){ENUM_NAMED(kind_names, json_string(document, "record")), .document = document};
	if (line->kind == LINE_PACK) {
		line->pack =
		    (struct pack_record){json_string(document, "name"),  json_string(document, "guard"),
		                         json_get(document, "nodes"),    json_get(document, "modules"),
		                         json_flag(document, "has_gpu"), json_string(document, "unchecked")};
		return line->pack.name;
	}
	if (line->kind == LINE_NODE) {
		int left = json_object_get_int(json_get(document, "cases_left"));
		line->node = (struct node_record){
		    json_string(document, "node"), json_string(document, "reason"),
		    json_string(document, "why"), (size_t)left, json_string(document, "thumbnail")};
		return line->node.node && left >= 0 && !line->node.reason == !line->node.why;
	}
	line->smoke_case = load_case(document);
	const struct case_record *record = &line->smoke_case;
	return line->kind && record->id && record->role && record->node_id &&
	       same(record->node, prompt_type(record->prompt, record->node_id));
}

bool
case_file_next(struct case_reader *reader, struct case_line *line)
{
	size_t length = 0;
	const char *start = NULL;

	journal_free(&line->smoke_case.facts);
	json_free(line->document);
	*line = (struct case_line){0};
	if (!reader->offset && starts_with(reader->text.data, BYTE_ORDER_MARK))
		reader->offset = strlen(BYTE_ORDER_MARK);
	while (reader->offset < reader->text.length && (!start || strspn(start, " \t\r") >= length)) {
		start = reader->text.data + reader->offset;
		const char *end = memchr(start, '\n', reader->text.length - reader->offset);
		length = end ? (size_t)(end - start) : reader->text.length - reader->offset;
		reader->offset += length + 1;
		reader->line_number++;
	}
	if (!start || strspn(start, " \t\r") >= length)
		return false;
	if (load_line(json_parse(start, length, NULL), line))
		return true;
	reader->error =
	    strf("line %zu is %s", reader->line_number,
	         line->document ? "no record of " CASE_FILE : "not one whole JSON object in UTF-8");
	return false;
}

char *
case_line_text(const struct case_line *line)
{
	json *document = json_new_object();

	json_set_string(document, "record", kind_names[line->kind]);
	if (line->kind == LINE_PACK) {
		json_set_string(document, "name", line->pack.name);
		json_set_string(document, "guard", line->pack.guard);
		json_set(document, "nodes", json_share(line->pack.nodes));
		json_set(document, "modules", json_share(line->pack.modules));
		json_set_flag(document, "has_gpu", line->pack.has_gpu);
		json_set_string(document, "unchecked", line->pack.unchecked);
	} else if (line->kind == LINE_NODE) {
		json_set_string(document, "node", line->node.node);
		json_set_string(document, "reason", line->node.reason);
		json_set_string(document, "why", line->node.why);
		json_set_number(document, "cases_left", (double)line->node.cases_left);
		json_set_string(document, "thumbnail", line->node.thumbnail);
	} else {
		save_case(document, &line->smoke_case);
	}
	char *text = json_text(document);
	json_free(document);
	return text;
}

char *
case_id(const struct case_record *record)
{
	char *prompt = json_text(record->prompt);
	char *all = strf("%s %s %s %d %s", record->node_id, role_names[record->role],
	                 record->control_of ? record->control_of : "", record->without_pnginfo, prompt);
	char *id = text_digest(all, strlen(all));

	free(prompt);
	free(all);
	return id;
}
