#include "judge/smoke.h"

#include "base/text.h"
#include "judge/smoke_findings.h"

#define OTHER_FAMILIES 3

static const char *const reasons[] = {
    [CASE_RAN] = "inconclusive",      [CASE_UNUSED] = "inconclusive",  [CASE_CACHED] = "inconclusive",
    [CASE_UNFED] = "needs",           [CASE_REFUSED] = "inconclusive", [CASE_ACCIDENT] = "inconclusive",
    [CASE_NEEDS] = "needs",           [CASE_UNDECLARED] = "needs",     [CASE_GUARDED] = "guarded",
    [CASE_OVER_LIMIT] = "over_limit", [CASE_UNAVOIDABLE] = "failed",   [CASE_CRASHED] = "failed",
};

static const char *
kept(const char *text)
{
	return text ? copy_string(text) : NULL;
}

struct smoke_verdict
smoke_verdict_open(void)
{
	return (struct smoke_verdict){
	    .pack.name = "", .findings = json_new_array(), .prompts = json_new_object()};
}

struct node_verdict *
smoke_verdict_on(struct smoke_verdict *verdict, const char *name)
{
	struct node_verdict **node = &verdict->nodes;

	while (*node && !same((*node)->name, name))
		node = &(*node)->next;
	if (!*node) {
		*node = allocate(sizeof(**node));
		(*node)->name = copy_string(name);
	}
	return *node;
}

static void
keep_finding(struct smoke_verdict *verdict, json *finding, const struct case_record *record)
{
	if (finding && smoke_finding_keep(verdict->findings, finding, record))
		json_set(verdict->prompts, record->id, json_share(record->prompt));
}

static void
give_up(struct node_verdict *node, const struct case_outcome *outcome)
{
	node->reason = reasons[outcome->end];
	node->why = text_or(outcome->words, "had no plain case");
	if (outcome->end == CASE_ACCIDENT || outcome->end == CASE_REFUSED)
		node->why = strf("was given made-up inputs, and %s", node->why);
	if (outcome->place.file && outcome->traceback && outcome->end != CASE_UNFED)
		node->why = strf("%s, at %s:%ld", node->why, outcome->place.file, outcome->place.line);
}

/* A hook that fits no family is broken, and so is one that does not fit the family that it is named for. */
static bool
is_final(const struct node_verdict *node, const struct case_outcome *outcome,
         const struct case_record *record)
{
	if (outcome->end == CASE_UNAVOIDABLE && outcome->may_be_wrong_model)
		return record->family_is_named || node->alike >= OTHER_FAMILIES;
	return outcome->end > CASE_NEEDS || (outcome->end == CASE_NEEDS && record->role == CASE_PLAIN);
}

/* Whether the outcome is one to report. */
static bool
take_start(struct node_verdict *node, const struct case_outcome *outcome, const struct case_record *record)
{
	if (record->role == CASE_PLAIN) {
		node->plain = *outcome;
		node->plain_family = kept(record->family);
		node->lacked_family = kept(record->family ? record->lacked_family : NULL);
	} else if (node->plain_family && !same(record->family, node->plain_family)) {
		node->alike += same(outcome->words, node->plain.words);
	}
	if (outcome->end == CASE_RAN || (outcome->end == CASE_UNUSED && !node->unsampled)) {
		node->on_stand_ins = record->family;
		node->ran = outcome->end == CASE_RAN || !record->family;
		node->unsampled = !node->ran;
		node->reason = node->why = NULL;
	} else if (is_final(node, outcome, record)) {
		give_up(node, outcome);
		node->unsampled = false;
		return true;
	}
	return false;
}

static void
take_case(struct smoke_verdict *verdict, struct node_verdict *node, const struct case_record *record)
{
	struct case_outcome outcome = judge_case(record, &verdict->pack);
	bool is_news = false;

	if (record->role == CASE_CONTROL) {
		if (outcome.end == CASE_RAN)
			verdict->excused = kept(record->control_of);
	} else if (record->role == CASE_VARIATION) {
		is_news = outcome.end != CASE_ACCIDENT || !same(verdict->excused, record->id);
		node->went_over |= outcome.end == CASE_OVER_LIMIT || outcome.end == CASE_CRASHED;
		node->cases_left += outcome.end == CASE_OVER_LIMIT;
	} else if (!node->ran) {
		is_news = take_start(node, &outcome, record);
	}
	node->cases += record->role != CASE_CONTROL;
	JSON_EACH (finding, record->role == CASE_CONTROL ? NULL : outcome.findings)
		keep_finding(verdict, finding, record);
	json *finding = is_news ? smoke_finding_of(&outcome, record) : NULL;
	keep_finding(verdict, finding, record);
	json_free(finding);
	json_free(outcome.findings);
}

void
smoke_verdict_take(struct smoke_verdict *verdict, const struct case_line *line)
{
	if (line->kind == LINE_PACK) {
		struct list nodes = json_strings(line->pack.nodes);
		json_share(line->document);
		verdict->pack = line->pack;
		LIST_EACH (name, nodes)
			smoke_verdict_on(verdict, name);
		return;
	}
	struct node_verdict *node =
	    smoke_verdict_on(verdict, line->kind == LINE_CASE ? line->smoke_case.node : line->node.node);
	if (line->kind == LINE_CASE) {
		take_case(verdict, node, &line->smoke_case);
		return;
	}
	node->has_line = true;
	node->cases_left += (size_t)line->node.cases_left;
	node->thumbnail = kept(line->node.thumbnail);
	if (line->node.reason && !node->ran && !node->reason) {
		node->reason = kept(line->node.reason);
		node->why = kept(line->node.why);
	}
}

static void
conclude(struct node_verdict *node)
{
	node->ran |= node->unsampled;
	if (node->ran || node->reason)
		return;
	/* It did not fit one family, which it may not be for. */
	if (node->plain.end == CASE_UNAVOIDABLE)
		node->plain.end = CASE_ACCIDENT;
	give_up(node, &node->plain);
	if (node->lacked_family) {
		node->reason = "needs";
		node->why = strf("needs a %s model, for which ct has no stand-in", node->lacked_family);
	}
}

struct smoke_verdict
judge_smoke(struct case_reader *reader)
{
	struct smoke_verdict verdict = smoke_verdict_open();

	for (struct case_line line = {0}; case_file_next(reader, &line);)
		smoke_verdict_take(&verdict, &line);
	VERDICT_EACH (node, &verdict)
		conclude(node);
	return verdict;
}
