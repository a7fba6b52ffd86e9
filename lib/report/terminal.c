#include "report/terminal.h"

#include "base/repeats.h"
#include "base/text.h"
#include "report/failure.h"
#include "report/outcome.h"
#include "report/skips.h"
#include "report/wording.h"
#include "run/finding.h"
#include "run/job.h"
#include "run/need.h"
#include "run/rundir.h"

/*
 * The lines that the failures of levels, the warnings and what was left out share, in that order of
 * priority. With the lines that every run has, that keeps one under 40, its workflows aside.
 */
#define DETAIL_LINES 16
#define MAX_LEVEL_LINES 11
#define MAX_NOT_RUN_LINES 4
#define MAX_UNCHECKED_LINES 3

static size_t
at_most(size_t count, size_t limit)
{
	return count < limit ? count : limit;
}

static bool
is_of_workflow(const struct failure *failure)
{
	return json_has(failure->entry, "source");
}

/* A failure of a level shares the detail lines with the others, and its title takes one. */
static struct list
lines_of(const struct failure *failure, struct failures failures)
{
	size_t of_levels = 0;

	for (size_t i = 0; i < failures.count; i++)
		of_levels += !is_of_workflow(&failures.items[i]);
	if (!of_levels || is_of_workflow(failure))
		return failure_lines(failure, FAILURE_LINES);
	size_t share = at_most(DETAIL_LINES / of_levels, MAX_LEVEL_LINES);
	return failure_lines(failure, share > 1 ? share - 1 : 1);
}

static size_t
lines_left_by(struct failures failures)
{
	size_t used = 0;

	for (size_t i = 0; i < failures.count; i++)
		if (!is_of_workflow(&failures.items[i]))
			used += 1 + lines_of(&failures.items[i], failures).count;
	return DETAIL_LINES - at_most(used, DETAIL_LINES);
}

static void
print_failures(const json *results, struct failures failures)
{
	for (size_t i = 0; i < failures.count; i++) {
		const struct failure *failure = &failures.items[i];
		struct list lines = lines_of(failure, failures);
		if (same(failure->causes, NO_WORKFLOW_RAN) && json_flag(results, "nothing_ran"))
			continue;
		say_as(TONE_BAD, failure->is_packs ? "FAIL" : "ERROR", "%s", failure->title);
		/* Marked, so that a pack's message cannot pass for a line of ours, or of a CI system's. */
		LIST_EACH (line, lines)
			say("  | %s", line);
		if (failure->rerun)
			say("  rerun: %s", failure->rerun);
	}
}

static void
print_skips(const json *results)
{
	const json *last_workflows = NULL;

	JSON_EACH (skip, skips_of_run(results)) {
		if (!json_object_equal((json *)last_workflows, json_get(skip, "workflows")))
			say_as(TONE_DOUBTFUL, "SKIP", "%s", one_line(skip_names(skip)));
		last_workflows = json_get(skip, "workflows");
		say("  | %s", one_line(json_string(skip, "cause")));
	}
}

static void
print_blocked(const json *results)
{
	json *by_cause = json_new_object();

	JSON_EACH (level, json_get(results, "levels")) {
		const char *cause = one_line(json_string_or(level, "error", ""));
		const char *name = json_string(level, "name"), *earlier = json_string(by_cause, cause);
		if (is_blocked(level))
			json_set_string(by_cause, cause, earlier ? strf("%s, %s", earlier, name) : name);
	}
	JSON_EACH_KEY (cause, names, by_cause)
		say_as(TONE_DOUBTFUL, "BLOCKED", "%s: %s", json_as_string(names), cause);
}

/* Returns how many there are. */
static size_t
gather_warnings(json *repeats, const json *entries)
{
	size_t count = 0;

	JSON_EACH (entry, entries) {
		FINDING_EACH (finding, json_get(entry, "findings")) {
			if (finding.severity == SEVERITY_ERROR)
				continue;
			finding.file = text_or(finding.file, json_string(entry, "source"));
			finding_add_line(repeats, finding, finding_line(finding));
			count++;
		}
	}
	return count;
}

