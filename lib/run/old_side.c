#include "run/old_side.h"

#include <ctype.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "run/plan.h"
#include "run/rundir.h"

char *
old_side_folder(void)
{
	return workspace_path("old-side");
}

bool
old_side_is_there(void)
{
	return plan()->since.commit &&
	       same(json_string(json_get(json_load(strf("%s/plan.json", old_side_folder())), "pack"),
	                        "commit"),
	            plan()->since.commit);
}

json *
findings_of_run(const char *folder)
{
	const json *results = json_load(strf("%s/results.json", folder));
	json *findings = json_extend(json_new_array(), json_get(json_get(results, "since"), "old"));

	for (const char *const *key = WORDS("levels", "workflows"); *key; key++) {
		JSON_EACH (entry, json_get(results, *key)) {
			FINDING_EACH (finding, json_get(entry, "findings")) {
				finding.of = json_string(entry, "name");
				finding_save(&finding);
				json_add(findings, json_share(finding.document));
			}
		}
	}
	return findings;
}

/* Without numbers and folders, which move when other code does. */
static char *
gist(const char *text)
{
	struct list words = text_split(text, " ");
	struct buf kept = {0};

	buf_printf(&kept, "%s", "");
	LIST_EACH (word, words)
		for (const char *at = path_base(word); *at; at++)
			if (!isdigit((unsigned char)*at))
				buf_add(&kept, at, 1);
	return kept.data;
}

/* Another case may be the first to show one of smoke's, so its exception counts, and not its message. */
static bool
is_alike(struct finding old, struct finding now)
{
	if (!same(old.rule, now.rule) || !same(text_or(old.file, ""), text_or(now.file, "")) ||
	    now.severity > old.severity)
		return false;
	JSON_EACH (node, now.nodes)
		if (!json_includes(old.nodes, json_as_string(node)))
			return false;
	if (!now.case_id)
		return same(gist(old.message), gist(now.message));
	return same(gist(text_last_lines(text_or(old.traceback, ""), 1)),
	            gist(text_last_lines(text_or(now.traceback, ""), 1)));
}

static void
match(json *old, struct finding *finding, const char *workflow, bool at_same_line)
{
	for (size_t i = 0; i < json_count(old) && !finding->is_old; i++) {
		struct finding candidate = finding_load(json_at(old, i));
		if ((at_same_line && candidate.line != finding->line) ||
		    (workflow && !same(candidate.of, workflow)) || !is_alike(candidate, *finding))
			continue;
		finding->is_old = true;
		finding_save(finding);
		json_object_array_del_idx(old, i, 1);
	}
}

void
findings_match(json *old, json *findings, const char *workflow)
{
	FINDING_EACH (finding, findings)
		match(old, &finding, workflow, true);
	FINDING_EACH (finding, findings)
		match(old, &finding, workflow, false);
}

void
old_side_excuse(json *findings, const char *workflow)
{
	static json *old;

	if (!json_count(findings) || (!old && !old_side_is_there()))
		return;
	old = old ? old : findings_of_run(old_side_folder());
	findings_match(old, findings, workflow);
	FINDING_EACH (finding, findings) {
		if (finding.is_old && !finding.waiver)
			finding.waiver = strf("it was there at %s", plan()->since.revision);
		finding_save(&finding);
	}
}

bool
old_side_failed_alike(const struct verdict *verdict)
{
	if (!old_side_is_there() || verdict_exit_code(verdict) != EXIT_PACK)
		return false;
	struct ending now = verdict->ending,
	              old = ending_load(
	                  json_load(strf("%s/jobs/%s/verdict.json", old_side_folder(), verdict->name)));
	return old.fault == EXIT_PACK && old.reason == now.reason && now.reason != REASON_UNEXPECTED &&
	       same(text_or(old.node_id, ""), text_or(now.node_id, "")) &&
	       same(gist(text_or(old.error, "")), gist(text_or(now.error, "")));
}
