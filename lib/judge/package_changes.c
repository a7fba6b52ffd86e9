#include "judge/package_changes.h"

#include "base/text.h"
#include "run/finding.h"

static bool
is_torch(const char *package)
{
	return same(package, "torch") || same(package, "torchvision") || same(package, "torchaudio");
}

/* "requirements.txt:3 (xformers, which needs torch==2.8.0)" */
static const char *
culprit(const json *change, const char *pack)
{
	struct buf text = {0};

	if (!same(json_string(change, "pack"), pack))
		buf_printf(&text, "the dependency %s's ", json_string(change, "pack"));
	buf_printf(&text, "%s", json_string(change, "file"));
	if (!json_get(change, "line"))
		return text.data;
	buf_printf(&text, ":%.0f (%s", json_number(change, "line"), json_string(change, "text"));
	if (json_string(change, "needs"))
		buf_printf(&text, ", which needs %s", json_string(change, "needs"));
	buf_printf(&text, ")");
	return text.data;
}

static const char *
deed(const char *package, const json *change)
{
	const char *from = json_string(change, "from"), *to = json_string(change, "to");

	if (!to)
		return strf("removed %s %s", package, from);
	return strf("replaced %s %s with %s", package, from,
	            same(from, to) ? "another build of that version" : to);
}

/* The package that fell short if it changed, else the nearest changed one through which it is required. */
static const char *
package_to_blame(const json *unmet, const json *changes)
{
	const json *through = json_get(unmet, "through");
	const char *suspect = json_string(unmet, "package");

	for (size_t left = json_count(through); left && !json_has(changes, suspect);)
		suspect = json_as_string(json_at(through, --left));
	return suspect;
}

static struct list
broken_by(const char *package, const json *account)
{
	struct list broken = {0};

	JSON_EACH (unmet, json_get(account, "unmet")) {
		const json *through = json_get(unmet, "through");
		const char *owner = json_as_string(json_at(through, json_count(through) - 1));
		const char *need = strf("%s needs %s", owner ? strf("ComfyUI's %s", owner) : "ComfyUI",
		                        json_string(unmet, "requirement"));
		if (same(package_to_blame(unmet, json_get(account, "changes")), package) &&
		    !list_has(&broken, need))
			list_add(&broken, need);
	}
	return broken;
}

static void
judge_change(const json *account, const char *package, const char *pack, json *findings)
{
	const json *change = json_get(json_get(account, "changes"), package);
	const char *what = strf("%s %s", culprit(change, pack), deed(package, change));
	struct list broken = broken_by(package, account);
	json *finding;

	if (is_torch(package))
		finding = finding_add(
		    findings, SEVERITY_ERROR, "torch-replaced",
		    "%s; users lose the build that fits their GPU, so accept the installed one", what);
	else if (broken.count)
		finding = finding_add(findings, SEVERITY_ERROR, "requirement-broken",
		                      "%s, but %s; leave room for that", what, list_join(&broken, ", and "));
	else
		finding = finding_add(findings, SEVERITY_WARNING, "package-changed", "%s", what);
	if (same(json_string(change, "pack"), pack))
		finding_locate(finding, json_string(change, "file"), (long)json_number(change, "line"));
}

void
judge_package_changes(const json *account, const char *pack, json *findings)
{
	/* torch first: the first error is the level's headline, and the rest tends to follow from it. */
	JSON_EACH_KEY (package, change, json_get(account, "changes"))
		if (is_torch(package))
			judge_change(account, package, pack, findings);
	JSON_EACH_KEY (package, change, json_get(account, "changes"))
		if (!is_torch(package))
			judge_change(account, package, pack, findings);
}

static const char *
occasion(const struct fact *fact)
{
	if (same(fact->during, "import"))
		return strf("while %s was imported", text_or(fact->pack, "a pack"));
	if (same(fact->during, "prestartup"))
		return "while prestartup scripts ran";
	return same(fact->during, "idle") ? "on the server before this workflow began"
	                                  : "while this workflow ran";
}

void
judge_late_installs(struct journal journal, json *findings)
{
	JOURNAL_EACH (fact, journal) {
		struct list deeds = {0}, installed = json_strings(fact->installed),
		            removed = json_strings(fact->removed);
		if (fact->kind != FACT_PACKAGES)
			continue;
		if (installed.count)
			list_add(&deeds, strf("installed %s", list_join(&installed, ", ")));
		if (removed.count)
			list_add(&deeds, strf("removed %s", list_join(&removed, ", ")));
		finding_add(findings, SEVERITY_WARNING, "late-install",
		            "packages changed %s: %s; list what the pack needs in requirements.txt",
		            occasion(fact), list_join(&deeds, "; "));
	}
}