/* A node that failed has its error among the failures. */
static json *
nodes_not_run(const json *results)
{
	json *repeats = json_new_object();

	JSON_EACH (node, json_get(results, "node_results")) {
		const char *reason = json_string(node, "reason"), *why = json_string(node, "why");
		if (reason && why && !json_flag(node, "ran_in_example") && !same(reason, "failed") &&
		    !same(reason, NODE_HAS_NO_OUTPUTS))
			repeats_add(
			    repeats, reason, why,
			    strf("%s [%s]", one_line(strf("%s %s", json_string(node, "name"), why)), reason));
	}
	return repeats;
}

static json *
unchecked(const json *results)
{
	json *repeats = json_new_object();

	for (const char *const *key = WORDS("levels", "workflows"); *key; key++) {
		JSON_EACH (entry, json_get(results, *key)) {
			JSON_EACH (check, json_get(entry, "unchecked")) {
				const char *line = one_line(json_as_string(check));
				if (!same(json_as_string(check), STAND_INS_LEAVE_OPEN) &&
				    !json_has(repeats, line))
					repeats_add(repeats, line, line, line);
			}
		}
	}
	return repeats;
}

static void
print_under(const char *label, struct list lines)
{
	LIST_EACH (line, lines)
		say("%-10s %s", label, line);
}

/* Returns the number of warnings. With -v, their levels have printed them. */
static size_t
print_details(const json *results)
{
	json *repeats = json_new_object();
	size_t count = gather_warnings(repeats, json_get(results, "levels"));

	count += gather_warnings(repeats, json_get(results, "workflows"));
	struct failures failures = failures_of_run(results);
	size_t left = lines_left_by(failures);
	size_t spare = left - at_most(json_count(repeats), left * 3 / 4);
	struct list checks = repeats_lines(unchecked(results), at_most(MAX_UNCHECKED_LINES, (spare + 1) / 2));
	struct list nodes =
	    repeats_lines(nodes_not_run(results), at_most(MAX_NOT_RUN_LINES, spare - checks.count));
	struct list warnings =
	    repeats_lines(repeats, is_quiet() || is_verbose() ? 0 : left - checks.count - nodes.count);
	LIST_EACH (line, warnings)
		say("%s", line);
	print_skips(results);
	print_failures(results, failures);
	print_blocked(results);
	print_under("Not run:", nodes);
	print_under("Unchecked:", checks);
	return count;
}

static enum tone
tone_of(const json *results)
{
	if (!json_flag(results, "success"))
		return TONE_BAD;
	return wording_is_partial(results) ? TONE_DOUBTFUL : TONE_GOOD;
}

void
terminal_print_results(const json *results)
{
	if (!is_quiet())
		say("%s", "");
	size_t warnings = print_details(results) + json_count(json_get(results, "warnings"));
	if (wording_get(results, "unproved"))
		say("%-10s %s", "Unproved:", wording_get(results, "unproved"));
	if (wording_nodes_aside(results))
		say("%-10s %s", "Nodes:", wording_nodes_aside(results));
	if (wording_get(results, "lines"))
		say("%-10s %s", "Lines:", wording_get(results, "lines"));
	if (wording_get(results, "lines_not_run"))
		say("%-10s changed lines that never ran: %s",
		    "Untested:", wording_get(results, "lines_not_run"));
	if (wording_get(results, "since"))
		say("%-10s %s: %s",
		    "Since:", one_line(json_string_or(json_get(results, "since"), "revision", "")),
		    wording_get(results, "since"));
	say("%-10s %s", "Levels:", wording_get(results, "levels"));
	say("%-10s %s", "Workflows:", wording_get(results, "workflows"));
	if (wording_get(results, "left_out"))
		say("%-10s %s", "Left out:", wording_get(results, "left_out"));
	if (warnings)
		say("%-10s %zu", "Warnings:", warnings);
	if (json_count(json_get(results, "waived")))
		say("%-10s %zu; the report lists them", "Waived:", json_count(json_get(results, "waived")));
	say("%-10s %s", "Report:", run_path("index.html"));
	say_as(tone_of(results), "Result:   ", "%s", wording_line(results));
}
