#include "run/job.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "base/wake.h"
#include "run/rundir.h"

/* Each path is the job's name between a prefix and a suffix. What vouches for others comes before them. */
static const struct job_file {
	enum job_stage stage;
	const char *prefix, *suffix;
} files[] = {
    {STAGE_QUEUED, "jobs/", "/verdict.json"},
    {STAGE_PHOTOGRAPHED, "jobs/", "/shot.json"},
    {STAGE_PHOTOGRAPHED, "screenshots/", "_executed.png"},
    {STAGE_PHOTOGRAPHED, "thumbnails/screenshots/", "_executed.png"},
    {STAGE_QUEUED, "jobs/", "/queued.json"},
    {STAGE_QUEUED, "jobs/", "/watched.json"},
    {STAGE_QUEUED, "jobs/", "/repeated.json"},
    {STAGE_QUEUED, "jobs/", "/video.json"},
    {STAGE_QUEUED, "jobs/", "/events.ndjson"},
    {STAGE_QUEUED, "jobs/", "/witness.ndjson"},
    {STAGE_QUEUED, "jobs/", "/history.json"},
    {STAGE_QUEUED, "jobs/", "/outputs.json"},
    {STAGE_QUEUED, "jobs/", "/outputs"},
    {STAGE_QUEUED, "jobs/", "/" JOB_COMPARED},
    {STAGE_QUEUED, "jobs/", "/" JOB_PARTS},
    {STAGE_QUEUED, "jobs/", "/" JOB_SECOND},
    {STAGE_QUEUED, "jobs/", "/" JOB_CACHED},
    {STAGE_QUEUED, "videos/", ""},
    {STAGE_QUEUED, "logs/", ".log"},
    {STAGE_QUEUED, "logs/", "_resources.csv"},
    {STAGE_SUPPLIED, "jobs/", "/supply.json"},
    {STAGE_SUPPLIED, "jobs/", "/supplied_prompt.json"},
    {STAGE_SUPPLIED, "jobs/", "/stand_ins"},
    {STAGE_CONVERTED, "jobs/", "/conversion.json"},
    {STAGE_CONVERTED, "jobs/", "/prompt.json"},
    {STAGE_CONVERTED, "jobs/", "/extra_data.json"},
    {STAGE_CONVERTED, "logs/", "_console.log"},
    {STAGE_PLANNED, "screenshots/", ".png"},
    {STAGE_PLANNED, "thumbnails/screenshots/", ".png"},
    {STAGE_PLANNED, "jobs/", ""},
};

static char *
path_of(const struct job_file *file, const char *job)
{
	return run_path("%s%s%s", file->prefix, job, file->suffix);
}

void
job_withdraw(const char *job, enum job_stage from)
{
	for (const struct job_file *file = files; file < files + COUNT(files); file++) {
		if (file->stage < from)
			continue;
		char *path = path_of(file, job);
		file_remove(path);
		free(path);
	}
}

void
job_copy_prompt(const char *job, const char *to)
{
	for (const struct job_file *file = files; file < files + COUNT(files); file++)
		if ((file->stage == STAGE_CONVERTED || file->stage == STAGE_SUPPLIED) &&
		    ends_with(file->suffix, ".json") && file_exists(path_of(file, job)))
			file_copy(path_of(file, job), path_of(file, to));
}

char *
job_prompt_path(const char *job)
{
	char *supplied = job_path(job, "supplied_prompt.json");

	return file_exists(supplied) ? supplied : job_path(job, "prompt.json");
}

static void
add_shown(json *shown, const char *job, const char *prompt_id)
{
	json *history = json_load(job_path(job, "history.json"));

	JSON_EACH_KEY (id, output, json_get(json_get(history, prompt_id), "outputs")) {
		json *known = json_get(shown, id);
		JSON_EACH_KEY (key, values, known ? output : NULL) {
			if (!json_is_array(json_get(known, key)))
				json_set(known, key, json_new_array());
			JSON_EACH (value, values)
				json_add(json_get(known, key), json_share(value));
		}
		if (!known)
			json_set(shown, id, json_share(output));
	}
	json_free(history);
}

json *
job_shown(const struct verdict *verdict)
{
	json *shown = json_new_object();

	add_shown(shown, verdict->name, verdict->prompt_id);
	JSON_EACH (part, verdict->parts)
		add_shown(shown, json_string_or(part, "name", ""), json_string(part, "prompt_id"));
	return shown;
}

json *
job_obtain(const char *workflow, const char *file, const char *program)
{
	json *record = json_load(job_path(workflow, file));

	if (record)
		return record;
	struct proc proc = proc_start(&(struct command){
	    .argv = WORDS(home_program(program), "-d", rundir_name, "--", workflow),
	    .fds = {0, 0, STDERR_FILENO},
	});
	/* Each program keeps the deadlines of its own work. */
	while (!proc_wait(&proc, clock_now() + 3600) && !wake_stop_signal())
		continue;
	proc_stop(&proc, 0);
	record = json_load(job_path(workflow, file));
	if (!record)
		die(proc_exit_code(&proc) == EXIT_USAGE ? EXIT_USAGE : EXIT_TOOL, "%s %s on %s", program,
		    proc_describe_end(&proc), workflow);
	return record;
}

int
watch_exit_code(const char *outcome)
{
	if (same(outcome, WATCH_FINISHED) || same(outcome, WATCH_SKIPPED))
		return EXIT_PASSED;
	return same(outcome, WATCH_LOST) ? EXIT_TOOL : EXIT_PACK;
}

char *
job_log_path(const char *job, const char *suffix)
{
	return run_path(contains(job, "/") ? "jobs/%s/server%s" : "logs/%s%s", job, suffix);
}

bool
queued_was_accepted(const json *queued)
{
	return json_number(queued, "status") == 200 && json_string(json_get(queued, "reply"), "prompt_id");
}

bool
queued_was_skipped(const json *queued)
{
	return json_string(json_get(queued, "unsent"), "skip") != NULL;
}

bool
queued_was_unanswered(const json *queued)
{
	return json_has(queued, "status") && json_number(queued, "status") == 0;
}
