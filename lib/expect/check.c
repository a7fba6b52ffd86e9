#include "expect/check.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/pixels.h"
#include "base/text.h"
#include "expect/comparison.h"
#include "expect/output.h"
#include "expect/reference.h"
#include "judge/refusal.h"
#include "run/assertion.h"
#include "run/finding.h"
#include "run/job.h"
#include "run/need.h"
#include "run/plan.h"
#include "run/rundir.h"

#define REFERENCE_RULE "reference"
#define QUOTED_BYTES 300
#define RAISED " raised "

/* What a review may change, and a pass has none of. */
static const char *const failure_fields[] = {"fault",          "reason",    "error", "node_id", "node_type",
                                             "exception_type", "traceback", "file",  "line"};

struct review {
	json *verdict, *findings;
	const json *expect;
	const char *name;
	bool misconfigured; /* the mistake is in the expectations, not in what the pack did */
};

static void
conclude(struct review *review, const char *rule, bool met, const char *message)
{
	json *entry = json_add(json_get(review->verdict, "expectations"), json_new_object());

	json_set_string(entry, "rule", rule);
	json_set_flag(entry, "met", met);
	json_set_string(entry, "message", message);
	if (!met)
		finding_add(review->findings, SEVERITY_ERROR, rule, "%s", message);
}

/* Our own wording and the node's name do not count. A crash or a timeout is nothing to expect. */
static bool
failed_with(const struct review *review, const char *wanted)
{
	const json *verdict = review->verdict;
	const char *reason = json_string(verdict, "reason");

	if (same(reason, "rejected") || same(reason, "invalid"))
		return refusal_says(json_get(json_load(job_path(review->name, "queued.json")), "reply"),
		                    wanted);
	const char *raised = strstr(json_string_or(verdict, "error", ""), RAISED);
	return same(reason, "node_error") && raised && contains(raised + strlen(RAISED), wanted);
}

/* A failure of ours says nothing about the pack. */
static void
check_error(struct review *review, const char *wanted)
{
	json *verdict = review->verdict;
	const char *error = json_string(verdict, "error");

	if (verdict_has_passed(verdict)) {
		conclude(review, "expected-error", false,
		         strf("it succeeded, but should fail with \"%s\"", wanted));
	} else if (!same(json_string(verdict, "fault"), "pack")) {
		return;
	} else if (!failed_with(review, wanted)) {
		conclude(review, "expected-error", false,
		         strf("it should fail with the error \"%s\", but failed in another way", wanted));
	} else {
		conclude(review, "expected-error", true, strf("it failed as expected: %s", error));
		json_set_string(verdict, "status", "pass");
		for (size_t i = 0; i < COUNT(failure_fields); i++)
			json_set(verdict, failure_fields[i], NULL);
	}
}

static void
check_assertions(struct review *review)
{
	const char *input = NULL;

	JSON_EACH (filter, json_get(review->expect, "assert")) {
		if (!input)
			input = exhibits_for_jq(review->name, review->verdict);
		struct assertion_result result = assertion_run(json_as_string(filter), input);
		review->misconfigured |= result.timed_out;
		conclude(review, "assertion", !result.failure,
		         strf("the assertion `%s` %s",
		              text_shorten(text_trim(json_as_string(filter)), QUOTED_BYTES),
		              result.failure ? result.failure : "holds"));
	}
}

static void
check_limit(struct review *review, const char *key, json *measured, const char *what, const char *unit)
{
	double limit = json_number(review->expect, key), value = json_object_get_double(measured);

	if (!json_has(review->expect, key))
		return;
	if (json_is_number(measured)) {
		conclude(review, "limit", value <= limit,
		         strf("its %s was %.4g %s, %s %s = %g", what, value, unit,
		              value <= limit ? "within" : "over", key, limit));
		return;
	}
	finding_add(review->findings, SEVERITY_WARNING, "limit-unmeasured",
	            "%s = %g was not checked: the %s cannot be measured in this run", key, limit, what);
	json_add_string(json_get(review->verdict, "unchecked"), strf("%s, for want of a measurement", key));
}

static void
check_limits(struct review *review)
{
	const json *resources = json_get(review->verdict, "resources");

	check_limit(review, "max_seconds", json_get(review->verdict, "duration_seconds"), "time", "s");
	check_limit(review, "max_ram_gb", json_get(json_get(resources, "ram"), "peak"), "peak RAM", "GiB");
	check_limit(review, "max_vram_gb", json_get(json_get(resources, "vram"), "peak"), "peak VRAM", "GiB");
}

