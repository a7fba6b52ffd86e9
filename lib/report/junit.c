#include "report/junit.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "report/failure.h"
#include "report/wording.h"
#include "run/finding.h"
#include "run/need.h"
#include "run/verdict.h"

#define MAX_TEXT_BYTES (32 * KIB)

struct suite {
	const char *name;
	struct buf cases;
	size_t tests, failures, errors, skipped;
	double seconds;
};

/* XML cannot hold control characters, U+FFFE or U+FFFF, not even as references. */
static void
add_text(struct buf *xml, const char *text)
{
	char *shortened = text_shorten(text, MAX_TEXT_BYTES);
	char *printable = text_printable(shortened, strlen(shortened));

	for (const char *at = printable; *at; at++) {
		if (starts_with(at, "\xef\xbf\xbe") || starts_with(at, "\xef\xbf\xbf")) {
			buf_printf(xml, "&#xfffd;");
			at += 2;
		} else if (strchr("<>&\"", *at)) {
			buf_printf(xml, "&#%d;", *at);
		} else {
			buf_add(xml, at, 1);
		}
	}
	free(printable);
	free(shortened);
}

static void
add_attribute(struct buf *xml, const char *name, const char *value)
{
	buf_printf(xml, " %s=\"", name);
	add_text(xml, value);
	buf_printf(xml, "\"");
}

static void
open_case(struct suite *suite, const char *name, double seconds)
{
	suite->tests++;
	suite->seconds += seconds;
	buf_printf(&suite->cases, "    <testcase");
	add_attribute(&suite->cases, "classname", suite->name);
	add_attribute(&suite->cases, "name", name);
	buf_printf(&suite->cases, " time=\"%.3f\">", seconds);
}

static void
close_case(struct suite *suite)
{
	buf_printf(&suite->cases, "</testcase>\n");
}

/* GitLab shows the text alone, so the text repeats the message. */
static void
add_failure(struct suite *suite, struct failure failure)
{
	const char *element = failure.is_packs ? "failure" : "error";
	const char *type = json_string_or(failure.entry, "fault", "tool");
	const char *traceback = json_string(failure.entry, "traceback");
	struct buf *xml = &suite->cases;

	suite->failures += failure.is_packs;
	suite->errors += !failure.is_packs;
	buf_printf(xml, "<%s", element);
	add_attribute(xml, "message", one_line(failure.causes));
	add_attribute(xml, "type", json_string_or(failure.entry, "reason", type));
	buf_printf(xml, ">");
	add_text(xml, strf("%s\n%s", failure.title, failure.causes));
	if (traceback)
		add_text(xml, strf("\n\n%s", traceback));
	if (failure.rerun)
		add_text(xml, strf("\n\nrerun: %s", failure.rerun));
	buf_printf(xml, "</%s>", element);
}

static void
add_system_out(struct buf *xml, const json *entry)
{
	struct list lines = {0};

	if (json_flag(entry, "on_simulated_gpu"))
		list_add(&lines, "on a simulated GPU");
	if (json_flag(entry, "on_stand_ins"))
		list_add(&lines, "passed on stand-ins. Unproved: " STAND_INS_LEAVE_OPEN);
	JSON_EACH (stand_in, json_get(entry, "stand_ins"))
		list_add(&lines, strf("stand-in for %s: %s", json_string_or(stand_in, "name", ""),
		                      json_string_or(stand_in, "how", "")));
	if (has_status(entry, STATUS_SKIPPED) && json_string(entry, "traceback"))
		list_add(&lines, json_string(entry, "traceback"));
	FINDING_EACH (finding, json_get(entry, "findings"))
		if (finding.severity != SEVERITY_ERROR)
			list_add(&lines, finding_describe(finding));
	if (!lines.count)
		return;
	buf_printf(xml, "<system-out>");
	add_text(xml, list_join(&lines, "\n"));
	buf_printf(xml, "</system-out>");
}

/* What has no result is skipped when a failure accounts for that, and is otherwise an error. */
static void
add_case(struct suite *suite, struct failure if_failed, bool unfinished)
{
	const json *entry = if_failed.entry;

	open_case(suite, json_string_or(entry, "name", ""), json_number(entry, "duration_seconds"));
	if (json_flag(entry, "on_stand_ins"))
		buf_printf(&suite->cases,
		           "<properties><property name=\"on_stand_ins\" value=\"true\"/></properties>");
	if (has_status(entry, STATUS_FAIL) || (is_blocked(entry) && unfinished)) {
		add_failure(suite, if_failed);
	} else if (!has_status(entry, STATUS_PASS)) {
		suite->skipped++;
		buf_printf(&suite->cases, "<skipped");
		add_attribute(&suite->cases, "message", one_line(json_string_or(entry, "error", "")));
		buf_printf(&suite->cases, "/>");
	}
	add_system_out(&suite->cases, entry);
	close_case(suite);
}

