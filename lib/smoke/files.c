#include "smoke/files.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/sys.h"
#include "base/text.h"
#include "base/tree.h"
#include "graph/links.h"
#include "graph/loaders.h"
#include "run/placed_files.h"
#include "run/rundir.h"
#include "run/stand_in_files.h"
#include "run/stub.h"
#include "server/guard.h"
#include "smoke/model_choices.h"
#include "smoke/settings.h"
#include "supply/families.h"
#include "supply/media.h"
#include "supply/templates.h"

#define PICTURES_IN_A_FOLDER 3
#define VIDEO_SECONDS 1
#define SOME_LINES "a red house\na blue boat\n"
#define OTHER_LINES "a green field\n"
#define MEDIA WORDS(SMOKE_PICTURE, SMOKE_SOUND, SMOKE_TEXT, SMOKE_VIDEO)

static const char *tree;
static json *found; /* the tree's entries, as keys */

static void
remove_leftovers(void)
{
	for (const char *const *folder = WORDS(guard_home(), guard_originals()); *folder; folder++)
		file_remove(*folder);
}

static bool
is_no_bytecode(const struct tree_entry *entry)
{
	return !same(entry->name, "__pycache__");
}

static void
note_entry(const struct tree_entry *entry, void *entries)
{
	json_set_flag(entries, entry->relative, S_ISDIR(entry->status.st_mode));
}

/* Each with whether it is a folder. */
static json *
entries_of(const char *folder)
{
	json *entries = json_new_object();

	tree_walk((struct tree){folder, .wanted = is_no_bytecode, .survives_signals = true}, note_entry,
	          entries);
	return entries;
}

/* Its contents follow from the name, and its kind from the name's end. */
static bool
make_medium(const char *path, const char *name)
{
	struct picture_size size = {(unsigned)plain_settings.width, (unsigned)plain_settings.height};
	const char *lines = same(name, SMOKE_TEXT) ? SOME_LINES : OTHER_LINES;

	if (ends_with(name, SMOKE_VIDEO))
		return media_make_video(path, name, VIDEO_SECONDS + !same(name, SMOKE_VIDEO));
	if (ends_with(name, SMOKE_SOUND))
		media_make_sound(path, name);
	else if (ends_with(name, SMOKE_TEXT))
		file_write(path, lines, strlen(lines));
	else
		media_make_picture(path, name, size, ends_with(name, SMOKE_PICTURE));
	return true;
}

/* They stay in the run directory, for those who repeat a finding. */
static void
add_medium(json *files, const char *name)
{
	if (make_medium(run_path("nodes/input/%s", name), name))
		json_set_string(placed_files_add(files, strf("input/%s", name)), "source",
		                strf("nodes/input/%s", name));
}

static void
add_media(json *files)
{
	for (const char *const *name = MEDIA; *name; name++)
		add_medium(files, *name);
	for (int number = 1; number <= PICTURES_IN_A_FOLDER; number++)
		add_medium(files, strf(SMOKE_FOLDER "/%d.png", number));
}

const char *
smoke_file_of(const struct case_record *record)
{
	JSON_EACH_KEY (input, value, prompt_inputs(record->prompt, record->node_id))
		for (const char *const *name = MEDIA; *name; name++)
			if (ends_with(json_as_string(value), *name))
				return *name;
	return NULL;
}

/* A node's IS_CHANGED may go by this time, so the file gets it back. */
static struct timespec modified_before_change;

void
smoke_file_change(const char *name)
{
	const char *other = strf("other-%s", name), *path = live_path("%s", other);
	struct stat status;

	if (stat(strf("%s/input/%s", tree, name), &status) == 0)
		modified_before_change = sys_modified(&status);
	if (file_exists(path) || make_medium(path, other))
		file_copy(path, strf("%s/input/%s", tree, name));
}

void
smoke_file_restore(const char *name)
{
	const char *path = strf("%s/input/%s", tree, name);

	file_copy(run_path("nodes/input/%s", name), path);
	utimensat(AT_FDCWD, path, (struct timespec[]){modified_before_change, modified_before_change}, 0);
}

