#include "install/package_log.h"

#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/text.h"
#include "install/python.h"
#include "install/task.h"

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
audit(const struct ledger *ledger, const char *requirements, json *old_versions)
{
	json *question = json_new_object();

	json_set_string(question, "venv", ledger->venv);
	json_set_string(question, "comfyui_requirements", strf("%s/requirements.txt", ledger->comfyui));
	json_set_string(question, "pack_requirements", requirements);
	json_set(question, "old_versions", old_versions);
	const char *input = json_text(question);
	struct capture said = {.input = input, .input_length = strlen(input)};
	struct command command = {
	    .argv = WORDS(python_of(ledger->base->venv), "-IB", home_data("tools/audit_packages.py"))};

	struct cache_entry base = cache_open(ledger->base->entry.folder);
	int status = proc_run(&command, AUDIT_SECONDS, &said);
	cache_close(&base);
	task_heed_signals();
	json *lines = json_parse_lines(said.out.data, said.out.length);
	if (status != 0 || !json_count(lines))
		die(EXIT_TOOL, "cannot check ComfyUI's requirements: Python %s: %s", said.ending,
		    text_last_lines(buf_text(&said.err), 1));
	return json_at(lines, json_count(lines) - 1);
}

void
ledger_open(struct ledger *ledger)
{
	if (ledger->account)
		return;
	ledger->first = ledger->last = python_describe(python_of(ledger->venv));
	ledger->account = json_new_object();
}

/* A change stays with the last command that touched its package. */
static json *
describe_change(const struct ledger *ledger, const char *name, const json *now, const char *path, json *cause)
{
	json *change = json_new_object();

	json_set_string(change, "from", version(ledger->first, name));
	json_set_string(change, "to", version(now, name));
	json_set_string(change, "pack", path_base(path_parent(path)));
	json_set_string(change, "file", path_base(path));
	JSON_EACH_KEY (key, value, cause)
		json_set(change, key, json_share(value));
	return change;
}

void
ledger_enter(struct ledger *ledger, const char *folder, const char *file)
{
	json *now = python_describe(python_of(ledger->venv)), *changes = json_new_object();
	json *altered = displaced(ledger->first, now), *answer = NULL;
	const char *path = strf("%s/%s", folder, file);

	if (json_count(altered))
		answer = audit(ledger, ends_with(file, ".txt") ? path : NULL, displaced(ledger->last, now));
	JSON_EACH_KEY (name, was, altered)
		json_set(changes, name,
		         same(identity(ledger->last, name), identity(now, name))
		             ? json_share(json_get(json_get(ledger->account, "changes"), name))
		             : describe_change(ledger, name, now, path,
		                               json_get(json_get(answer, "causes"), name)));
	json_set(ledger->account, "changes", changes);
	json_carry(ledger->account, answer, "unmet");
	ledger->last = now;
}
