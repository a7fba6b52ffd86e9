#include "run/private.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/home.h"
#include "base/mask.h"
#include "base/scrub.h"
#include "base/text.h"
#include "run/tree_place.h"

static const char *const record_names[] = {
    [PRIVATE_INDICES] = "indices.json",
    [PRIVATE_PACK_VARS] = "pack_vars.json",
    [PRIVATE_ENV_VARS] = "env_vars.json",
    [PRIVATE_SERVER] = "server.json",
};

static const char *run_folder;

/* NULL on a machine with no cache, where a run can still be read. */
static const char *
folder(void)
{
	static const char *path;

	if (!path && home_has_cache())
		path = strf("%s/private", home_workspace(run_folder));
	return path;
}

static void
make_folder(void)
{
	folder_make(home_workspace(run_folder));
	mkdir(folder(), S_IRWXU);
}

static char *
record_path(enum private_record record)
{
	return strf("%s/%s", folder(), record_names[record]);
}

void
private_save(enum private_record record, json *value)
{
	if (value) {
		make_folder();
		json_save(record_path(record), value);
	} else if (folder()) {
		file_remove(record_path(record));
	}
}

json *
private_load(enum private_record record)
{
	return folder() ? json_load(record_path(record)) : NULL;
}

void
private_clear(void)
{
	if (folder())
		file_remove(folder());
}

/* An empty file, named by the mask. */
static char *
masked_marker_path(const struct secret *secret)
{
	return strf("%s/%s", folder(), secret->mask);
}

static void
note_masked(const struct secret *secret)
{
	static struct list noted;

	if (list_has(&noted, secret->mask))
		return;
	list_add(&noted, secret->mask);
	make_folder();
	file_write(masked_marker_path(secret), "", 0);
}

void
private_note_masked(bool noting)
{
	mask_observe(noting && folder() ? note_masked : NULL);
}

void
private_learn_variables(const json *variables)
{
	JSON_EACH_KEY (name, value, variables)
		if (value)
			secret_add_variable(name, json_object_get_string(value));
}

void
private_protect_run(const char *run)
{
	run_folder = run;
	secret_exempt(run);
	secret_exempt(folder());
	secret_exempt(folder() ? tree_place(home_workspace(run)) : NULL);
	JSON_EACH (index, private_load(PRIVATE_INDICES))
		secret_add_urls(PRIVATE_INDICES_NAME, json_object_get_string(index));
	private_learn_variables(private_load(PRIVATE_PACK_VARS));
	private_learn_variables(private_load(PRIVATE_ENV_VARS));
	JSON_EACH (secret, private_load(PRIVATE_SERVER))
		secret_add(json_string_or(secret, "name", ""), json_string_or(secret, "value", ""));
	draft_scrub_within(run, scrub_file);
}

/* Anyone can write a mask, and must not get a value that way which was not theirs already. */
static bool
may_reveal(const struct secret *secret, bool attached)
{
	return (!attached && !secret->withheld) || (folder() && file_exists(masked_marker_path(secret)));
}

char *
private_reveal(const char *request, char *(*spell)(const char *), bool attached)
{
	struct secrets secrets = secrets_known();
	char *text = copy_string(request);

	for (size_t i = 0; i < secrets.count; i++) {
		const struct secret *secret = &secrets.items[i];
		char *mask = spell(secret->mask), *value = spell(secret->value);
		bool named = contains(text, mask) || contains(text, secret->mask);
		if (named && may_reveal(secret, attached))
			text = text_replace(text_replace(text, mask, value), secret->mask, value);
		free(mask);
		free(value);
	}
	return text;
}
