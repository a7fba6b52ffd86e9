#include "expect/check.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "expect/comparison.h"
#include "expect/output.h"
#include "expect/reference.h"
#include "jq/assertion.h"
#include "judge/refusal.h"
#include "picture/pixels.h"
#include "run/finding.h"
#include "run/job.h"
#include "run/need.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/verdict.h"
#include "run/waiver.h"

#define REFERENCE_RULE "reference"
#define QUOTED_BYTES 300
#define RAISED " raised "

struct checking {
	json *verdict, *findings;
	const json *expect;
	const char *name;
	bool misconfigured; /* the mistake is in the expectations, not in what the pack did */
};

static void
conclude(struct checking *checking, const char *rule, bool met, const char *message)
{
	json *entry = json_add(json_get(checking->verdict, "expectations"), json_new_object());

	json_set_string(entry, "rule", rule);
	json_set_flag(entry, "met", met);
	json_set_string(entry, "message", message);
	if (!met)
		finding_add(checking->findings, SEVERITY_ERROR, rule, "%s", message);
}

/* Our own wording and the node's name do not count. A crash or a timeout is nothing to expect. */
static bool
failed_with(const struct checking *checking, const char *wanted)
{
	const json *verdict = checking->verdict;
	enum reason reason = reason_of(verdict);

	if (reason == REASON_REJECTED || reason == REASON_INVALID)
		return refusal_says(json_get(json_load(job_path(checking->name, "queued.json")), "reply"),
		                    wanted);
	const char *raised = strstr(json_string_or(verdict, "error", ""), RAISED);
	return reason == REASON_NODE_ERROR && raised && contains(raised + strlen(RAISED), wanted);
}

/* A failure of ours says nothing about the pack. */
static void
check_error(struct checking *checking, const char *wanted)
{
	json *verdict = checking->verdict;
	const char *error = json_string(verdict, "error");

	if (verdict_has_passed(verdict)) {
		conclude(checking, "expected-error", false,
		         strf("it succeeded, but should fail with \"%s\"", wanted));
	} else if (fault_of(verdict) != EXIT_PACK) {
		return;
	} else if (!failed_with(checking, wanted)) {
		conclude(checking, "expected-error", false,
		         strf("it should fail with the error \"%s\", but failed in another way", wanted));
	} else {
		conclude(checking, "expected-error", true, strf("it failed as expected: %s", error));
		ending_save(verdict, (struct ending){.status = STATUS_PASS});
	}
}

static void
check_assertions(struct checking *checking)
{
	const char *input = NULL;

	JSON_EACH (filter, json_get(checking->expect, "assert")) {
		if (!input)
			input = outputs_for_jq(checking->name, checking->verdict);
		struct assertion_result result = assertion_run(json_as_string(filter), input);
		checking->misconfigured |= result.timed_out;
		conclude(checking, "assertion", !result.failure,
		         strf("the assertion `%s` %s",
		              text_shorten(text_trim(json_as_string(filter)), QUOTED_BYTES),
		              result.failure ? result.failure : "holds"));
	}
}

static void
check_limit(struct checking *checking, const char *key, json *measured, const char *what, const char *unit)
{
	double limit = json_number(checking->expect, key), value = json_object_get_double(measured);

	if (!json_has(checking->expect, key))
		return;
	if (json_is_number(measured)) {
		conclude(checking, "limit", value <= limit,
		         strf("its %s was %.4g %s, %s %s = %g", what, value, unit,
		              value <= limit ? "within" : "over", key, limit));
		return;
	}
	finding_add(checking->findings, SEVERITY_WARNING, "limit-unmeasured",
	            "%s = %g was not checked: the %s cannot be measured in this run", key, limit, what);
	json_add_string(json_get(checking->verdict, "unchecked"), strf("%s, for want of a measurement", key));
}

static void
check_limits(struct checking *checking)
{
	const json *resources = json_get(checking->verdict, "resources");

	check_limit(checking, "max_seconds", json_get(checking->verdict, "duration_seconds"), "time", "s");
	check_limit(checking, "max_ram_gb", json_get(json_get(resources, "ram"), "peak"), "peak RAM", "GiB");
	check_limit(checking, "max_vram_gb", json_get(json_get(resources, "vram"), "peak"), "peak VRAM",
	            "GiB");
}

static void
check_references(struct checking *checking, const char *pack, bool keep_copies)
{
	struct references references = references_load(pack, checking->name);

	if (!is_folder(pack))
		finding_add(checking->findings, SEVERITY_WARNING, REFERENCE_RULE,
		            "the pack is no longer at %s, so any references in it were not compared", pack);
	if (references.error) {
		checking->misconfigured = true;
		conclude(checking, REFERENCE_RULE, false, references.error);
	}
	if (references.are_for_other_lanes)
		json_add_string(
		    json_get(checking->verdict, "unchecked"),
		    strf("the outputs of %s, which has references only for other lanes", checking->name));
	if (!references.outputs)
		return;
	struct comparison how = {"reference", references.folder, checking->expect,
	                         keep_copies ? strf("jobs/%s/" JOB_COMPARED, checking->name) : NULL};
	json *records =
	    compare_outputs(&how, references.outputs, outputs_of(checking->name, checking->verdict),
	                    json_get(checking->verdict, "unchecked"));
	size_t matches = json_count(records);
	JSON_EACH (record, json_set(checking->verdict, "comparisons", records)) {
		if (json_flag(record, "unchecked")) {
			matches--;
			finding_add(checking->findings, SEVERITY_WARNING, REFERENCE_RULE,
			            "the reference does not hold the contents of %s, so they were not "
			            "compared; renew it with ct-expect --accept",
			            output_label(record));
		}
		if (!json_string(record, "mismatch"))
			continue;
		matches--;
		conclude(checking, REFERENCE_RULE, false,
		         strf("against the references, %s", json_string(record, "mismatch")));
	}
	if (matches)
		conclude(checking, REFERENCE_RULE, true,
		         strf("%zu of %zu output%s matched the references", matches, json_count(records),
		              plural(json_count(records))));
}

