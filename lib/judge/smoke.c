#include "judge/smoke.h"

#include "base/text.h"
#include "judge/case.h"
#include "judge/own_weights.h"
#include "judge/smoke_findings.h"

static const char *const reasons[] = {
    [CASE_RAN] = "inconclusive",      [CASE_UNUSED] = "inconclusive",   [CASE_HOOKS_IDLE] = "inconclusive",
    [CASE_CACHED] = "inconclusive",   [CASE_UNFED] = "needs",           [CASE_REFUSED] = "inconclusive",
    [CASE_ACCIDENT] = "inconclusive", [CASE_NEEDS] = "needs",           [CASE_UNDECLARED] = "needs",
    [CASE_GUARDED] = "guarded",       [CASE_OVER_LIMIT] = "over_limit", [CASE_UNFIT] = "needs",
    [CASE_DEFECT] = "failed",         [CASE_CRASHED] = "failed",
};

static const char *
kept(const char *text)
{
	return text ? copy_string(text) : NULL;
}

struct smoke_verdict
smoke_verdict_open(void)
{
	return (struct smoke_verdict){.pack.name = "",
	                              .findings = json_new_array(),
	                              .prompts = json_new_object(),
	                              .outlines.taken = json_new_object()};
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

void
smoke_verdict_keep(struct smoke_verdict *verdict, json *finding, const struct case_record *record)
{
	if (finding && smoke_finding_keep(verdict->findings, finding, record))
		json_set(verdict->prompts, record->id, json_share(record->prompt));
	json_free(finding);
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
	if (outcome->remedy)
		node->why = strf("%s. %s", node->why, outcome->remedy);
}

/* Once a case has run, or none is left. */
static void
settle_start(struct smoke_verdict *verdict, struct node_verdict *node)
{
	struct failed_start start = node->start;
	enum blame blame = failed_start_blame(&start);

	node->start = (struct failed_start){0};
	if (blame == BLAME_ERROR && same(node->reason, "over_limit"))
		start.outcome.words = strf("%s; with other inputs it %s", start.outcome.words, node->why);
	if (blame != BLAME_NONE)
		smoke_verdict_keep(verdict, smoke_finding_of_start(&start.outcome, &start.record, blame),
		                   &start.record);
	if (node->ran || node->unsampled || same(node->reason, "failed"))
		return;
	if (blame == BLAME_ERROR)
		start.outcome.end = CASE_DEFECT;
	if (blame != BLAME_NONE || (start.outcome.end != CASE_RAN && !node->reason))
		give_up(node, &start.outcome);
	if (blame == BLAME_NONE && start.outcome.topic == TOPIC_NETWORK &&
	    same(node->reason, "inconclusive")) {
		node->reason = "needs";
		node->why = strf("needs a model of another family: on %s it %s",
		                 text_or(start.record.family, "this one"), start.outcome.words);
	}
}

static json *
list_own_weights(const struct case_record *record)
{
	json *files = json_new_array();

	JOURNAL_EACH (fact, record->facts) {
		if (!own_weights_is_last(record->facts, fact))
			continue;
		json *file = json_add(files, json_new_with("name", fact->name));
		json_set_string(file, "source", fact->source);
		json_set_string(file, "how", own_weights_source(fact));
		json_set_flag(file, "without_hub", fact->without_hub);
	}
	return files;
}

/* Whether the outcome is one to report. */
static bool
take_start(struct node_verdict *node, const struct case_outcome *outcome, const struct case_record *record)
{
	if (record->role == CASE_PLAIN)
		node->plain = *outcome;
	failed_start_take(&node->start, outcome, record);
	if (outcome->end == CASE_RAN || (outcome->end == CASE_UNUSED && !node->unsampled)) {
		node->stand_ins = list_own_weights(record);
		node->on_stand_ins = record->family || json_count(node->stand_ins);
		node->ran = outcome->end == CASE_RAN || !record->is_sampled;
		node->unsampled = !node->ran;
		node->seconds = outcome->seconds;
		node->reason = node->why = NULL;
	} else if (outcome->end == CASE_NEEDS && journal_has(record->facts, FACT_WEIGHTS)) {
		/* Another file or other inputs may do. This says more than a refusal of the plain ones. */
		if (node->plain.end != CASE_NEEDS)
			node->plain = *outcome;
	} else if (outcome->end > CASE_NEEDS || (outcome->end == CASE_NEEDS && record->role == CASE_PLAIN)) {
		/* A fallback's limit says less than what the plain case raised. */
		bool is_refused = outcome->end == CASE_OVER_LIMIT && node->plain.end == CASE_REFUSED;
		give_up(node, is_refused ? &node->plain : outcome);
		node->unsampled = false;
		return true;
	}
	return false;
}

/* A thread that stays is common, and is named only once another node has failed beside it. */
static void
take_threads(struct smoke_verdict *verdict, struct node_verdict *node, const struct case_outcome *outcome,
             const struct case_record *record)
{
	if (same(journal_first(record->facts, FACT_LEFT_THREAD).node, record->node_id))
		node->left_thread = case_record_keep(record);
	if (record->role != CASE_CONTROL && (outcome->end == CASE_RAN || !node->place.file))
		node->place = outcome->place;
	JSON_EACH (name, record->failed_after) {
		const struct node_verdict *other =
		    smoke_verdict_on(verdict, json_as_string(name) ? json_as_string(name) : record->node);
		if (other->left_thread.node)
			smoke_verdict_keep(verdict,
			                   smoke_finding_of_thread(other->name, other->place, record->node),
			                   &other->left_thread);
	}
}

static void
keep_breach(struct smoke_verdict *verdict, struct breach breach, struct case_record record)
{
	if (!breach.rule)
		return;
	record.prompt = breach.prompt;
	smoke_verdict_keep(
	    verdict, smoke_finding_of_breach(breach, &record, smoke_verdict_on(verdict, record.node)->place),
	    &record);
}

/* Our text may mean nothing to the node, and our latent may not suit what it prepared for another. */
static bool
is_excused(const struct smoke_verdict *verdict, const struct case_record *record)
{
	return same(verdict->excused, record->id) || record->varies_text ||
	       (record->law == LAW_MODEL && !json_count(record->samplings));
}

static void
take_case(struct smoke_verdict *verdict, struct node_verdict *node, const struct case_record *record)
{
	struct case_outcome outcome = judge_case(record, &verdict->pack);
	bool is_news = false;

	/* The control has shown that the stand-in fails by itself. */
	if (verdict->unfit && outcome.stage == STAGE_SAMPLING && outcome.end == CASE_ACCIDENT)
		outcome =
		    (struct case_outcome){CASE_UNFIT, .words = verdict->unfit, .findings = outcome.findings};
	if (outcome.end == CASE_UNFIT && !verdict->unfit)
		verdict->unfit = outcome.words;
	if (record->role != CASE_CONTROL && outlines_take_case(&verdict->outlines, &outcome, record))
		outcome.end = CASE_REFUSED;
	if (record->role == CASE_CONTROL) {
		if (outcome.end == CASE_RAN)
			verdict->excused = kept(record->control_of);
	} else if (record->role == CASE_VARIATION) {
		is_news = outcome.end != CASE_ACCIDENT || !is_excused(verdict, record);
		node->went_over |= outcome.end == CASE_OVER_LIMIT || outcome.end == CASE_CRASHED;
		node->cases_left += outcome.end == CASE_OVER_LIMIT;
	} else if (!node->ran) {
		is_news = take_start(node, &outcome, record);
		if (node->ran)
			settle_start(verdict, node);
	}
	node->cases += record->role != CASE_CONTROL;
	JSON_EACH (finding, record->role == CASE_CONTROL ? NULL : outcome.findings)
		smoke_verdict_keep(verdict, json_share(finding), record);
	smoke_verdict_keep(verdict, is_news ? smoke_finding_of(&outcome, record) : NULL, record);
	take_threads(verdict, node, &outcome, record);
	if (outcome.end == CASE_RAN) {
		keep_breach(verdict, law_breach(verdict->sound_cases, record), *record);
		sound_cases_add(&verdict->sound_cases, record);
	}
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
	if (line->smoke_case.role >= CASE_REPLAY)
		return;
	struct node_verdict *node =
	    smoke_verdict_on(verdict, line->kind == LINE_CASE ? line->smoke_case.node : line->node.node);
	if (line->kind == LINE_CASE) {
		take_case(verdict, node, &line->smoke_case);
		return;
	}
	node->has_line = true;
	node->start.lacks_controls = same(line->node.reason, "budget");
	node->cases_left += (size_t)line->node.cases_left;
	node->thumbnail = kept(line->node.thumbnail);
	const struct case_record *idle =
	    node->cases_left ? NULL : law_idle_patch(verdict->sound_cases, node->name);
	if (idle)
		keep_breach(verdict,
		            (struct breach){"patch-does-nothing",
		                            "gave a model that samples exactly as the one that went in, as "
		                            "it does at each setting that was tried",
		                            idle->prompt},
		            *idle);
	if (line->node.reason && !node->ran && !node->reason) {
		node->reason = kept(line->node.reason);
		node->why = kept(line->node.why);
	}
}

static void
settle_outlines(struct smoke_verdict *verdict)
{
	for (struct refused_outline *refused = verdict->outlines.refused; refused; refused = refused->next) {
		struct node_verdict *node = smoke_verdict_on(verdict, refused->record.node);
		struct case_outcome outcome = refused->outcome;
		enum blame blame = outlines_blame(&verdict->outlines, refused);
		outcome.words = strf("failed on the outline of %s: it %s", outcome.outline, outcome.words);
		outcome.end = blame == BLAME_ERROR ? CASE_DEFECT : CASE_ACCIDENT;
		if (blame != BLAME_NONE)
			smoke_verdict_keep(verdict, smoke_finding_of_start(&outcome, &refused->record, blame),
			                   &refused->record);
		if (blame == BLAME_ERROR && !node->ran)
			give_up(node, &outcome);
	}
}

struct smoke_verdict
judge_smoke(struct case_reader *reader)
{
	struct smoke_verdict verdict = smoke_verdict_open();

	for (struct case_line line = {0}; case_file_next(reader, &line);)
		smoke_verdict_take(&verdict, &line);
	settle_outlines(&verdict);
	VERDICT_EACH (node, &verdict) {
		settle_start(&verdict, node);
		node->ran |= node->unsampled;
		if (!node->ran && !node->reason)
			give_up(node, &node->plain);
	}
	return verdict;
}
