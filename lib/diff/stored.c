#include "diff/stored.h"

#include "base/text.h"
#include "diff/change.h"
#include "run/plan.h"
#include "run/step.h"
#include "run/verdict.h"

/* Below these, a difference is the machine's noise. */
#define NOTABLE_RATIO 1.25
#define NOTABLE_SECONDS 1.0
#define NOTABLE_GIB 0.25

struct stored_run
stored_run_open(const char *folder)
{
	struct stored_run run = {.folder = folder, .plan = plan_of(folder)};
	struct step_result registration = step_load_from(folder, LEVEL_REGISTRATION);
	const json *object_info = json_load(strf("%s/object_info.json", folder));

	run.install = installation_of(folder);
	if (registration.status == STATUS_PASS && json_is_object(object_info))
		run.interface = (struct interface){json_get(registration.facts, "nodes"), object_info,
		                                   json_get(registration.facts, "replaced_types")};
	return run;
}

static const char *
verdict_word(struct ending ending)
{
	const char *status = ending.status == STATUS_BLOCKED ? "not run" : status_name(ending.status);

	return ending.reason ? strf("%s (%s)", status, reason_name(ending.reason)) : status;
}

static struct ending
ending_of_level(const struct stored_run *run, enum level level)
{
	struct step_result step = step_load_from(run->folder, level);

	return (struct ending){.status = step.status, .error = step.error};
}

static void
compare_results(const char *kind, const char *name, struct ending old, struct ending new, json *changes)
{
	const char *error = new.status == STATUS_FAIL ? new.error : NULL;

	if (!same(verdict_word(old), verdict_word(new)))
		change_add(changes, kind, name, NULL, "%s, now %s%s%s", verdict_word(old), verdict_word(new),
		           error ? ": " : "",
		           error ? text_shorten(text_split(strf("%s\n.", error), "\n").items[0], 300) : "");
}

static void
compare_amount(json *changes, const char *kind, const char *name, double old, double new, double notable,
               const char *unit)
{
	double low = old < new ? old : new, high = old < new ? new : old;

	if (low > 0 && high >= low * NOTABLE_RATIO && high - low >= notable)
		change_add(changes, kind, name, NULL, "%.2f %s, now %.2f %s", old, unit, new, unit);
}

static void
compare_workflow(const struct stored_run *runs[2], const char *name, json *changes)
{
	struct verdict old = verdict_load(json_load(strf("%s/jobs/%s/verdict.json", runs[0]->folder, name)));
	struct verdict new = verdict_load(json_load(strf("%s/jobs/%s/verdict.json", runs[1]->folder, name)));

	compare_results("workflow", name, old.ending, new.ending, changes);
	if (verdict_has_passed(&old) && verdict_has_passed(&new)) {
		compare_amount(changes, "time", name, old.duration_seconds, new.duration_seconds,
		               NOTABLE_SECONDS, "s");
		for (const char *const *memory = WORDS("ram", "vram"); *memory; memory++)
			compare_amount(
			    changes, *memory, name, json_object_get_double(verdict_peak(&old, *memory)),
			    json_object_get_double(verdict_peak(&new, *memory)), NOTABLE_GIB, "GiB");
	}
	json_free(old.document);
	json_free(new.document);
}

static void
compare_version(const char *kind, const char *name, const char *old, const char *new, json *changes)
{
	if ((old || new) && !same(old, new))
		change_add(changes, kind, name, NULL, "%s, now %s", old ? old : "absent",
		           new ? new : "absent");
}

static void
compare_installs(const struct installation *old, const struct installation *new, json *changes)
{
	const json *before = old->packages, *after = new->packages;

	if (old->comfyui_version && new->comfyui_version)
		compare_version("version", "comfyui_version", old->comfyui_version, new->comfyui_version,
		                changes);
	if (old->comfyui_commit && new->comfyui_commit)
		compare_version("version", "comfyui_commit", old->comfyui_commit, new->comfyui_commit,
		                changes);
	if (old->python_version && new->python_version)
		compare_version("version", "python_version", old->python_version, new->python_version,
		                changes);
	if (!before || !after)
		return;
	JSON_EACH_KEY (name, version, before)
		compare_version("package", name, json_as_string(version), json_string(after, name), changes);
	JSON_EACH_KEY (name, version, after)
		if (!json_has(before, name))
			compare_version("package", name, NULL, json_as_string(version), changes);
}

static bool
runs_workflows(const struct stored_run *run)
{
	return run->plan->levels & (LEVEL_BIT(LEVEL_EXECUTION) | LEVEL_BIT(LEVEL_EXECUTION_LIGHT));
}

void
stored_runs_compare(const struct stored_run *old, const struct stored_run *new, json *changes)
{
	const struct stored_run *runs[] = {old, new};
	json *workflows = json_new_object();

	/* What only one of the runs was asked to do has not changed. */
	for (enum level level = 0; level < LEVEL_COUNT; level++)
		if (old->plan->levels & new->plan->levels & LEVEL_BIT(level))
			compare_results("level", levels[level].name, ending_of_level(old, level),
			                ending_of_level(new, level), changes);
	for (size_t i = 0; i < COUNT(runs) && runs_workflows(old) && runs_workflows(new); i++)
		WORKFLOW_EACH (workflow, runs[i]->plan)
			json_set(workflows, workflow->name, NULL);
	JSON_EACH_KEY (name, unused, workflows)
		compare_workflow(runs, name, changes);
	compare_installs(old->install, new->install, changes);
}
