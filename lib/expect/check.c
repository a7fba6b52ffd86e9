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
#include "run/old_side.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/waiver.h"

#define REFERENCE_RULE "reference"
#define QUOTED_BYTES 300
#define RAISED " raised "

struct checking {
	struct verdict *verdict;
	const json *expect;
	bool misconfigured; /* the mistake is in the expectations, not in what the pack did */
};

static void
conclude(struct checking *checking, const char *rule, bool met, const char *message)
{
	json *entry = json_add(checking->verdict->expectations, json_new_object());

	json_set_string(entry, "rule", rule);
	json_set_flag(entry, "met", met);
	json_set_string(entry, "message", message);
	if (!met)
		finding_add(checking->verdict->findings, SEVERITY_ERROR, rule, "%s", message);
}

/* Our own wording and the node's name do not count. A crash or a timeout is nothing to expect. */
static bool
failed_with(const struct checking *checking, const char *wanted)
{
	const struct verdict *verdict = checking->verdict;
	enum reason reason = verdict->ending.reason;

	if (reason == REASON_REJECTED || reason == REASON_INVALID)
		return refusal_says(
		    json_get(json_load(job_path(checking->verdict->name, "queued.json")), "reply"), wanted);
	const char *raised = strstr(text_or(verdict->ending.error, ""), RAISED);
	return reason == REASON_NODE_ERROR && raised && contains(raised + strlen(RAISED), wanted);
}

/* A failure of ours says nothing about the pack. */
static void
check_error(struct checking *checking, const char *wanted)
{
	struct verdict *verdict = checking->verdict;

	if (verdict_has_passed(verdict)) {
		conclude(checking, "expected-error", false,
		         strf("it succeeded, but should fail with \"%s\"", wanted));
	} else if (verdict->ending.fault != EXIT_PACK) {
		return;
	} else if (!failed_with(checking, wanted)) {
		conclude(checking, "expected-error", false,
		         strf("it should fail with the error \"%s\", but failed in another way", wanted));
	} else {
		conclude(checking, "expected-error", true,
		         strf("it failed as expected: %s", verdict->ending.error));
		verdict->ending = (struct ending){.status = STATUS_PASS};
	}
}

