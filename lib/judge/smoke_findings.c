#include "judge/smoke_findings.h"

#include "base/text.h"
#include "run/finding.h"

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
	json *found = json_new_array();
	json *finding = json_share(finding_add(found, findings_by_end[outcome->end].severity, rule, "%s %s",
	                                       record->node, outcome->words));
	finding_locate(finding, outcome->place.file, outcome->place.line);
	json_set_string(finding, "traceback", outcome->traceback);
	json_set_string(finding, "package", outcome->culprit);
	json_free(found);
	return finding;
}

json *
smoke_finding_like(const json *findings, json *finding)
{
	JSON_EACH (earlier, findings)
		if (findings_share_cause(earlier, finding) ||
		    same(json_string(earlier, "package"), json_string(finding, "package")) ||
		    same(finding_load(earlier).message, finding_load(finding).message))
			return earlier;
	return NULL;
}

bool
smoke_finding_keep(json *findings, json *finding, const struct case_record *record)
{
	json *nodes = json_get(smoke_finding_like(findings, finding), "nodes");
	const char *words = record->variation ? record->variation : "with plain inputs";

	if (nodes) {
		if (!json_includes(nodes, record->node))
			json_add_string(nodes, record->node);
		return false;
	}
	json_add_string(json_set(finding, "nodes", json_new_array()), record->node);
	json_set_string(finding, "case", record->id);
	json_set_string(finding, "variation",
	                record->family ? strf("%s, on a stand-in for %s", words, record->family) : words);
	json_add(findings, json_share(finding));
	return true;
}

void
smoke_finding_complete(json *document, const char *workflow)
{
	struct finding finding = finding_load(document);
	struct list nodes = json_strings(finding.nodes), others = {nodes.items + 1, nodes.count - 1};

	finding.message = strf("%s, %s%s%s Workflow: %s", json_string(document, "variation"), finding.message,
	                       ends_with(finding.message, ".") ? "" : ".",
	                       others.count ? strf(" Also in %s.", list_abridge(&others)) : "", workflow);
	finding_save(&finding);
	json_set_string(document, "workflow", workflow);
}
