#include "report/failure.h"

#include <stdint.h>

#include "base/repeats.h"
#include "base/text.h"
#include "run/level.h"
#include "run/verdict.h"

#define MAX_LINE_BYTES 400

bool
is_blocked(const json *entry)
{
	return json_flag(entry, "blocked") || has_status(entry, STATUS_BLOCKED);
}

bool
is_in_other_shard(const json *results, const json *workflow)
{
	const json *shard = json_get(results, "shard");

	return shard && has_status(workflow, STATUS_SKIPPED) && json_get(workflow, "shard") &&
	       json_number(workflow, "shard") != json_number(shard, "index");
}

const char *
one_line(const char *text)
{
	struct list lines = text_split(text, "\r\n");

	return text_shorten(list_join(&lines, " "), MAX_LINE_BYTES);
}

const char *
finding_line(struct finding finding)
{
	finding.message = one_line(finding.message);
	finding.file = finding.file ? one_line(finding.file) : NULL;
	return finding_describe(finding);
}

static struct list
lines_within(const char *text, size_t limit)
{
	struct list lines = text_split(text, "\r\n"), first = {0};
	size_t shown = lines.count <= limit || limit == 1 ? limit : limit - 1;

	for (size_t i = 0; i < lines.count && i < shown; i++)
		list_add(&first, text_shorten(lines.items[i], MAX_LINE_BYTES));
	if (shown < limit)
		list_add(&first, strf("(%zu more lines)", lines.count - shown));
	return first;
}

struct list
first_lines(const char *text)
{
	return lines_within(text, FAILURE_LINES);
}

/*
 * The errors among its findings, as base/repeats.h has them. Where one and the error repeat each other,
 * the finding wins if it has a place, and the error becomes NULL.
 */
static json *
error_findings(const json *entry, const char **error)
{
	json *repeats = json_new_object();
	bool replaced = false;

	FINDING_EACH (finding, json_get(entry, "findings")) {
		bool repeated = starts_with(*error, finding.message);
		if (finding.severity != SEVERITY_ERROR || (repeated && !finding.file))
			continue;
		replaced |= repeated;
		finding_add_line(repeats, finding, finding_line(finding));
	}
	if (replaced)
		*error = NULL;
	return repeats;
}

static const char *
causes(const json *entry, const char *error)
{
	struct list findings = repeats_lines(error_findings(entry, &error), SIZE_MAX);

	if (!findings.count)
		return error;
	return error ? strf("%s\n%s", error, list_join(&findings, "\n")) : list_join(&findings, "\n");
}

struct list
failure_lines(const struct failure *failure, size_t limit)
{
	const char *error = text_or(failure->error, failure->causes);
	const json *repeats = error_findings(failure->entry, &error);
	struct list lines = {0};

	size_t of_error = json_count(repeats) && limit > 1 ? limit - 1 : limit;
	if (error)
		lines = lines_within(error, of_error < FAILURE_LINES ? of_error : FAILURE_LINES);
	struct list findings = repeats_lines(repeats, limit - lines.count);
	LIST_EACH (line, findings)
		list_add(&lines, line);
	return lines;
}

bool
is_packs_fault(const json *entry)
{
	return fault_of(entry) == EXIT_PACK;
}

bool
runs_workflows(const json *entry)
{
	enum level level = level_named(json_string_or(entry, "name", ""));

	return level != LEVEL_NONE && levels[level].each_workflow;
}

struct failure
failure_of_level(const json *level)
{
	return (struct failure){
	    .title = one_line(json_string_or(level, "name", "")),
	    .causes = causes(level, json_string_or(level, "error", "")),
	    .error = json_string_or(level, "error", ""),
	    .entry = level,
	    .is_packs = is_packs_fault(level),
	};
}

struct failure
failure_of_workflow(const json *results, const json *workflow)
{
	struct ending ending = ending_load(workflow);
	const char *error = text_or(ending.error, ""), *exception = ending.exception_type;
	struct buf title = {0};

	JSON_EACH (level, json_get(results, "levels"))
		if (runs_workflows(level))
			buf_printf(&title, "%s: ", json_string(level, "name"));
	buf_printf(&title, "%s", json_string_or(workflow, "name", ""));
	if (ending.node_id)
		buf_printf(&title, ", node %s", ending.node_id);
	if (ending.node_type)
		buf_printf(&title, " (%s)", ending.node_type);
	if (ending.file)
		buf_printf(&title, ", at %s", ending.file);
	if (ending.file && ending.line)
		buf_printf(&title, ":%ld", ending.line);
	if (exception && !contains(error, exception))
		error = strf("%s: %s", exception, error);
	return (struct failure){
	    .title = one_line(title.data),
	    .causes = causes(workflow, error),
	    .rerun = json_string(workflow, "rerun"),
	    .error = error,
	    .entry = workflow,
	    .is_packs = is_packs_fault(workflow),
	};
}

static bool
is_error_of_level(const json *results, const char *message)
{
	JSON_EACH (level, json_get(results, "levels"))
		if (same(json_string(level, "error"), message))
			return true;
	return false;
}

static void
add(struct failures *failures, struct failure failure)
{
	failures->items = reallocate(failures->items, (failures->count + 1) * sizeof(failure));
	failures->items[failures->count++] = failure;
}

/* Whether the workflow in this file failed because ComfyUI would not take it. */
static bool
was_refused(const json *results, const char *file)
{
	JSON_EACH (workflow, json_get(results, "workflows")) {
		enum reason reason = ending_load(workflow).reason;
		if (same(json_string(workflow, "source"), file) && has_status(workflow, STATUS_FAIL))
			return reason == REASON_REJECTED || reason == REASON_INVALID;
	}
	return false;
}

/* A level without the errors of validation that its workflows tell; NULL when that leaves none. */
static const json *
without_workflow_errors(const json *results, json *level)
{
	if (level_named(json_string(level, "name")) != LEVEL_VALIDATION || !is_packs_fault(level))
		return level;
	json *rest = json_copy(level), *findings = json_set(rest, "findings", json_new_array());
	FINDING_EACH (finding, json_get(level, "findings"))
		if (!was_refused(results, finding.file))
			json_add(findings, json_share(finding.document));
	if (json_count(findings) == json_count(json_get(level, "findings")))
		return level;
	json_set_string(rest, "error", findings_sum_up(findings));
	return findings_sum_up(findings) ? rest : NULL;
}

struct failures
failures_of_run(const json *results)
{
	bool workflows_failed = json_number(json_get(results, "summary"), "failed") > 0;
	struct failures failures = {0};

	JSON_EACH (level, json_get(results, "levels")) {
		bool repeats_workflows = workflows_failed && runs_workflows(level) && is_packs_fault(level);
		struct failure failure = failure_of_level(without_workflow_errors(results, level));
		if (has_status(level, STATUS_FAIL) && !repeats_workflows && failure.entry)
			add(&failures, failure);
	}
	JSON_EACH (workflow, json_get(results, "workflows"))
		if (has_status(workflow, STATUS_FAIL))
			add(&failures, failure_of_workflow(results, workflow));
	JSON_EACH (trouble, json_get(results, "troubles"))
		if (!is_error_of_level(results, json_string(trouble, "message")))
			add(&failures, (struct failure){
			                   .title = one_line(json_string_or(trouble, "level", "in ct")),
			                   .causes = json_string_or(trouble, "message", ""),
			               });
	return failures;
}