static void
check_assertions(struct checking *checking)
{
	const char *input = NULL;

	JSON_EACH (filter, json_get(checking->expect, "assert")) {
		if (!input)
			input = outputs_for_jq(checking->verdict);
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
	finding_add(checking->verdict->findings, SEVERITY_WARNING, "limit-unmeasured",
	            "%s = %g was not checked: the %s cannot be measured in this run", key, limit, what);
	json_add_string(checking->verdict->unchecked, strf("%s, for want of a measurement", key));
}

static void
check_limits(struct checking *checking)
{
	check_limit(checking, "max_seconds", json_object_new_double(checking->verdict->duration_seconds),
	            "time", "s");
	check_limit(checking, "max_ram_gb", verdict_peak(checking->verdict, "ram"), "peak RAM", "GiB");
	check_limit(checking, "max_vram_gb", verdict_peak(checking->verdict, "vram"), "peak VRAM", "GiB");
}

static void
check_references(struct checking *checking, const char *pack, bool keep_copies)
{
	struct references references = references_load(pack, checking->verdict->name);

	if (!is_folder(pack))
		finding_add(checking->verdict->findings, SEVERITY_WARNING, REFERENCE_RULE,
		            "the pack is no longer at %s, so any references in it were not compared", pack);
	if (references.error) {
		checking->misconfigured = true;
		conclude(checking, REFERENCE_RULE, false, references.error);
	}
	if (references.are_for_other_lanes)
		json_add_string(checking->verdict->unchecked,
		                strf("the outputs of %s, which has references only for other lanes",
		                     checking->verdict->name));
	if (!references.outputs)
		return;
	struct comparison how = {"reference", references.folder, checking->expect,
	                         keep_copies ? strf("jobs/%s/" JOB_COMPARED, checking->verdict->name) : NULL};
	json *records = compare_outputs(&how, references.outputs, outputs_of(checking->verdict),
	                                checking->verdict->unchecked);
	size_t matches = json_count(records);
	checking->verdict->comparisons = records;
	JSON_EACH (record, records) {
		if (json_flag(record, "unchecked")) {
			matches--;
			finding_add(checking->verdict->findings, SEVERITY_WARNING, REFERENCE_RULE,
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
			finding_add(checking->verdict->findings, SEVERITY_WARNING, "black-image",
			            "%s is all black, as a picture of NaNs is", output_label(output));
		free(picture.pixels);
	}
}

/* Such outputs say nothing about the real ones. */
static bool
is_made_up(const struct verdict *verdict)
{
	return verdict->ending.status == STATUS_SKIPPED || verdict_passed_on_stand_ins(verdict);
}

static void
fail_for_findings(struct verdict *verdict, enum exit_code fault)
{
	json *waived = verdict->waived ? verdict->waived : json_new_array();

	waivers_apply(verdict->findings, waived, plan_workflow(verdict->name), true);
	if (json_count(waived))
		verdict->waived = waived;
	const char *error = findings_sum_up(verdict->findings);
	if (error && verdict_exit_code(verdict) == EXIT_PASSED)
		verdict->ending = (struct ending){STATUS_FAIL, fault, REASON_UNEXPECTED, .error = error};
}

void
check_verdict(struct verdict *verdict, const char *pack, bool keep_copies)
{
	struct checking checking = {verdict, plan_workflow(verdict->name)->expect, false};
	const char *wanted_error = json_string(checking.expect, "error");

	verdict->observed = ending_save(verdict->ending);
	verdict->expectations = json_new_array();
	verdict->comparisons = json_new_array();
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
check_conclude(struct verdict *verdict)
{
	const char *broken = json_string(plan_workflow(verdict->name)->expect, "broken");

	fail_for_findings(verdict, EXIT_PACK);
	if (broken && verdict_has_passed(verdict) && !verdict_passed_on_stand_ins(verdict)) {
		const char *error = strf(
		    "it passes, but is marked as broken (%s); remove the mark from [test.expect]", broken);
		verdict->ending = (struct ending){STATUS_FAIL, EXIT_PACK, REASON_UNEXPECTED, .error = error};
	} else if (broken && verdict_exit_code(verdict) == EXIT_PACK) {
		ending_skip(&verdict->ending, REASON_KNOWN_BROKEN,
		            strf("known to be broken (%s): %s", broken, verdict->ending.error));
		FINDING_EACH (finding, verdict->findings) {
			if (finding.severity == SEVERITY_ERROR)
				finding.waiver = strf("the mark broken: %s", broken);
			finding_save(&finding);
		}
		fail_for_findings(verdict, EXIT_PACK);
	} else if (old_side_failed_alike(verdict)) {
		ending_skip(&verdict->ending, REASON_KNOWN_BROKEN,
		            strf("it failed at %s too: %s", plan()->since.revision, verdict->ending.error));
		fail_for_findings(verdict, EXIT_PACK);
	}
}

struct verdict
check_undo(const struct verdict *verdict)
{
	struct verdict before = *verdict;

	if (verdict->observed)
		before.ending = ending_load(verdict->observed);
	before.findings = json_new_array();
	before.unchecked = json_new_array();
	before.waived = NULL;
	return before;
}

bool
check_failed_later(const struct verdict *verdict)
{
	return status_of(verdict->observed) == STATUS_PASS && !verdict_has_passed(verdict) &&
	       verdict->ending.reason != REASON_UNEXPECTED && verdict->ending.reason != REASON_KNOWN_BROKEN;
}

const char *
check_objection(const struct verdict *verdict)
{
	struct ending observed = check_undo(verdict).ending;
	const json *need = json_at(verdict->needs, 0);

	if (observed.status != STATUS_PASS)
		return strf("it failed [%s]",
		            reason_name(observed.reason ? observed.reason : REASON_NO_EVIDENCE));
	/* With references it would be strict, and get nothing from ct-supply. */
	if (need)
		return strf("a workflow with references gets no stand-ins, and it needs %s",
		            need_explain(need));
	if (check_failed_later(verdict))
		return "it failed when it was queued again";
	JSON_EACH (entry, verdict->expectations)
		if (!json_flag(entry, "met") && !same(json_string(entry, "rule"), REFERENCE_RULE))
			return json_string_or(entry, "message", "an expectation was not met");
	return NULL;
}