static void
warn_of_black_images(struct checking *checking)
{
	JSON_EACH (output, outputs_not_ignored(outputs_that_are_files(checking->verdict), checking->expect)) {
		const char *path = json_string(output, "path");
		struct picture picture;
		if (!path || !output_is(output, "image") || pixels_load(run_path("%s", path), &picture))
			continue;
		if (pixels_are_black(&picture))
			finding_add(checking->findings, SEVERITY_WARNING, "black-image",
			            "%s is all black, as a picture of NaNs is", output_label(output));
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
fail_for_findings(json *verdict, enum exit_code fault)
{
	json *waived =
	    json_has(verdict, "waived") ? json_share(json_get(verdict, "waived")) : json_new_array();

	waivers_apply(json_get(verdict, "findings"), waived, plan_workflow(json_string(verdict, "name")));
	if (json_count(waived))
		json_set(verdict, "waived", waived);
	const char *error = findings_sum_up(json_get(verdict, "findings"));
	if (error && verdict_exit_code(verdict) == EXIT_PASSED)
		ending_save(verdict, (struct ending){.status = STATUS_FAIL,
		                                     .fault = fault,
		                                     .reason = REASON_UNEXPECTED,
		                                     .error = error});
}

void
check_verdict(json *verdict, const char *pack, bool keep_copies)
{
	const char *name = json_string(verdict, "name");
	struct checking checking = {verdict, json_get(verdict, "findings"), plan_workflow(name)->expect, name,
	                            false};
	const char *wanted_error = json_string(checking.expect, "error");

	ending_save(json_set(verdict, "observed", json_new_object()), ending_load(verdict));
	json_set(verdict, "expectations", json_new_array());
	json_set(verdict, "comparisons", json_new_array());
	if (wanted_error)
		check_error(&checking, wanted_error);
	if (verdict_exit_code(verdict) != EXIT_PASSED)
		return;
	check_assertions(&checking);
	check_limits(&checking);
	if (!wanted_error && !is_made_up(verdict))
		check_references(&checking, pack, keep_copies);
	if (!is_made_up(verdict))
		warn_of_black_images(&checking);
	fail_for_findings(verdict, checking.misconfigured ? EXIT_USAGE : EXIT_PACK);
}

void
check_conclude(json *verdict)
{
	const char *broken = json_string(plan_workflow(json_string(verdict, "name"))->expect, "broken");

	fail_for_findings(verdict, EXIT_PACK);
	if (broken && verdict_has_passed(verdict) && !verdict_passed_on_stand_ins(verdict)) {
		const char *error = strf(
		    "it passes, but is marked as broken (%s); remove the mark from [test.expect]", broken);
		ending_save(verdict, (struct ending){.status = STATUS_FAIL,
		                                     .fault = EXIT_PACK,
		                                     .reason = REASON_UNEXPECTED,
		                                     .error = error});
	} else if (broken && verdict_exit_code(verdict) == EXIT_PACK) {
		struct ending ending = ending_load(verdict);
		ending.error = strf("known to be broken (%s): %s", broken, ending.error);
		ending.status = STATUS_SKIPPED;
		ending.fault = EXIT_PASSED;
		ending.reason = REASON_KNOWN_BROKEN;
		ending_save(verdict, ending);
		FINDING_EACH (finding, json_get(verdict, "findings")) {
			if (finding.severity == SEVERITY_ERROR)
				finding.waiver = strf("the mark broken: %s", broken);
			finding_save(&finding);
		}
		fail_for_findings(verdict, EXIT_PACK);
	}
}

json *
check_undo(json *verdict)
{
	json *before = json_new_object();

	JSON_EACH_KEY (key, value, verdict)
		json_set(before, key, json_share(value));
	JSON_EACH_KEY (key, value, json_get(verdict, "observed"))
		json_set(before, key, json_share(value));
	json_set(before, "findings", json_new_array());
	json_object_object_del(before, "waived");
	json_set(before, "unchecked", json_new_array());
	return before;
}

bool
check_failed_later(const json *verdict)
{
	return verdict_has_passed(json_get(verdict, "observed")) && !verdict_has_passed(verdict) &&
	       reason_of(verdict) != REASON_UNEXPECTED && reason_of(verdict) != REASON_KNOWN_BROKEN;
}

const char *
check_objection(json *verdict)
{
	const json *observed = check_undo(verdict), *need = json_at(json_get(verdict, "needs"), 0);

	if (!verdict_has_passed(observed))
		return strf("it failed [%s]", json_string_or(observed, "reason", "no_evidence"));
	/* With references it would be strict, and get nothing from ct-supply. */
	if (need)
		return strf("a workflow with references gets no stand-ins, and it needs %s",
		            need_explain(need));
	if (check_failed_later(verdict))
		return "it failed when it was queued again";
	JSON_EACH (entry, json_get(verdict, "expectations"))
		if (!json_flag(entry, "met") && !same(json_string(entry, "rule"), REFERENCE_RULE))
			return json_string_or(entry, "message", "an expectation was not met");
	return NULL;
}
