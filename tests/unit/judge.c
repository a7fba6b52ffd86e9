/* Properties of the verdict, over evidence recorded from the real ComfyUI and then damaged. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "judge/traceback.h"
#include "judge/workflow.h"
#include "recording.h"
#include "tap.h"

#define RECORDINGS "tests/replay/recordings"
#define ROUNDS 300

static unsigned seed = 1;

static size_t
below(size_t limit)
{
	return (size_t)rand_r(&seed) % limit;
}

/* Lines are lost at the start (a late reader), at the end (a cut), here and there, or all; or they are late.
 */
static json *
damaged(json *lines, bool may_be_late)
{
	size_t way = below(6), point = below(json_count(lines) + 1);
	json *left = json_new_array();

	for (size_t i = 0; i < json_count(lines); i++) {
		json *line = NULL;
		if ((way == 0 && i < point) || (way == 1 && i >= point) || (way == 2 && !below(3)) ||
		    way == 3)
			continue;
		json_object_deep_copy(json_at(lines, i), &line, NULL);
		if (way == 4 && may_be_late && i >= point)
			json_set_number(line, "t", json_number(line, "t") + 60);
		json_add(left, line);
	}
	return left;
}

static const char *
reason(const struct evidence *evidence)
{
	return json_string_or(stored_verdict(evidence), "reason", "pass");
}

/* Only the witness sees these, so without it the rules give a pass that says what was not checked. */
static bool
is_excused(const char *truth, const json *verdict)
{
	bool needs_witness = same(truth, "blocked") || same(truth, "missing_output");
	bool warned = false;

	JSON_EACH (finding, json_get(verdict, "findings"))
		warned |= same(json_string(finding, "rule"), "unwitnessed-output");
	return json_count(json_get(verdict, "unchecked")) && (warned || needs_witness);
}

static void
test_damage(const char *name, const struct evidence *whole)
{
	const char *truth = reason(whole);
	int silent_passes = 0, changed_by_socket = 0, false_alarms = 0;

	for (int round = 0; round < ROUNDS; round++) {
		struct evidence evidence = *whole;
		evidence.events = damaged(whole->events, true);
		changed_by_socket += !same(reason(&evidence), truth);
		evidence.witness = journal_load(damaged(whole->witness.lines, false));
		false_alarms += same(truth, "pass") && !same(reason(&evidence), "pass");
		evidence.history = below(4) ? whole->history : NULL;
		evidence.watched = below(8) ? whole->watched : NULL;
		evidence.queued = below(8) ? whole->queued : NULL;
		json *verdict = stored_verdict(&evidence);
		if (!same(json_string(verdict, "status"), "pass"))
			continue;
		bool has_the_essentials = evidence.history && evidence.watched && evidence.queued;
		silent_passes += !has_the_essentials || !(same(truth, "pass") || is_excused(truth, verdict));
	}
	if (!ok(!silent_passes && !changed_by_socket && !false_alarms,
	        strf("%s stays %s under damage", name, truth)))
		printf("# %d silent passes, %d changed by the socket, %d false alarms\n", silent_passes,
		       changed_by_socket, false_alarms);
}

static struct evidence
load(const char *name)
{
	return recorded_evidence(json_load(strf(RECORDINGS "/%s.json", name)));
}

static const char *
states(const char *name)
{
	struct evidence evidence = load(name);
	struct list found = {0};

	JSON_EACH (node, json_get(stored_verdict(&evidence), "nodes"))
		list_add(&found, strf("%s:%s", json_string(node, "id"), json_string(node, "state")));
	list_sort(&found);
	return list_join(&found, " ");
}

static void
test_some_outputs_blocked(void)
{
	struct evidence evidence = load("blocker_silent");

	json_add_string(json_at(json_get(evidence.history, "prompt"), 4), "1");
	json *verdict = stored_verdict(&evidence);
	is(json_string(verdict, "status"), "pass", "one blocked output of two passes");
	is(json_string(json_at(json_get(verdict, "findings"), 0), "rule"), "blocked-output",
	   "with a warning");
}

static void
test_unfit_hook(void)
{
	struct evidence evidence = load("too_few_outputs_used");
	json *unfit = evidence.witness.facts[0].unfit = json_new_array();

	json_add_string(unfit, "execution.get_output_data");
	is(reason(&evidence), "missing_output", "a hook that does not fit leaves the other checks");
	evidence = load("success_no_ui");
	evidence.witness.facts[0].unfit = unfit;
	is(json_as_string(json_at(json_get(stored_verdict(&evidence), "unchecked"), 0)),
	   "blocked outputs: the witness does not fit this ComfyUI's execution.get_output_data",
	   "and its own is named as lost");
}

static void
test_short_return_outranks_its_error(void)
{
	struct evidence evidence = load("too_few_outputs_used");
	json *event = json_add(evidence.events, json_new_object());
	json *error = json_set(event, "data", json_new_object());

	json_set_string(event, "type", "execution_error");
	json_set_string(error, "node_id", "3");
	is(reason(&evidence), "missing_output", "a short return outranks the error in its consumer");
	json_set_string(error, "node_id", "1");
	is(reason(&evidence), "node_error", "but not an error elsewhere");
	json_set_string(error, "node_id", "2");
	json_set_string(error, "exception_type", "IndexError");
	is(reason(&evidence), "missing_output", "and ComfyUI's own error over it");
}

