#include "judge/smoke_findings.h"

#include "base/text.h"
#include "judge/card_faults.h"

struct kind {
	enum severity severity;
	const char *rule;
};

static const struct kind findings_by_end[] = {
    [CASE_HOOKS_IDLE] = {SEVERITY_WARNING, "hook-not-called"},
    [CASE_UNDECLARED] = {SEVERITY_WARNING, "undeclared-package"},
    [CASE_DEFECT] = {SEVERITY_ERROR, "node-broken"},
    [CASE_CRASHED] = {SEVERITY_ERROR, "node-crashes"},
};

static struct kind
kind_of(const struct case_outcome *outcome, const struct case_record *record)
{
	if (card_fault_rule(outcome->topic) && (outcome->end == CASE_DEFECT || outcome->end == CASE_ACCIDENT))
		return (struct kind){outcome->end == CASE_DEFECT ? SEVERITY_ERROR : SEVERITY_WARNING,
		                     card_fault_rule(outcome->topic)};
	if (outcome->end != CASE_ACCIDENT)
		return findings_by_end[outcome->end];
	if (outcome->stage == STAGE_RESULT || outcome->is_not_finite)
		return (struct kind){SEVERITY_WARNING, "malformed-output"};
	return record->role == CASE_VARIATION ? (struct kind){SEVERITY_WARNING, "variation-raises"}
	                                      : (struct kind){SEVERITY_WARNING, "node-raises"};
}

static json *
finding_of(struct kind kind, const struct case_outcome *outcome, const char *node)
{
	struct finding finding = {kind.rule,
	                          kind.severity,
	                          strf("%s %s", node, outcome->words),
	                          outcome->place.file,
	                          outcome->place.line,
	                          outcome->traceback,
	                          .package = outcome->culprit,
	                          .document = json_new_object()};

	finding_save(&finding);
	return finding.document;
}

json *
smoke_finding_of(const struct case_outcome *outcome, const struct case_record *record)
{
	struct kind kind = kind_of(outcome, record);
	bool awaits_fallbacks = outcome->end == CASE_ACCIDENT && record->role != CASE_VARIATION;

	return !kind.rule || awaits_fallbacks || outcome->end == CASE_HOOKS_IDLE
	           ? NULL
	           : finding_of(kind, outcome, record->node);
}

json *
smoke_finding_of_start(const struct case_outcome *outcome, const struct case_record *record, enum blame blame)
{
	return finding_of(blame == BLAME_ERROR ? findings_by_end[CASE_DEFECT] : kind_of(outcome, record),
	                  outcome, record->node);
}

json *
smoke_finding_of_thread(const char *node, struct place place, const char *victim)
{
	const char *words =
	    strf("left a thread running, and %s then failed, as it does not on a new server", victim);

	return finding_of((struct kind){SEVERITY_WARNING, "server-changed"},
	                  &(struct case_outcome){.words = words, .place = place}, node);
}

json *
smoke_finding_of_breach(struct breach breach, const struct case_record *record, struct place place)
{
	return finding_of((struct kind){SEVERITY_WARNING, breach.rule},
	                  &(struct case_outcome){.words = breach.words, .place = place}, record->node);
}

/* A variation may only repeat what the plain case raised. */
static bool
repeats_exception(struct finding finding, struct finding earlier)
{
	return same(finding.rule, "variation-raises") && earlier.traceback &&
	       same(finding.file, earlier.file) && finding.line == earlier.line;
}

json *
smoke_finding_like(const json *findings, json *document)
{
	struct finding finding = finding_load(document);

	FINDING_EACH (earlier, findings)
		if (findings_share_cause(earlier.document, document) || repeats_exception(finding, earlier) ||
		    same(earlier.package, finding.package) ||
		    (same(earlier.message, finding.message) && earlier.severity == finding.severity))
			return earlier.document;
	return NULL;
}

bool
smoke_finding_keep(json *findings, json *document, const struct case_record *record)
{
	json *earlier = smoke_finding_like(findings, document);
	struct finding finding = finding_load(earlier ? earlier : document);
	const char *words = text_or(record->variation, "with plain inputs");

	if (!earlier) {
		finding.nodes = json_new_array();
		finding.case_id = record->id;
		finding.variation =
		    record->family ? strf("%s, on a stand-in for %s", words, record->family) : words;
		finding_save(&finding);
		json_add(findings, json_share(document));
	}
	if (!json_includes(finding.nodes, record->node))
		json_add_string(finding.nodes, record->node);
	return !earlier;
}

void
smoke_finding_complete(struct finding finding, const char *workflow)
{
	struct list nodes = json_strings(finding.nodes), others = {nodes.items + 1, nodes.count - 1};

	finding.message = strf("%s, %s%s%s Workflow: %s", finding.variation, finding.message,
	                       ends_with(finding.message, ".") ? "" : ".",
	                       others.count ? strf(" Also in %s.", list_abridge(&others)) : "", workflow);
	finding.workflow = workflow;
	finding_save(&finding);
}
