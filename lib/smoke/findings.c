#include "smoke/findings.h"

#include "base/file.h"
#include "base/text.h"
#include "graph/links.h"
#include "judge/calls.h"
#include "run/finding.h"
#include "run/rundir.h"
#include "supply/family.h"

json *
smoke_finding_of(const struct trial_outcome *outcome, const char *node, bool is_variation)
{
	json *found = json_new_array(), *finding;

	if (outcome->end == TRIAL_UNAVOIDABLE)
		finding = finding_add(found, SEVERITY_ERROR, "node-broken", "%s %s", node, outcome->words);
	else if (outcome->end == TRIAL_CRASHED)
		finding = finding_add(found, SEVERITY_ERROR, "node-crashes", "%s %s", node, outcome->words);
	else if (outcome->end == TRIAL_UNDECLARED)
		finding =
		    finding_add(found, SEVERITY_WARNING, "undeclared-package", "%s %s", node, outcome->words);
	else if (outcome->end == TRIAL_ACCIDENT && is_variation)
		finding =
		    finding_add(found, SEVERITY_WARNING, "variation-raises", "%s %s", node, outcome->words);
	else
		finding = NULL;
	if (finding) {
		finding_locate(finding, outcome->place.file, outcome->place.line);
		json_set_string(finding, "traceback", outcome->traceback);
		json_set_string(finding, "package", outcome->culprit);
		json_share(finding);
	}
	json_free(found);
	return finding;
}

json *
smoke_finding_like(const json *findings, json *finding)
{
	JSON_EACH (earlier, findings)
		if (findings_share_cause(earlier, finding) ||
		    same(json_string(earlier, "package"), json_string(finding, "package")) ||
		    same(json_string(earlier, "message"), json_string(finding, "message")))
			return earlier;
	return NULL;
}

static const char *
circumstances(const struct sketch *sketch)
{
	const char *family = json_string(json_get(families(), sketch->recipe.family), "title");
	const char *words = sketch->recipe.words ? sketch->recipe.words : "with plain inputs";

	return sketch->has_models ? strf("%s, on a stand-in for %s", words, family) : words;
}

bool
smoke_finding_merge(json *findings, json *finding)
{
	json *earlier = smoke_finding_like(findings, finding);

	if (!earlier)
		json_add(findings, json_share(finding));
	JSON_EACH (node, earlier ? json_get(finding, "nodes") : NULL)
		if (!json_includes(json_get(earlier, "nodes"), json_as_string(node)))
			json_add(json_get(earlier, "nodes"), json_share(node));
	return !earlier;
}

void
smoke_finding_keep(json *findings, json *finding, const struct sketch *sketch, const char *stem)
{
	const char *path = NULL;

	json_add_string(json_set(finding, "nodes", json_new_array()),
	                prompt_type(sketch->prompt, sketch->id));
	if (!smoke_finding_merge(findings, finding))
		return;
	for (int number = 1; !path || file_exists(run_path("%s", path)); number++)
		path = strf("nodes/%s-%d.json", stem, number);
	json_save(run_path("%s", path), sketch->prompt);
	json_set_string(finding, "workflow", path);
	json_set_string(finding, "variation", circumstances(sketch));
}

void
smoke_findings_close(json *findings)
{
	JSON_EACH (finding, findings) {
		struct list nodes = json_strings(json_get(finding, "nodes"));
		struct list others = {nodes.items + 1, nodes.count - 1};
		json_set_string(finding, "message",
		                strf("%s, %s%s%s%s%s Workflow: %s", json_string(finding, "variation"),
		                     json_string(finding, "message"),
		                     ends_with(json_string(finding, "message"), ".") ? "" : ".",
		                     others.count ? " Also in " : "",
		                     others.count ? list_abridge(&others) : "", others.count ? "." : "",
		                     json_string(finding, "workflow")));
	}
}
