#include "lint/syntax.h"

#include "base/text.h"
#include "base/toml.h"
#include "lint/callers.h"
#include "lint/compile.h"
#include "lint/encoding.h"
#include "lint/requirements.h"
#include "lint/scan.h"
#include "run/plan.h"

/* The first claimed lane with one of these in its name, or NULL. */
static const char *
claimed_lane(const char *const *parts)
{
	JSON_EACH (lane, plan()->claimed_lanes)
		if (any_word(contains, json_as_string(lane), parts))
			return json_as_string(lane);
	return NULL;
}

/* A file that is not TOML is for ct-install to refuse. */
static struct list
cuda_packages(const struct lint *lint)
{
	struct list packages = {0}, files = lint_files(lint, "comfy-env.toml");
	char *error;

	LIST_EACH (file, files)
		JSON_EACH (name, json_get(json_get(toml_load(lint_path(file), &error), "cuda"), "packages"))
			if (json_as_string(name))
				list_add(&packages, requirement_name(json_as_string(name)));
	return packages;
}

/* An error if it breaks a lane that the pack claims, in code that can run there. */
static void
report_for_lane(struct lint *lint, const struct source *source, json *match, const char *lane,
                enum reach reach)
{
	if (!lane || !callers_reach(source, match, reach)) {
		lint_report_match(lint, match);
		return;
	}
	json_set_string(match, "message",
	                strf("%s (the pack claims %s)", json_string(match, "message"), lane));
	lint_report_match_as(lint, match, SEVERITY_ERROR);
}

static void
report_matches(struct lint *lint, const struct source *source, const struct list *packages)
{
	JSON_EACH (match, source->matches) {
		const char *rule = json_string(match, "rule");
		if (same(rule, "non-cp1252"))
			report_for_lane(lint, source, match, claimed_lane(WORDS("windows")), REACH_ANYWHERE);
		else if (same(rule, "cuda-device"))
			report_for_lane(lint, source, match, claimed_lane(WORDS("cpu", "macos")),
			                REACH_WITHOUT_CUDA);
		else if (!same(rule, "cuda-package-import") ||
		         list_has(packages, requirement_name(match_capture(match, "PACKAGE"))))
			lint_report_match(lint, match);
	}
}

int
syntax_check(struct lint *lint)
{
	struct list files = lint_files(lint, ".py");

	if (!files.count)
		return step_skip(NO_PYTHON_FILES);
	struct compilation compiled = compile_check(lint, &files);
	struct list packages = cuda_packages(lint);
	struct source source = source_scan(lint, compiled.decoded);
	if (!list_has(&lint->files, "pyproject.toml") && !list_has(&lint->files, "requirements.txt"))
		lint_report(lint, "no-manifest", NULL, 0,
		            "the pack has neither pyproject.toml nor requirements.txt; add one that names "
		            "what it needs");
	report_matches(lint, &source, &packages);
	encoding_check(lint, &source, compiled.text_reads);
	return step_finish();
}
