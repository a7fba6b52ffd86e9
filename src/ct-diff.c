/* ct-diff: what changed between two runs, and whether that breaks saved workflows. */
#include <stdio.h>

#include "base/text.h"
#include "diff/behaviour.h"
#include "diff/change.h"
#include "diff/since.h"
#include "run/old_side.h"
#include "run/rundir.h"

static bool as_json, note;
static const char *since;

static const struct cli cli = {
    .name = "ct-diff",
    .operands = "OLD_RUN NEW_RUN | --since REV [PACK]",
    .summary = "List what changed between two runs, and fail if that breaks users' saved workflows.",
    .max_operands = 2,
    .options =
        (const struct cli_option[]){
            {0, "since", "REV", "compare the pack with this commit of its repository", .value = &since},
            {0, "json", NULL, "print JSON", .flag = &as_json},
            {0, "note", NULL, "note the breaking changes in NEW_RUN, for its reports", .flag = &note},
            {0},
        },
};

static json *
breaking_or_not(const json *changes, bool breaking)
{
	json *chosen = json_new_array();

	JSON_EACH (change, changes)
		if (json_flag(change, "breaking") == breaking)
			json_add(chosen, json_share(change));
	return chosen;
}

static void
print_group(enum tone tone, const char *title, const json *changes, bool with_kind)
{
	if (json_count(changes))
		say_as(tone, title, "(%zu)", json_count(changes));
	JSON_EACH (change, changes) {
		say("  %s%s: %s", with_kind ? strf("%s ", json_string(change, "kind")) : "",
		    json_string(change, "subject"), json_string(change, "message"));
		if (json_string(change, "effect"))
			say("    so: %s", json_string(change, "effect"));
	}
}

static void
print_text(const json *result)
{
	print_group(TONE_BAD, "Breaking changes", json_get(result, "breaking"), false);
	print_group(TONE_GOOD, "Safe changes", json_get(result, "safe"), false);
	print_group(TONE_PLAIN, "Other differences", json_get(result, "other"), true);
	if (json_flag(result, "compatible"))
		say("No change breaks saved workflows.");
}

static void
note_in_run(const json *breaking)
{
	json *record = json_new_object(), *findings = json_set(record, "findings", json_new_array());

	JSON_EACH (change, breaking)
		finding_add(findings, SEVERITY_WARNING, "breaking-change", "%s", change_describe(change));
	rundir_retract_reports();
	json_save(run_path("diff.json"), record);
}

static void
compare_behaviour(const struct stored_run *old, const struct stored_run *new, json *breaking, json *other)
{
	struct behaviour_changes changes = behaviour_compare(old, new, "before");
	json *mended = findings_of_run(old->folder), *findings = findings_of_run(new->folder);

	ITEM_EACH (struct behaviour_change, change, changes) {
		struct finding finding = change->finding;
		const char *subject = text_or(json_as_string(json_at(finding.nodes, 0)), finding.source);
		bool breaks = finding.severity == SEVERITY_ERROR;
		change_add(breaks ? breaking : other, finding.rule, subject,
		           breaks ? "workflows that use it so fail" : NULL, "%s", finding.message);
	}
	JSON_EACH (words, changes.unchecked)
		change_add(other, "unchecked", "results", NULL, "%s", json_as_string(words));
	FINDING_EACH (finding, findings)
		json_object_object_del(finding.document, "is_old");
	findings_match(mended, findings, NULL);
	FINDING_EACH (finding, old->plan->levels == new->plan->levels ? findings : NULL)
		if (!finding.is_old)
			change_add(other, "new-finding", finding.of, NULL, "%s", finding_describe(finding));
	FINDING_EACH (finding, old->plan->levels == new->plan->levels ? mended : NULL)
		change_add(other, "mended-finding", finding.of, NULL, "%s", finding_describe(finding));
}

int
main(int argc, char **argv)
{
	struct list operands = cli_parse(&cli, argc, argv);

	if (since ? operands.count > 1 || note : operands.count < 2)
		die(EXIT_USAGE, "usage: ct-diff [--json] [--note] OLD_RUN NEW_RUN, or ct-diff [--json] "
		                "--since REV [PACK]");
	if (since)
		operands = since_make_runs(operands.count ? operands.items[0] : ".", since);
	struct stored_run old = stored_run_open(operands.items[0]), new = stored_run_open(operands.items[1]);
	const struct stored_run *without_nodes = !old.interface.nodes   ? &old
	                                         : !new.interface.nodes ? &new
	                                                                : NULL;
	json *result = json_new_object(), *changes = json_new_array();

	if (!without_nodes)
		interface_compare(&old.interface, &new.interface, changes);
	json *breaking = breaking_or_not(changes, true), *other = json_new_array();
	stored_runs_compare(&old, &new, other);
	rundir_name = new.folder;
	if (!without_nodes)
		compare_behaviour(&old, &new, breaking, other);
	json_set_number(result, "format", RUN_FORMAT);
	json_set(result, "compatible", without_nodes ? NULL : json_object_new_boolean(!json_count(breaking)));
	json_set(result, "breaking", breaking);
	json_set(result, "safe", breaking_or_not(changes, false));
	json_set(result, "other", other);

	if (as_json)
		puts(json_text(result));
	else
		print_text(result);
	if (without_nodes)
		die(EXIT_USAGE, "the nodes were not compared: registration did not pass in %s",
		    without_nodes->folder);
	if (note)
		note_in_run(breaking);
	return json_count(breaking) ? EXIT_PACK : EXIT_PASSED;
}
