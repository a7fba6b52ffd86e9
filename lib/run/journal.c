#include "run/journal.h"

#include <stdlib.h>

#include "base/text.h"

static const char *const kind_names[] = {
    [FACT_IMPORTING] = "importing",
    [FACT_IMPORTED] = "imported",
    [FACT_PATCHED] = "patched",
    [FACT_PATCHES_UNSEEN] = "patches_unseen",
    [FACT_PACKAGES] = "packages",
    [FACT_LOADED] = "loaded",
    [FACT_BEGIN] = "begin",
    [FACT_ENTER] = "enter",
    [FACT_CALL] = "call",
    [FACT_INPUTS_CHANGED] = "inputs_changed",
    [FACT_CHANGE_CHECK_RAISED] = "change_check_raised",
    [FACT_LEAVE] = "leave",
    [FACT_CAUSES] = "causes",
    [FACT_CALLEE] = "callee",
    [FACT_EVENT] = "event",
    [FACT_LARGE_RESULT] = "large_result",
    [FACT_CUT] = "cut",
    [FACT_TRIED] = "tried",
    [FACT_QUEUED] = "queued",
    [FACT_ESCAPED] = "escaped",
    [FACT_END] = "end",
    [FACT_WORKER_DEAD] = "worker_dead",
    [FACT_EXCEPTION] = "exception",
};

static long
count_or(const json *line, const char *key, long fallback)
{
	return json_is_number(json_get(line, key)) ? json_object_get_int(json_get(line, key)) : fallback;
}

static struct fact
fact_load(json *line)
{
	return (struct fact){
	    .kind = ENUM_NAMED(kind_names, json_string(line, "fact")),
	    .t = json_number(line, "t"),
	    .node = json_string(line, "node"),
	    .pack = json_string(line, "pack"),
	    .file = json_string(line, "file"),
	    .line = count_or(line, "line", 0),
	    .exception_type = json_string(line, "exception_type"),
	    .exception_message = json_string(line, "exception_message"),
	    .traceback = json_string(line, "traceback"),
	    .during = json_string(line, "during"),
	    .target = json_string(line, "target"),
	    .installed = json_get(line, "installed"),
	    .removed = json_get(line, "removed"),
	    .ok = json_flag(line, "ok"),
	    .declared = json_get(line, "declared"),
	    .injected = json_get(line, "injected"),
	    .hidden = json_get(line, "hidden"),
	    .core_names = json_get(line, "core_names"),
	    .modules = json_get(line, "modules"),
	    .replaced = json_get(line, "replaced"),
	    .unfit = json_get(line, "unfit"),
	    .owner = json_string(line, "owner"),
	    .type = json_string(line, "type"),
	    .parent = json_string(line, "parent"),
	    .links = json_get(line, "links"),
	    .only_raises = json_flag(line, "only_raises"),
	    .changed = json_get(line, "changed"),
	    .function = json_string(line, "function"),
	    .result = json_string(line, "result"),
	    .twin = json_string(line, "twin"),
	    .counts.calls = count_or(line, "calls", NOT_COUNTED),
	    .counts.blocked = count_or(line, "blocked", 0),
	    .counts.returned = count_or(line, "returned", NOT_COUNTED),
	    .counts.declared = count_or(line, "declared", 0),
	    .counts.container = json_string(line, "container"),
	    .counts.results = json_get(line, "results"),
	    .causes = json_get(line, "causes"),
	    .files = json_get(line, "files"),
	    .data = json_get(line, "data"),
	    .bytes = json_number(line, "bytes"),
	    .what = json_string(line, "what"),
	    .prompt_id = json_string(line, "prompt_id"),
	    .types = json_get(line, "types"),
	    .facts = json_number(line, "facts"),
	    .vram_peak_bytes = json_number(line, "vram_peak_bytes"),
	    .gpu_failed = json_flag(line, "gpu_failed"),
	    .where = json_string(line, "where"),
	    .document = line,
	};
}

struct journal
journal_load(json *lines)
{
	struct journal journal = {allocate((json_count(lines) + 1) * sizeof(struct fact)), 0, lines};

	JSON_EACH (line, lines)
		journal.facts[journal.count++] = fact_load(line);
	return journal;
}

void
journal_free(struct journal *journal)
{
	free(journal->facts);
	json_free(journal->lines);
	*journal = (struct journal){0};
}

bool
journal_has(struct journal journal, enum fact_kind kind)
{
	return journal_first(journal, kind).kind != FACT_NONE;
}

struct fact
journal_first(struct journal journal, enum fact_kind kind)
{
	JOURNAL_EACH (fact, journal)
		if (fact->kind == kind)
			return *fact;
	return (struct fact){0};
}

struct node_result
node_result_load(const json *result)
{
	return (struct node_result){
	    .declared = json_string(result, "declared"),
	    .kind = json_string(result, "kind"),
	    .shape = json_get(result, "shape"),
	    .keys = json_get(result, "keys"),
	    .whole_numbers = json_flag(result, "whole_numbers"),
	};
}
