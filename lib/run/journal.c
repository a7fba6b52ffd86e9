#include "run/journal.h"

#include <stdlib.h>

#include "base/record.h"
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
    [FACT_INPUTS] = "inputs",
    [FACT_OUTPUTS] = "outputs",
    [FACT_REACHED] = "reached",
    [FACT_MISSED] = "missed",
    [FACT_CHANGE_CHECKED] = "change_checked",
    [FACT_LEAVE] = "leave",
    [FACT_CAUSES] = "causes",
    [FACT_RAISED] = "raised",
    [FACT_RAISED_WHILE_CUT] = "raised_while_cut",
    [FACT_LACKED] = "lacked",
    [FACT_WEIGHTS] = "weights",
    [FACT_DEBUGGING] = "debugging",
    [FACT_DEBUGGER_QUIT] = "debugger_quit",
    [FACT_WORTH_REPEATING] = "worth_repeating",
    [FACT_HOOKED] = "hooked",
    [FACT_HOOK_CALLED] = "hook_called",
    [FACT_LEFT] = "left",
    [FACT_LEFT_THREAD] = "left_thread",
    [FACT_EVENT] = "event",
    [FACT_LARGE_RESULT] = "large_result",
    [FACT_CUT] = "cut",
    [FACT_TRIED] = "tried",
    [FACT_QUEUED] = "queued",
    [FACT_ESCAPED] = "escaped",
    [FACT_CARD_REFUSED] = "card_refused",
    [FACT_CARD] = "card",
    [FACT_END] = "end",
    [FACT_WORKER_DEAD] = "worker_dead",
    [FACT_EXCEPTION] = "exception",
};

/* clang-format off */
static const struct record_key fact_keys[] = {
	KEY(fact, t), KEY(fact, node), KEY(fact, pack), KEY(fact, file), KEY(fact, line),
	KEY(fact, exception_type), KEY(fact, exception_message), KEY(fact, traceback), KEY(fact, where),
	/* The boot. */
	KEY(fact, during), KEY(fact, target), KEY(fact, installed), KEY(fact, removed),
	KEY(fact, ok), KEY(fact, declared), KEY(fact, injected), KEY(fact, hidden), KEY(fact, core_names),
	KEY(fact, modules), KEY(fact, replaced), KEY(fact, unfit),
	/* A node. */
	KEY(fact, owner), KEY(fact, type), KEY(fact, parent), KEY(fact, links),
	KEY(fact, only_raises), KEY(fact, changed), KEY(fact, function), KEY(fact, result), KEY(fact, twin),
	KEY(fact, counts.calls), KEY(fact, counts.blocked), KEY(fact, counts.returned),
	KEY(fact, counts.declared), KEY(fact, counts.container), KEY(fact, counts.results),
	KEY(fact, causes), KEY(fact, chain), KEY(fact, has_pictures_on_card),
	KEY(fact, name), KEY(fact, source), KEY(fact, stage), KEY(fact, why), KEY(fact, misfit),
	KEY(fact, is_exact), KEY(fact, is_program), KEY(fact, without_hub),
	/* A prompt. */
	KEY(fact, data), KEY(fact, bytes), KEY(fact, what), KEY(fact, prompt_id), KEY(fact, types),
	KEY(fact, uses), KEY(fact, facts), KEY(fact, vram_peak_bytes), KEY(fact, gpu_failed),
	KEY(fact, peak_bytes), KEY(fact, kept_bytes), {0},
};
/* clang-format on */

struct journal
journal_load(json *lines)
{
	struct journal journal = {allocate((json_count(lines) + 1) * sizeof(struct fact)), 0, lines};

	JSON_EACH (line, lines) {
		struct fact *fact = &journal.facts[journal.count++];
		fact->kind = ENUM_NAMED(kind_names, json_string(line, "fact"));
		fact->counts.calls = fact->counts.returned = NOT_COUNTED;
		fact->document = line;
		record_load(line, fact_keys, fact);
	}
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
	    .dtype = json_string(result, "dtype"),
	    .not_finite = json_flag(result, "not_finite"),
	    .none_finite = json_flag(result, "none_finite"),
	    .is_on_card = json_flag(result, "is_on_card"),
	    .whole_numbers = json_flag(result, "whole_numbers"),
	};
}
