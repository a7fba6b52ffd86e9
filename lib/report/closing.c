#include "report/closing.h"

#include "base/text.h"
#include "run/finding.h"
#include "run/plan.h"
#include "run/rundir.h"

/* The report has the rest. */
#define MAX_LINES 6
#define MAX_LINE_BYTES 400

static bool
has_status(const json *entry, const char *status)
{
	return same(json_string(entry, "status"), status);
}

static const char *
one_line(const char *text)
{
	struct list lines = text_split(text, "\r\n");

	return text_shorten(list_join(&lines, " "), MAX_LINE_BYTES);
}

/* Every line is marked, so that a pack's message cannot pass for a line of ours, or of a CI system's. */
static void
quote(const char *text)
{
	struct list lines = text_split(text, "\r\n");

	for (size_t i = 0; i < lines.count && i < MAX_LINES; i++)
		say("  | %s", text_shorten(lines.items[i], MAX_LINE_BYTES));
	if (lines.count > MAX_LINES)
		say("  | (%zu more line%s)", lines.count - MAX_LINES, plural(lines.count - MAX_LINES));
}

static const char *
label(const json *entry)
{
	return same(json_string(entry, "fault"), "pack") ? "FAIL" : "ERROR";
}

/* The error and the findings behind it. Where one repeats the other, the finding wins if it has a place. */
static void
print_causes(const json *entry, const char *error)
{
	struct list causes = {0};
	bool replaced = false;

	JSON_EACH (finding, json_get(entry, "findings")) {
		bool repeated = starts_with(error, json_string_or(finding, "message", ""));
		if (!finding_is_error(finding) || (repeated && !json_get(finding, "file")))
			continue;
		replaced |= repeated;
		list_add(&causes, one_line(finding_describe(finding)));
	}
	if (!replaced)
		quote(error);
	quote(list_join(&causes, "\n"));
}

static void
print_level(const json *level)
{
	say_as(TONE_BAD, label(level), "%s", json_string(level, "name"));
	print_causes(level, json_string_or(level, "error", ""));
}

static void
print_rerun(const char *file)
{
	struct list words = json_strings(json_get(plan(), "rerun")), quoted = {0};

	if (!words.count || !file)
		return;
	list_extend(&words, WORDS("-W", file));
	LIST_EACH (word, words)
		list_add(&quoted, text_shell_quote(word));
	say("  rerun: %s", list_join(&quoted, " "));
}

static void
print_workflow(const json *workflow)
{
	const char *error = json_string_or(workflow, "error", "");
	const char *exception = json_string(workflow, "exception_type");
	struct buf head = {0};

	buf_printf(&head, "%s: %s", levels[plan_execution_level()].name, json_string(workflow, "name"));
	if (json_string(workflow, "node_id"))
		buf_printf(&head, ", node %s", json_string(workflow, "node_id"));
	if (json_string(workflow, "node_type"))
		buf_printf(&head, " (%s)", json_string(workflow, "node_type"));
	if (json_string(workflow, "file"))
		buf_printf(&head, ", at %s", json_string(workflow, "file"));
	if (json_string(workflow, "file") && json_get(workflow, "line"))
		buf_printf(&head, ":%.0f", json_number(workflow, "line"));
	say_as(TONE_BAD, label(workflow), "%s", one_line(head.data));
	print_causes(workflow,
	             exception && !contains(error, exception) ? strf("%s: %s", exception, error) : error);
	print_rerun(json_string(workflow, "source"));
}

static bool
told_by_level(const json *results, const char *message)
{
	JSON_EACH (level, json_get(results, "levels"))
		if (same(json_string(level, "error"), message))
			return true;
	return false;
}

static void
print_failures(const json *results)
{
	bool workflows_failed = json_number(json_get(results, "summary"), "failed") > 0;

	JSON_EACH (level, json_get(results, "levels")) {
		bool told_by_workflows = workflows_failed &&
		                         levels[level_named(json_string(level, "name"))].each_workflow &&
		                         same(json_string(level, "fault"), "pack");
		if (has_status(level, "fail") && !told_by_workflows)
			print_level(level);
	}
	JSON_EACH (workflow, json_get(results, "workflows"))
		if (has_status(workflow, "fail"))
			print_workflow(workflow);
	JSON_EACH (trouble, json_get(results, "troubles")) {
		if (told_by_level(results, json_string(trouble, "message")))
			continue;
		say_as(TONE_BAD, "ERROR", "%s", one_line(json_string_or(trouble, "level", "in ct")));
		quote(json_string_or(trouble, "message", ""));
	}
	JSON_EACH (level, json_get(results, "levels"))
		if (has_status(level, "blocked"))
			say_as(TONE_DOUBTFUL, "BLOCKED", "%s: %s", json_string(level, "name"),
			       one_line(json_string_or(level, "error", "")));
}

static void
print_counts(const char *title, const json *entries)
{
	static const char *const words[][2] = {
	    {"pass", "passed"}, {"fail", "failed"}, {"skipped", "skipped"}, {"blocked", "not run"}};
	struct list parts = {0};

	for (size_t i = 0; i < COUNT(words); i++) {
		size_t count = 0;
		JSON_EACH (entry, entries)
			count += same(json_flag(entry, "blocked") ? "blocked" : json_string(entry, "status"),
			              words[i][0]);
		if (count)
			list_add(&parts, strf("%zu %s", count, words[i][1]));
	}
	say("%-10s %s", title, parts.count ? list_join(&parts, ", ") : "none");
}

static size_t
count_warnings(const json *entries)
{
	size_t count = 0;

	JSON_EACH (entry, entries)
		JSON_EACH (finding, json_get(entry, "findings"))
			count += !finding_is_error(finding);
	return count;
}

static const char *
verdict(const json *results)
{
	const char *fault = json_string(results, "fault"), *stopped = json_string(results, "stopped");

	if (!fault)
		return "passed";
	if (same(fault, "pack"))
		return "the pack failed";
	if (stopped && json_flag(results, "unfinished"))
		return strf("unfinished: %s", one_line(stopped));
	if (same(fault, "usage"))
		return "not tested in full: the command or the configuration is wrong";
	return json_flag(results, "unfinished") ? "unfinished"
	                                        : "not tested in full: ct or its environment failed";
}

void
closing_print(const json *results)
{
	const json *level_entries = json_get(results, "levels"), *workflows = json_get(results, "workflows");
	size_t warnings = json_count(json_get(results, "warnings")) + count_warnings(level_entries) +
	                  count_warnings(workflows);

	if (!json_flag(results, "success") && !is_quiet())
		say("%s", "");
	print_failures(results);
	print_counts("Levels:", level_entries);
	print_counts("Workflows:", workflows);
	if (warnings)
		say("%-10s %zu", "Warnings:", warnings);
	say_as(json_flag(results, "success") ? TONE_GOOD : TONE_BAD, "Result:   ", "%s", verdict(results));
	say("%-10s %s", "Report:", run_path("index.html"));
}
