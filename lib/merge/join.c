#include "merge/join.h"

#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "judge/case_file.h"
#include "merge/steps.h"
#include "run/lines.h"
#include "run/status.h"

#define PROGRAM_TIMEOUT_SECONDS 3600

/* Every shard has a copy of every workflow, and only one has its results. */
static bool
is_job_of_another(const struct shard_run *shard, const char *file)
{
	const char *job = path_within(file, "jobs");

	if (!job)
		return false;
	JSON_EACH (workflow, json_get(shard->plan, "workflows"))
		if (path_within(job, json_string(workflow, "name")))
			return !shard_owns(shard, workflow);
	return false;
}

static void
append(const char *heading, const char *from, const char *to)
{
	struct buf text = {0};
	int log = file_open_log(to);

	buf_printf(&text, "%s", heading);
	file_read_from(from, 0, (size_t)file_size(from), &text);
	if (text.length && text.data[text.length - 1] != '\n')
		buf_printf(&text, "\n");
	if (!write_all(log, text.data, text.length) || close(log) < 0)
		die(EXIT_TOOL, "cannot write %s:", to);
	buf_free(&text);
}

static bool
is_joined(const char *file)
{
	return path_within(file, "steps") || same(file, "plan.json") || same(file, "run.json") ||
	       same(file, "models.json") || same(file, LINES_FILE);
}

static void
copy_records(const struct shard_run *shard, const char *folder)
{
	LIST_EACH (file, shard->files) {
		const char *from = strf("%s/%s", shard->name, file), *to = strf("%s/%s", folder, file);
		if (same(file, "results.json") || (shard->count > 1 && is_joined(file)) ||
		    is_job_of_another(shard, file))
			continue;
		if (shard->count > 1 && !strchr(file, '/') && ends_with(file, ".log"))
			append(strf("== shard %ld/%ld\n", shard->index, shard->count), from, to);
		else if (same(file, CASE_FILE) || same(file, GPU_CASE_FILE))
			append("", from, to);
		else if (!file_exists(to))
			file_copy(from, to);
	}
}

/* The first shard's plan, since it never lacks workflows for the others' sake. */
static json *
joint_plan(struct shard_runs shards)
{
	json *plan = shard_load(shards.each, "plan.json"), *workflows = json_new_array();

	JSON_EACH (planned, json_get(plan, "workflows")) {
		const struct shard_run *owner = &shards.each[(size_t)json_number(planned, "shard") - 1];
		json *own = json_at(json_get(owner->plan, "workflows"), json_count(workflows));
		json_object_object_del(json_add(workflows, json_copy(own)), "shard");
	}
	json_set(plan, "workflows", workflows);
	json_set(plan, "shard", NULL);
	SHARD_EACH (shard, shards)
		json_unite(json_get(plan, "warnings"), json_get(shard->plan, "warnings"));
	return plan;
}

/* Whatever changes a result removes results.json, so one that is there tells how the shard ended. */
static const char *
why_unfinished(const struct shard_run *shard)
{
	json *results = shard_load(shard, "results.json");

	if (!json_has(results, "unfinished"))
		return "it has no results.json";
	if (!json_flag(results, "unfinished"))
		return NULL;
	return json_string_or(results, "stopped", "some of its results are missing");
}

static void
join_run_files(struct shard_runs shards, const char *folder)
{
	json *ending = json_new_object();
	struct list unfinished = {0};

	SHARD_EACH (shard, shards) {
		const char *cause = why_unfinished(shard);
		json_unite(ending, shard_load(shard, "run.json"));
		if (cause)
			list_add(&unfinished,
			         strf("shard %ld/%ld did not finish: %s", shard->index, shard->count, cause));
	}
	if (unfinished.count)
		json_set_string(ending, "stopped", list_join(&unfinished, "; "));
	if (json_count(ending))
		json_save(strf("%s/run.json", folder), ending);
}

/* Each shard has the models that its own workflows fetched. */
static void
join_models(struct shard_runs shards, const char *folder)
{
	json *models = json_new_object();

	SHARD_EACH (shard, shards)
		json_unite(models, shard_load(shard, "models.json"));
	if (json_count(models))
		json_save(strf("%s/models.json", folder), models);
}

static void
join_lines(struct shard_runs shards, const char *folder)
{
	json *lines = json_new_object();

	SHARD_EACH (shard, shards)
		lines_unite(lines, shard_load(shard, LINES_FILE));
	if (json_count(lines))
		json_save(strf("%s/" LINES_FILE, folder), lines);
}

static enum exit_code
run_program(const char *const *words, const char *folder, bool show_output)
{
	const char *program = words[0];
	struct proc proc = proc_start(&(struct command){
	    .argv = WORDS(home_program(program), "-d", folder, words[1]),
	    .fds = {0, show_output ? STDOUT_FILENO : 0, show_output ? STDERR_FILENO : 0},
	});

	proc_wait(&proc, clock_now() + PROGRAM_TIMEOUT_SECONDS);
	proc_stop(&proc, 0);
	int code = proc_exit_code(&proc);
	if (code >= EXIT_PASSED && code <= EXIT_TOOL)
		return (enum exit_code)code;
	warn("%s -d %s %s", program, folder, proc_describe_end(&proc));
	return EXIT_TOOL;
}

/* Each shard's error counts only its own workflows. */
static void
recount(json *step, enum level level, const char *folder, const char *path)
{
	run_program(levels[level].command, folder, false);
	json *recounted = json_load(path);
	if (same(json_string(recounted, "fault"), json_string(step, "fault")))
		json_carry(step, recounted, "error");
}

/* A shard that skipped the level has none, and nor has one that an older ct stored. */
static bool
all_have_cases(struct shard_runs shards)
{
	SHARD_EACH (shard, shards)
		if (!list_has(&shard->files, CASE_FILE))
			return false;
	return true;
}

static void
judge_cases(const json *joint, enum level level, const char *folder, const char *path)
{
	run_program(levels[level].judge, folder, false);
	json *step = json_load(path);
	if (!step)
		return;
	json_carry(step, joint, "duration_seconds");
	json_save(path, step);
}

static void
join_steps(struct shard_runs shards, const char *folder)
{
	for (enum level level = 0; level < LEVEL_COUNT; level++) {
		const char *path = strf("%s/steps/%s.json", folder, levels[level].name);
		json *step = steps_join(shards, level);
		if (!step)
			continue;
		if (levels[level].each_workflow && json_string(step, "fault"))
			recount(step, level, folder, path);
		json_save(path, step);
		if (levels[level].judge[0] && fault_of(step) <= EXIT_PACK && all_have_cases(shards))
			judge_cases(step, level, folder, path);
	}
}

enum exit_code
shards_join(struct shard_runs shards, const char *folder)
{
	SHARD_EACH (shard, shards)
		copy_records(shard, folder);
	if (shards.count > 1) {
		json_save(strf("%s/plan.json", folder), joint_plan(shards));
		join_steps(shards, folder);
		join_run_files(shards, folder);
		join_models(shards, folder);
		join_lines(shards, folder);
	}
	return run_program(WORDS("ct-report"), folder, true);
}