static void
test_full_disk(void)
{
	struct evidence evidence = load("exception");

	is(json_string(stored_verdict(&evidence), "fault"), "pack", "an exception is the pack's fault");
	JSON_EACH (error, evidence_events(&evidence, "execution_error"))
		json_set_string(error, "exception_message", "[Errno 28] No space left on device");
	is(json_string(stored_verdict(&evidence), "fault"), "tool", "unless the disk is full");
	JSON_EACH (error, evidence_events(&evidence, "execution_error"))
		json_set_string(error, "exception_message", "No space left on device 0 for another tile");
	is(json_string(stored_verdict(&evidence), "fault"), "pack", "the words alone do not show that");
	json_set_flag(evidence.watched, "disk_full", true);
	is(json_string(stored_verdict(&evidence), "fault"), "tool", "but they do where there is no room");
}

#define FRAME(file, line) "  File \"/ComfyUI/" file "\", line " #line ", in f\n    source\n"
#define PACK_FRAME(line) FRAME("custom_nodes/faults/a.py", line)
#define WITNESS_FRAME FRAME("custom_nodes/ct_witness/running.py", 1)
#define CAUSE "Traceback (most recent call last):\n" PACK_FRAME(1) "KeyError: 'k'\n"
#define CHAIN CAUSE "\nThe above exception was the direct cause of the following exception:\n\n"

static void
test_causes(void)
{
	struct evidence evidence = load("exception");
	const json *failure = json_at(evidence_events(&evidence, "execution_error"), 0);
	const json *alone = stored_verdict(&evidence);
	const char *whole = strf(CHAIN "%s", json_string(alone, "traceback"));

	evidence.log = strf("!!! Exception during processing !!! x\n[ERROR] %s", whole);
	is(json_string(stored_verdict(&evidence), "traceback"), whole, "an exception's cause is in the log");
	evidence.log = "";
	json *fact = json_add(evidence.witness.lines, json_new_object());
	json *cause = json_add(json_set(fact, "causes", json_new_array()), json_new_object());
	json_set_string(fact, "fact", "causes");
	json_set_string(fact, "owner", json_string(failure, "node_id"));
	json_set_string(cause, "traceback", CAUSE);
	evidence.witness = journal_load(evidence.witness.lines);
	const json *verdict = stored_verdict(&evidence);
	is(json_string(verdict, "traceback"), whole, "and in the witness's account");
	ok(json_number(verdict, "line") == json_number(alone, "line"), "the line is the last exception's");
}

static void
test_hang(void)
{
	struct evidence evidence = load("sleep_forever");
	json *stacks = json_set(evidence.watched, "stacks", json_new_array());

	json_add_string(stacks, PACK_FRAME(1));
	json_add_string(stacks, FRAME("execution.py", 2) WITNESS_FRAME);
	is(json_string(stored_verdict(&evidence), "traceback"),
	   "  File \"/ComfyUI/execution.py\", line 2, in f\n    source",
	   "a timeout has the worker's stack, and not that of the pack's idle thread");
	json_add_string(stacks, FRAME("execution.py", 2) PACK_FRAME(3) PACK_FRAME(4));
	ok(json_number(stored_verdict(&evidence), "line") == 4,
	   "or that of the task which waits in the pack");
}

static void
test_refused_write(void)
{
	char *text =
	    text_replace(json_text(json_load(RECORDINGS "/exception.json")), "ValueError", "PermissionError");
	struct evidence denied = recorded_evidence(json_parse(text, strlen(text), NULL)),
	                other = load("exception");

	is(reason(&denied), "node_error", "a PermissionError is the pack's");
	denied.refuses_writes = other.refuses_writes = true;
	is(reason(&denied), "inconclusive", "unless ct refuses writes to the models, for want of mounts");
	is(reason(&other), "node_error", "which excuses no other exception");
}

static void
test_abort_in_cpp(void)
{
	const char *log = "terminate called after throwing an instance of 'c10::AcceleratorError'\n"
	                  "  what():  CUDA error: device-side assert triggered\n"
	                  "For debugging consider passing CUDA_LAUNCH_BLOCKING=1\n\n"
	                  "Fatal Python error: Aborted\n\n"
	                  "Stack (most recent call first):\n"
	                  "  File \"custom_nodes/kernel/__init__.py\", line 19 in run\n";

	is(traceback_last_exception(traceback_of_death(log)),
	   "c10::AcceleratorError: CUDA error: device-side assert triggered",
	   "an abort names the C++ exception that caused it");
}

int
main(void)
{
	struct list files = folder_names(RECORDINGS);

	ok(files.count > 20, "the recordings are there");
	LIST_EACH (file, files) {
		const char *name = copy_bytes(file, strlen(file) - strlen(".json"));
		struct evidence evidence = load(name);
		test_damage(name, &evidence);
	}
	is(states("lazy_unreached"), "1:ran 3:ran 4:ran", "an unrequested lazy input is not covered");
	is(states("blocker_silent"), "1:ran 2:ran 3:blocked", "nor is a blocked node");
	test_some_outputs_blocked();
	test_full_disk();
	test_refused_write();
	test_unfit_hook();
	test_causes();
	test_hang();
	test_abort_in_cpp();
	test_short_return_outranks_its_error();
	return tap_done();
}
