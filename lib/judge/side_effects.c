#include "judge/side_effects.h"

#include "base/text.h"
#include "judge/calls.h"
#include "run/finding.h"
#include "run/logged.h"

/* One finding for each node, however many functions it replaced. */
static void
judge_changes(const struct verdict_draft *draft, const char *id, json *findings)
{
	struct place place = {0};
	struct list acts = {0};

	JOURNAL_EACH (fact, draft->evidence->witness) {
		if (fact->kind != FACT_LEFT || !same(fact->node, id) || !fact->what)
			continue;
		list_add(&acts, fact->what);
		if (!place.file)
			place = (struct place){fact->file, fact->line};
	}
	if (!acts.count)
		return;
	if (!place.file)
		place = place_of_call(draft->evidence, id);
	finding_locate(finding_add(findings, SEVERITY_WARNING, "server-changed",
	                           "%s %s, which stays so for every later node and workflow",
	                           text_or(verdict_draft_type(draft, id), "a node"), list_abridge(&acts)),
	               place.file, place.line);
}

void
judge_side_effects(const struct verdict_draft *draft, json *findings)
{
	if (journal_has(draft->evidence->witness, FACT_LEFT))
		STATE_EACH (node, draft->states)
			judge_changes(draft, node->id, findings);
	logged_exceptions_judge(
	    draft->evidence->witness,
	    (struct circumstances){draft->evidence->pack, .has_gpu = draft->evidence->has_gpu},
	    SEVERITY_ERROR, findings);
}
