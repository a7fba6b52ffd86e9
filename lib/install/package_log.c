#include "install/package_log.h"

#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "base/wake.h"
#include "install/python.h"

#define AUDIT_SECONDS 120

static const char *
version(const json *description, const char *name)
{
	return json_string(json_get(description, "packages"), name);
}

static const char *
identity(const json *description, const char *name)
{
	return strf("%s %s", json_string_or(json_get(description, "packages"), name, ""),
	            json_string_or(json_get(description, "builds"), name, ""));
}

/* The packages of before that are gone or different, with the versions that they had. */
static json *
displaced(const json *before, const json *after)
{
	json *old = json_new_object();

	JSON_EACH_KEY (name, was, json_get(before, "packages"))
		if (!same(identity(before, name), identity(after, name)))
			json_set(old, name, json_share(was));
	return old;
}

static json *
audit(const struct package_log *log, const char *requirements, json *old_versions)
{
	json *question = json_new_object();

	json_set_string(question, "venv", log->venv);
	json_set_string(question, "comfyui_requirements", strf("%s/requirements.txt", log->comfyui));
	json_set_string(question, "pack_requirements", requirements);
	json_set(question, "old_versions", old_versions);
	const char *input = json_text(question);
	struct capture said = {.input = input, .input_length = strlen(input)};
	struct command command = {
	    .argv = WORDS(python_of(log->base->venv), "-IB", home_data("tools/audit_packages.py"))};

	struct cache_entry base = cache_open(log->base->entry.folder);
	int status = proc_run(&command, AUDIT_SECONDS, &said);
	cache_close(&base);
	wake_die_if_stopped();
	json *lines = json_parse_lines(said.out.data, said.out.length);
	if (status != 0 || !json_count(lines))
		die(EXIT_TOOL, "cannot check ComfyUI's requirements: Python %s: %s", said.ending,
		    text_last_lines(buf_text(&said.err), 1));
	return json_at(lines, json_count(lines) - 1);
}

void
package_log_open(struct package_log *log)
{
	if (log->account)
		return;
	log->first = log->last = python_describe(python_of(log->venv));
	log->account = json_new_object();
}

/* A change stays with the last command that touched its package. */
static json *
describe_change(const struct package_log *log, const char *name, const json *now, const char *path,
                json *cause)
{
	json *change = json_new_object();

	json_set_string(change, "from", version(log->first, name));
	json_set_string(change, "to", version(now, name));
	json_set_string(change, "pack", path_base(path_parent(path)));
	json_set_string(change, "file", path_base(path));
	JSON_EACH_KEY (key, value, cause)
		json_set(change, key, json_share(value));
	return change;
}

void
package_log_add(struct package_log *log, const char *folder, const char *file)
{
	json *now = python_describe(python_of(log->venv)), *changes = json_new_object();
	json *altered = displaced(log->first, now), *answer = NULL;
	const char *path = strf("%s/%s", folder, file);

	if (json_count(altered))
		answer = audit(log, ends_with(file, ".txt") ? path : NULL, displaced(log->last, now));
	JSON_EACH_KEY (name, was, altered)
		json_set(
		    changes, name,
		    same(identity(log->last, name), identity(now, name))
		        ? json_share(json_get(json_get(log->account, "changes"), name))
		        : describe_change(log, name, now, path, json_get(json_get(answer, "causes"), name)));
	json_set(log->account, "changes", changes);
	json_carry(log->account, answer, "unmet");
	log->last = now;
}