/* One that smoke did not try is in another shard, or the level was not run. */
static void
add_node_case(struct suite *suite, const json *results, const json *node)
{
	struct verdict verdict = {json_string(node, "name"), .findings = json_new_array()};
	bool ran = json_flag(node, "ran_in_smoke");

	if (!ran && !json_string(node, "why"))
		return;
	JSON_EACH (level, json_get(results, "levels"))
		FINDING_EACH (finding, json_get(level, "findings"))
			if (json_includes(finding.nodes, verdict.name))
				json_add(verdict.findings, json_share(finding.document));
	const char *error = findings_sum_up(verdict.findings);
	verdict.ending =
	    error ? (struct ending){STATUS_FAIL, EXIT_PACK, .error = error}
	          : (struct ending){ran ? STATUS_PASS : STATUS_SKIPPED, .error = json_string(node, "why")};
	json *entry = verdict_save(&verdict);
	json_set_flag(entry, "on_stand_ins", !error && json_flag(node, "on_stand_ins"));
	add_case(suite, failure_of_level(entry), false);
}

static void
add_test_case(struct suite *suite, const json *test)
{
	json *entry = json_copy(test);

	if (has_status(test, STATUS_FAIL))
		fault_set(entry, EXIT_PACK);
	add_case(suite, failure_of_level(entry), false);
}

/* A run can go wrong while each of its levels and workflows went right. */
static void
add_run_case(struct suite *suite, const json *results, bool has_shown_fault)
{
	struct failures failures = failures_of_run(results);
	struct buf causes = {0};

	for (size_t i = 0; i < failures.count; i++)
		if (!failures.items[i].entry)
			buf_printf(&causes, "\n%s: %s", failures.items[i].title, failures.items[i].causes);
	if (!causes.length && !json_flag(results, "unfinished") &&
	    (has_shown_fault || json_flag(results, "success")))
		return;
	open_case(suite, "run", 0);
	add_failure(suite, (struct failure){
	                       .title = "run",
	                       .causes = strf("%s%s", wording_line(results), buf_text(&causes)),
	                   });
	close_case(suite);
}

static void
add_partial_case(struct suite *suite, const json *results)
{
	struct verdict verdict = {"run", .ending = {STATUS_SKIPPED, .error = wording_line(results)}};

	add_case(suite, failure_of_level(verdict_save(&verdict)), false);
}

static void
add_suite(struct buf *xml, const struct suite *suite, const char *timestamp)
{
	if (!suite->tests)
		return;
	buf_printf(xml, "  <testsuite");
	add_attribute(xml, "name", suite->name);
	if (timestamp)
		add_attribute(xml, "timestamp", copy_bytes(timestamp, strcspn(timestamp, ".Z+")));
	buf_printf(xml, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
	           suite->tests, suite->failures, suite->errors, suite->skipped, suite->seconds);
	buf_printf(xml, "%s  </testsuite>\n", suite->cases.data);
}

char *
junit_text(const json *results)
{
	const char *name = strf("%s.%s", json_string_or(json_get(results, "pack"), "name", "pack"),
	                        json_string_or(results, "lane", "lane"));
	const json *shard = json_get(results, "shard");
	bool unfinished = json_flag(results, "unfinished");
	/* Every shard runs the levels, and a CI system that collects them keeps one case of each name. */
	struct suite ladder = {.name = shard ? strf("%s.levels-%.0f", name, json_number(shard, "index"))
	                                     : strf("%s.levels", name)};
	struct suite flows = {.name = strf("%s.workflows", name)};
	struct suite nodes = {.name = strf("%s.nodes", name)};
	struct suite tests = {.name = strf("%s.tests", name)};
	struct buf xml = {0};

	JSON_EACH (test, json_get(results, "tests"))
		add_test_case(&tests, test);
	JSON_EACH (node, json_get(results, "node_results"))
		add_node_case(&nodes, results, node);
	JSON_EACH (level, json_get(results, "levels"))
		add_case(&ladder, failure_of_level(level), unfinished);
	JSON_EACH (workflow, json_get(results, "workflows"))
		if (!is_in_other_shard(results, workflow))
			add_case(&flows, failure_of_workflow(results, workflow), unfinished);
	if (wording_is_partial(results))
		add_partial_case(&ladder, results);
	add_run_case(&ladder, results, ladder.failures || ladder.errors || flows.failures || flows.errors);

	buf_printf(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites");
	add_attribute(&xml, "name", name);
	/* The execution level's time holds that of the workflows. */
	buf_printf(&xml, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n",
	           ladder.tests + flows.tests + nodes.tests + tests.tests,
	           ladder.failures + flows.failures + nodes.failures + tests.failures,
	           ladder.errors + flows.errors, ladder.seconds);
	add_suite(&xml, &ladder, json_string(results, "timestamp"));
	add_suite(&xml, &flows, json_string(results, "timestamp"));
	add_suite(&xml, &nodes, json_string(results, "timestamp"));
	add_suite(&xml, &tests, json_string(results, "timestamp"));
	buf_printf(&xml, "</testsuites>\n");
	return xml.data;
}