static void
check_references(struct review *review, const char *pack, bool keep_copies)
{
	struct references references = references_load(pack, review->name);

	if (!is_folder(pack))
		finding_add(review->findings, SEVERITY_WARNING, REFERENCE_RULE,
		            "the pack is no longer at %s, so any references in it were not compared", pack);
	if (references.error) {
		review->misconfigured = true;
		conclude(review, REFERENCE_RULE, false, references.error);
	}
	if (!references.exhibits)
		return;
	struct comparison how = {"reference", references.folder, review->expect,
	                         keep_copies ? strf("jobs/%s/" JOB_COMPARED, review->name) : NULL};
	json *records =
	    compare_exhibits(&how, references.exhibits, exhibits_of(review->name, review->verdict),
	                     json_get(review->verdict, "unchecked"));
	size_t matches = json_count(records);
	JSON_EACH (record, json_set(review->verdict, "comparisons", records)) {
		if (!json_string(record, "mismatch"))
			continue;
		matches--;
		conclude(review, REFERENCE_RULE, false,
		         strf("against the references, %s", json_string(record, "mismatch")));
	}
	if (matches)
		conclude(review, REFERENCE_RULE, true,
		         strf("%zu of %zu output%s matched the references", matches, json_count(records),
		              plural(json_count(records))));
}

static void
warn_of_black_images(struct review *review)
{
	JSON_EACH (exhibit, exhibits_heeded(exhibits_of_files(review->verdict), review->expect)) {
		const char *path = json_string(exhibit, "path");
		struct picture picture;
		if (!path || !exhibit_is(exhibit, "image") || pixels_load(run_path("%s", path), &picture))
			continue;
		if (pixels_are_black(&picture))
			finding_add(review->findings, SEVERITY_WARNING, "black-image",
			            "%s is all black, as a picture of NaNs is", exhibit_label(exhibit));
		free(picture.pixels);
	}
}

/* Such outputs say nothing about the real ones. */
static bool
is_made_up(const json *verdict)
{
	return verdict_is_skipped(verdict) || verdict_passed_on_stand_ins(verdict);
}

static void
keep_observed(json *verdict)
{
	json *observed = json_set(verdict, "observed", json_new_object());

	json_carry(observed, verdict, "status");
	for (size_t i = 0; i < COUNT(failure_fields); i++)
		json_carry(observed, verdict, failure_fields[i]);
}

void
review_verdict(json *verdict, const char *pack, bool keep_copies)
{
	const char *name = json_string(verdict, "name");
	struct review review = {verdict, json_get(verdict, "findings"),
	                        json_get(plan_workflow(name), "expect"), name, false};
	const char *wanted_error = json_string(review.expect, "error");

	keep_observed(verdict);
	json_set(verdict, "expectations", json_new_array());
	json_set(verdict, "comparisons", json_new_array());
	if (wanted_error)
		check_error(&review, wanted_error);
	if (verdict_exit_code(verdict) != EXIT_PASSED)
		return;
	check_assertions(&review);
	check_limits(&review);
	if (!wanted_error && !is_made_up(verdict))
		check_references(&review, pack, keep_copies);
	if (!is_made_up(verdict))
		warn_of_black_images(&review);
	const char *error = findings_sum_up(review.findings);
	if (!error)
		return;
	json_set_string(verdict, "status", "fail");
	json_set_string(verdict, "fault", review.misconfigured ? "usage" : "pack");
	json_set_string(verdict, "reason", REASON_UNEXPECTED);
	json_set_string(verdict, "error", error);
}

json *
review_undo(json *verdict)
{
	json *before = json_new_object();

	JSON_EACH_KEY (key, value, verdict)
		json_set(before, key, json_share(value));
	JSON_EACH_KEY (key, value, json_get(verdict, "observed"))
		json_set(before, key, json_share(value));
	json_set(before, "findings", json_new_array());
	json_set(before, "unchecked", json_new_array());
	return before;
}

bool
review_failed_later(const json *verdict)
{
	return verdict_has_passed(json_get(verdict, "observed")) && !verdict_has_passed(verdict) &&
	       !same(json_string(verdict, "reason"), REASON_UNEXPECTED);
}

const char *
review_objection(json *verdict)
{
	const json *observed = review_undo(verdict), *need = json_at(json_get(verdict, "needs"), 0);

	if (!verdict_has_passed(observed))
		return strf("it failed [%s]", json_string_or(observed, "reason", "no_evidence"));
	/* With references it would be strict, and get nothing from ct-supply. */
	if (need)
		return strf("a workflow with references gets no stand-ins, and it needs %s",
		            need_explain(need));
	if (review_failed_later(verdict))
		return "it failed when it was queued again";
	JSON_EACH (entry, json_get(verdict, "expectations"))
		if (!json_flag(entry, "met") && !same(json_string(entry, "rule"), REFERENCE_RULE))
			return json_string_or(entry, "message", "an expectation was not met");
	return NULL;
}
