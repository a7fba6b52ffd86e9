#include "diff/stored.h"

#include "base/text.h"
#include "diff/change.h"
#include "run/plan.h"

/* Below these, a difference is the machine's noise. */
#define NOTABLE_RATIO 1.25
#define NOTABLE_SECONDS 1.0
#define NOTABLE_GIB 0.25

static json *
load_step(const struct stored_run *run, const char *level)
{
	return json_load(strf("%s/steps/%s.json", run->folder, level));
}

struct stored_run
stored_run_open(const char *folder)
{
	struct stored_run run = {.folder = folder, .plan = plan_of(folder)};
	const json *registration = load_step(&run, levels[LEVEL_REGISTRATION].name),
	           *facts = json_get(registration, "facts");
	const json *object_info = json_load(strf("%s/object_info.json", folder));

	run.install = json_get(load_step(&run, levels[LEVEL_INSTALL].name), "facts");
	if (same(json_string(registration, "status"), "pass") && json_is_object(object_info))
		run.interface = (struct interface){json_get(facts, "nodes"), object_info,
		                                   json_get(facts, "replaced_types")};
	return run;
}

static const char *
verdict_word(const json *result)
{
	const char *status = json_string_or(result, "status", "not run"),
	           *reason = json_string(result, "reason");

	return reason ? strf("%s (%s)", status, reason) : status;
}

static void
compare_results(const char *kind, const char *name, const json *old, const json *new, json *changes)
{
	const char *error = same(json_string(new, "status"), "fail") ? json_string(new, "error") : NULL;

	if (!same(verdict_word(old), verdict_word(new)))
		change_add(changes, kind, name, NULL, "%s, now %s%s%s", verdict_word(old), verdict_word(new),
		           error ? ": " : "",
		           error ? text_shorten(text_split(strf("%s\n.", error), "\n").items[0], 300) : "");
}

static void
compare_amount(json *changes, const char *kind, const char *name, const double amounts[2], double notable,
               const char *unit)
{
	double low = amounts[amounts[0] > amounts[1]], high = amounts[amounts[0] <= amounts[1]];

	if (low > 0 && high >= low * NOTABLE_RATIO && high - low >= notable)
		change_add(changes, kind, name, NULL, "%.2f %s, now %.2f %s", amounts[0], unit, amounts[1],
		           unit);
}

static double
peak(const json *verdict, const char *memory)
{
	return json_number(json_get(json_get(verdict, "resources"), memory), "peak");
}

static void
compare_workflow(const struct stored_run *runs[2], const char *name, json *changes)
{
	json *old = json_load(strf("%s/jobs/%s/verdict.json", runs[0]->folder, name));
	json *new = json_load(strf("%s/jobs/%s/verdict.json", runs[1]->folder, name));

	compare_results("workflow", name, old, new, changes);
	if (same(json_string(old, "status"), "pass") && same(json_string(new, "status"), "pass")) {
		compare_amount(
		    changes, "time", name,
		    (double[]){json_number(old, "duration_seconds"), json_number(new, "duration_seconds")},
		    NOTABLE_SECONDS, "s");
		for (const char *const *memory = WORDS("ram", "vram"); *memory; memory++)
			compare_amount(changes, *memory, name,
			               (double[]){peak(old, *memory), peak(new, *memory)}, NOTABLE_GIB,
			               "GiB");
	}
	json_free(old);
	json_free(new);
}

static void
compare_version(const char *kind, const char *name, const char *old, const char *new, json *changes)
{
	if ((old || new) && !same(old, new))
		change_add(changes, kind, name, NULL, "%s, now %s", old ? old : "absent",
		           new ? new : "absent");
}

static void
compare_installs(const json *old, const json *new, json *changes)
{
	const json *before = json_get(old, "packages"), *after = json_get(new, "packages");

	for (const char *const *fact = WORDS("comfyui_version", "comfyui_commit", "python_version"); *fact;
	     fact++)
		if (json_string(old, *fact) && json_string(new, *fact))
			compare_version("version", *fact, json_string(old, *fact), json_string(new, *fact),
			                changes);
	if (!before || !after)
		return;
	JSON_EACH_KEY (name, version, before)
		compare_version("package", name, json_as_string(version), json_string(after, name), changes);
	JSON_EACH_KEY (name, version, after)
		if (!json_has(before, name))
			compare_version("package", name, NULL, json_as_string(version), changes);
}

void
stored_runs_compare(const struct stored_run *old, const struct stored_run *new, json *changes)
{
	const struct stored_run *runs[] = {old, new};
	json *workflows = json_new_object();

	for (enum level level = 0; level < LEVEL_COUNT; level++)
		compare_results("level", levels[level].name, load_step(old, levels[level].name),
		                load_step(new, levels[level].name), changes);
	for (size_t i = 0; i < COUNT(runs); i++)
		JSON_EACH (workflow, json_get(runs[i]->plan, "workflows"))
			json_set(workflows, json_string_or(workflow, "name", ""), NULL);
	JSON_EACH_KEY (name, unused, workflows)
		compare_workflow(runs, name, changes);
	compare_installs(old->install, new->install, changes);
}
