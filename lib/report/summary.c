#include "report/summary.h"

#include <string.h>

#include "base/repeats.h"
#include "report/failure.h"
#include "report/skips.h"
#include "report/wording.h"
#include "run/finding.h"
#include "run/need.h"
#include "run/status.h"

/* GitHub drops a job summary of more than 1 MiB. */
#define MAX_FAILURES 20
#define MAX_ITEMS 100
#define MAX_COMMAND_BYTES (2 * KIB)

/*
 * Text that is not ours goes into code, where neither markup nor links, mentions or emoji are made of it.
 * This is a run of backticks that nothing in the text can close.
 */
static char *
fence_for(const char *text, size_t length)
{
	for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
		if (strspn(at, "`") >= length)
			length = strspn(at, "`") + 1;
	return memset(allocate(length + 1), '`', length);
}

static const char *
code(const char *text)
{
	const char *line = one_line(text_printable(text, strlen(text)));
	const char *fence = fence_for(line, 1), *padding = !*line || strchr(line, '`') ? " " : "";

	return strf("%s%s%s%s%s", fence, padding, line, padding, fence);
}

static void
add_block(struct buf *out, const char *language, const char *text)
{
	const char *printable = text_printable(text, strlen(text)), *fence = fence_for(printable, 3);

	buf_printf(out, "\n%s%s\n%s\n%s\n", fence, language, printable, fence);
}

static void
add_rest(struct buf *out, size_t count, size_t limit)
{
	if (count > limit)
		buf_printf(out, "\n%zu more are in `index.html`.\n", count - limit);
}

static void
add_heading(struct buf *out, const json *results)
{
	const char *version = json_string(results, "comfyui_version");
	const char *cause = wording_get(results, "cause"), *unproved = wording_get(results, "unproved");
	const json *shard = json_get(results, "shard");

	buf_printf(out, "## %s: %s\n\n", code(json_string_or(json_get(results, "pack"), "name", "")),
	           wording_get(results, "text"));
	if (cause)
		buf_printf(out, "Cause: %s.\n", code(cause));
	buf_printf(out, "On %s", code(json_string_or(results, "lane", "")));
	if (version)
		buf_printf(out, ", with ComfyUI %s", code(version));
	if (shard)
		buf_printf(out, ", shard %.0f of %.0f", json_number(shard, "index"),
		           json_number(shard, "count"));
	if (wording_nodes_aside(results))
		buf_printf(out, ".\n%s", wording_nodes_aside(results));
	if (wording_get(results, "lines"))
		buf_printf(out, ".\nLines: %s", wording_get(results, "lines"));
	buf_printf(out, ".\nLevels: %s.\nWorkflows: %s.\n", wording_get(results, "levels"),
	           wording_get(results, "workflows"));
	if (wording_get(results, "left_out"))
		buf_printf(out, "Left out: %s.\n", code(wording_get(results, "left_out")));
	if (unproved)
		buf_printf(out, "Unproved: %s.\n", unproved);
}

static void
add_since(struct buf *out, const json *results)
{
	const json *since = json_get(results, "since");

	if (!since)
		return;
	buf_printf(out, "\nOnly what is new since %s is listed. Besides, there are %s.\n",
	           code(json_string_or(since, "revision", "")), wording_get(results, "since"));
	if (wording_get(results, "lines_not_run"))
		buf_printf(out, "Changed lines that never ran: %s.\n",
		           code(wording_get(results, "lines_not_run")));
}

static void
add_failures(struct buf *out, const json *results)
{
	struct failures failures = failures_of_run(results);

	if (failures.count)
		buf_printf(out, "\n### What failed\n");
	for (size_t i = 0; i < failures.count && i < MAX_FAILURES; i++) {
		const struct failure *failure = &failures.items[i];
		struct list lines = failure_lines(failure, FAILURE_LINES);
		buf_printf(out, "\n**%s** %s%s\n", failure->is_packs ? "FAIL" : "ERROR", code(failure->title),
		           failure->is_packs ? "" : " (not the pack's fault)");
		add_block(out, "text", list_join(&lines, "\n"));
		if (failure->rerun)
			add_block(out, "sh", text_shorten(failure->rerun, MAX_COMMAND_BYTES));
	}
	add_rest(out, failures.count, MAX_FAILURES);
}