static void
add_stub(json *stubs, const struct model_kind *kind, const char *family, const char *name)
{
	json *stub = json_set(stubs, strf("models/%s/%s", kind->folder, name),
	                      stub_new(family ? kind->name : STUB_OWN, family, name));

	if (family && same(kind->name, "text_encoder"))
		json_set_string(stub, "like", text_or(template_encoder(family, 0), ""));
}

/* The files of a family that has only templates are asked of the hub. */
static void
add_template_files(json *stubs, const char *family, bool is_learned)
{
	for (const char *const *type = WORDS("MODEL", "CLIP", "VAE", SOUND_VAE); *type; type++) {
		JSON_EACH_KEY (input, file, json_get(template_source(family, *type), "files")) {
			const struct model_kind *kind = model_kind_in(json_string(file, "directory"));
			const char *name = stand_in_for_template_file(family, file);
			if (!kind)
				continue;
			add_stub(stubs, kind, family, name);
			json *stub = json_get(stubs, strf("models/%s/%s", kind->folder, name));
			json_set_string(stub, "url", is_learned ? json_string_or(file, "url", "") : "");
		}
	}
}

static void
add_models(json *files)
{
	json *stubs = json_new_object();

	templates_learn();
	for (const struct model_kind *kind = model_kinds; kind->name; kind++) {
		add_stub(stubs, kind, NULL, stand_in_model_name(NULL));
		JSON_EACH_KEY (family, row, families())
			add_stub(stubs, kind, family, stand_in_model_name(family));
	}
	JSON_EACH_KEY (family, row, families())
		add_template_files(stubs, family, json_flag(row, "is_learned"));
	JSON_EACH_KEY (target, stub, stubs)
		json_set(placed_files_add(files, target), "stub", json_share(stub));
}

void
smoke_files_place(const char *comfyui)
{
	json *files = json_new_array();

	tree = comfyui;
	remove_leftovers();
	folder_make(guard_originals());
	add_media(files);
	add_models(files);
	placed_files_set(stand_in_files_add(files, true));
	found = entries_of(tree);
}

static bool
is_given_to_cases(const char *name)
{
	return starts_with(name, "input/") || starts_with(path_base(name), SMOKE_FILE);
}

void
smoke_files_repair(bool wholly)
{
	static const char *originals;
	json *kept = entries_of(originals ? originals : (originals = guard_originals()));

	JSON_EACH_KEY (name, is_folder_too, kept) {
		if (json_object_get_boolean(is_folder_too) || !(wholly || is_given_to_cases(name)))
			continue;
		char *copy = strf("%s/%s", originals, name), *path = strf("%s/%s", tree, name);
		if (json_has(found, name)) {
			folder_make(path_parent(path));
			file_remove(path);
			if (rename(copy, path) < 0)
				die(EXIT_TOOL, "cannot put %s back:", path);
		}
		free(copy);
		free(path);
	}
	if (wholly && json_count(kept)) {
		file_remove(originals);
		folder_make(originals);
	}
	json_free(kept);
}

void
smoke_files_drop_previews(void)
{
	char *folder = strf("%s/temp", tree);
	struct list names = folder_names(folder);

	LIST_EACH (name, names) {
		char *relative = strf("temp/%s", name), *path = strf("%s/%s", folder, name);
		if (starts_with(name, "ComfyUI_") && !json_has(found, relative))
			file_remove(path);
		free(relative);
		free(path);
		free((char *)name);
	}
	free(names.items);
	free(folder);
}

void
smoke_files_clear(void)
{
	smoke_files_repair(true);
	JSON_EACH_KEY (name, was_folder, entries_of(tree))
		if (!json_has(found, name))
			file_remove(strf("%s/%s", tree, name));
	JSON_EACH_KEY (name, was_folder, found)
		if (json_object_get_boolean(was_folder))
			folder_make(strf("%s/%s", tree, name));
	placed_files_set(NULL);
	file_remove(strf("%s/input/" SMOKE_FOLDER, tree));
	remove_leftovers();
}
