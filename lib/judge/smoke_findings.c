#include "judge/smoke_findings.h"

#include "base/text.h"

static const struct {
	enum severity severity;
	const char *rule;
} findings_by_end[] = {
    [CASE_ACCIDENT] = {SEVERITY_WARNING, "variation-raises"},
    [CASE_UNDECLARED] = {SEVERITY_WARNING, "undeclared-package"},
    [CASE_UNAVOIDABLE] = {SEVERITY_ERROR, "node-broken"},
    [CASE_CRASHED] = {SEVERITY_ERROR, "node-crashes"},
};

json *
smoke_finding_of(const struct case_outcome *outcome, const struct case_record *record)
{
	const char *rule = findings_by_end[outcome->end].rule;

	if (!rule || (outcome->end == CASE_ACCIDENT && record->role != CASE_VARIATION))
		return NULL;
	struct finding finding = {rule,
	                          findings_by_end[outcome->end].severity,
	                          strf("%s %s", record->node, outcome->words),
	                          outcome->place.file,
	                          outcome->place.line,
	                          outcome->traceback,
	                          .package = outcome->culprit,
	                          .document = json_new_object()};
	finding_save(&finding);
	return finding.document;
}

json *
smoke_finding_like(const json *findings, json *document)
{
	struct finding finding = finding_load(document);

	FINDING_EACH (earlier, findings)
		if (findings_share_cause(earlier.document, document) ||
		    same(earlier.package, finding.package) || same(earlier.message, finding.message))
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