static const char *
describe_entry(const json *entry, bool sums_workflows)
{
	const char *name = code(json_string_or(entry, "name", ""));
	double seconds = json_number(entry, "duration_seconds");

	if (json_flag(entry, "on_simulated_gpu") && has_status(entry, STATUS_PASS))
		return strf("☑️ %s passed on a simulated GPU", name);
	if (json_count(json_get(entry, "stand_ins")) && has_status(entry, STATUS_PASS))
		return strf("☑️ %s passed on stand-ins for %s", name,
		            code(stand_ins_name(json_get(entry, "stand_ins"))));
	if (json_flag(entry, "on_stand_ins"))
		return strf("☑️ %s passed on stand-ins", name);
	/* Its cause has a section of its own. */
	if (has_status(entry, STATUS_SKIPPED) && json_string(entry, "reason"))
		return strf("➖ %s was skipped: %s", name, code(json_string(entry, "reason")));
	if (has_status(entry, STATUS_PASS))
		return strf(sums_workflows ? "✅ %s passed, with %.1f s in workflows"
		                           : "✅ %s passed in %.1f s",
		            name, seconds);
	if (has_status(entry, STATUS_FAIL))
		return strf("❌ %s failed", name);
	return strf("➖ %s %s: %s", name, is_blocked(entry) ? "has no result" : "was skipped",
	            code(json_string_or(entry, "error", "")));
}

static void
add_list(struct buf *out, const char *title, const struct list *items)
{
	if (items->count)
		buf_printf(out, "\n### %s\n\n", title);
	for (size_t i = 0; i < items->count && i < MAX_ITEMS; i++)
		buf_printf(out, "- %s\n", items->items[i]);
	add_rest(out, items->count, MAX_ITEMS);
}

static void
note_warnings(json *repeats, const json *entry)
{
	FINDING_EACH (finding, json_get(entry, "findings"))
		if (finding.severity != SEVERITY_ERROR)
			finding_add_line(repeats, finding,
			                 code(strf("%s: %s", json_string_or(entry, "name", ""),
			                           finding_describe(finding))));
}

char *
summary_text(const json *results)
{
	struct list configuration = json_strings(json_get(results, "warnings"));
	struct list ladder = {0}, workflows = {0}, warnings = {0}, skips = {0};
	struct buf out = {0};
	json *repeats = json_new_object();

	LIST_EACH (warning, configuration)
		list_add(&warnings, code(warning));
	JSON_EACH (level, json_get(results, "levels")) {
		list_add(&ladder, describe_entry(level, runs_workflows(level)));
		note_warnings(repeats, level);
	}
	JSON_EACH (workflow, json_get(results, "workflows")) {
		if (!is_in_other_shard(results, workflow))
			list_add(&workflows, describe_entry(workflow, false));
		note_warnings(repeats, workflow);
	}
	JSON_EACH (skip, skips_of_run(results))
		list_add(&skips, strf("%s: %s", code(skip_names(skip)), code(json_string(skip, "cause"))));
	struct list found = repeats_lines(repeats, MAX_ITEMS);
	LIST_EACH (line, found)
		list_add(&warnings, line);
	add_heading(&out, results);
	add_since(&out, results);
	add_failures(&out, results);
	add_list(&out, "What was skipped", &skips);
	add_list(&out, "Levels", &ladder);
	add_list(&out, "Workflows", &workflows);
	add_list(&out, "Warnings", &warnings);
	struct list pictured = json_strings(json_get(json_get(results, "since"), "pictured")), rows = {0};
	LIST_EACH (node, pictured)
		list_add(&rows, code(node));
	add_list(&out, "The rows of `since/changes.png`: before, after and the difference", &rows);
	/* A CI job may well print this file. */
	return text_without_ci_commands(out.data);
}

char *
summary_of_error(const char *title, const char *message)
{
	struct list lines = first_lines(message);
	struct buf out = {0};

	buf_printf(&out, "## ERROR %s\n", code(title));
	add_block(&out, "text", list_join(&lines, "\n"));
	return text_without_ci_commands(out.data);
}
