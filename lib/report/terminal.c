#include "report/terminal.h"

#include "base/text.h"
#include "report/failure.h"
#include "report/skips.h"
#include "report/wording.h"
#include "run/finding.h"
#include "run/job.h"
#include "run/need.h"
#include "run/plan.h"
#include "run/rundir.h"

static void
print_failure(const struct failure *failure)
{
	struct list lines = first_lines(failure->causes);

	say_as(TONE_BAD, failure->is_packs ? "FAIL" : "ERROR", "%s", failure->title);
	/* Marked, so that a pack's message cannot pass for a line of ours, or of a CI system's. */
	LIST_EACH (line, lines)
		say("  | %s", line);
	if (failure->rerun)
		say("  rerun: %s", failure->rerun);
}

static void
print_failures(const json *results)
{
	struct failures failures = failures_of_run(results);
	const json *last_workflows = NULL;

	JSON_EACH (skip, skips_of_run(results)) {
		if (!json_object_equal((json *)last_workflows, json_get(skip, "workflows")))
			say_as(TONE_DOUBTFUL, "SKIP", "%s", one_line(skip_names(skip)));
		last_workflows = json_get(skip, "workflows");
		say("  | %s", one_line(json_string(skip, "cause")));
	}
	for (size_t i = 0; i < failures.count; i++)
		if (!same(failures.items[i].causes, NO_WORKFLOW_RAN) || !json_flag(results, "nothing_ran"))
			print_failure(&failures.items[i]);
	JSON_EACH (level, json_get(results, "levels"))
		if (is_blocked(level))
			say_as(TONE_DOUBTFUL, "BLOCKED", "%s: %s", json_string(level, "name"),
			       one_line(json_string_or(level, "error", "")));
}

static void
print_idle_nodes(const json *results)
{
	struct list causes = {0};

	JSON_EACH (node, json_get(results, "node_results"))
		if (json_string(node, "why"))
			list_add(&causes, one_line(strf("%s %s", json_string(node, "name"),
			                                json_string(node, "why"))));
	struct list lines = first_lines(list_join(&causes, "\n"));
	enum level level = level_first(plan()->levels & LEVELS_WITH(runs_nodes));
	if (lines.count && level != LEVEL_NONE)
		say_as(TONE_DOUBTFUL, "SKIP", "%s", levels[level].name);
	LIST_EACH (line, lines)
		say("  | %s", line);
}

static size_t
count_warnings(const json *entries)
{
	size_t count = 0;

	JSON_EACH (entry, entries)
		FINDING_EACH (finding, json_get(entry, "findings"))
			count += finding.severity != SEVERITY_ERROR;
	return count;
}

static void
note_unchecked(struct list *checks, const json *entries)
{
	JSON_EACH (entry, entries)
		JSON_EACH (check, json_get(entry, "unchecked"))
			if (!same(json_as_string(check), STAND_INS_LEAVE_OPEN) &&
			    !list_has(checks, json_as_string(check)))
				list_add(checks, json_as_string(check));
}

static void
print_unchecked(const json *results)
{
	struct list checks = {0};

	note_unchecked(&checks, json_get(results, "levels"));
	note_unchecked(&checks, json_get(results, "workflows"));
	struct list lines = first_lines(list_join(&checks, "\n"));
	LIST_EACH (line, lines)
		say("%-10s %s", "Unchecked:", line);
}

void
terminal_print_results(const json *results)
{
	const json *level_entries = json_get(results, "levels"), *workflows = json_get(results, "workflows");
	size_t warnings = json_count(json_get(results, "warnings")) + count_warnings(level_entries) +
	                  count_warnings(workflows);

	if ((!json_flag(results, "success") || json_count(skips_of_run(results))) && !is_quiet())
		say("%s", "");
	print_failures(results);
	if (json_flag(results, "nothing_ran"))
		print_idle_nodes(results);
	if (wording_get(results, "nodes"))
		say("%-10s %s", "Nodes:", wording_get(results, "nodes"));
	say("%-10s %s", "Levels:", wording_get(results, "levels"));
	say("%-10s %s", "Workflows:", wording_get(results, "workflows"));
	if (warnings)
		say("%-10s %zu", "Warnings:", warnings);
	if (json_count(json_get(results, "waived")))
		say("%-10s %zu; the report lists them", "Waived:", json_count(json_get(results, "waived")));
	say_as(json_flag(results, "success") ? TONE_GOOD : TONE_BAD, "Result:   ", "%s",
	       wording_line(results));
	if (wording_get(results, "unproved"))
		say("%-10s %s", "Unproved:", wording_get(results, "unproved"));
	print_unchecked(results);
	say("%-10s %s", "Report:", run_path("index.html"));
}
