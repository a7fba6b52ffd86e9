#include "smoke/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "base/tree.h"
#include "graph/loaders.h"
#include "run/placed_files.h"
#include "run/rundir.h"
#include "run/stand_in_files.h"
#include "run/stub.h"
#include "server/guard.h"
#include "smoke/model_choices.h"
#include "smoke/settings.h"
#include "supply/family.h"
#include "supply/media.h"

#define PICTURES_IN_A_FOLDER 3
#define VIDEO_SECONDS 1
#define SOME_LINES "a red house\na blue boat\n"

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

/* They stay in the run directory, for those who repeat a finding. */
static const char *
add_input(json *files, const char *name)
{
	json_set_string(placed_files_add(files, strf("input/%s", name)), "source",
	                strf("nodes/input/%s", name));
	return run_path("nodes/input/%s", name);
}

static void
add_media(json *files)
{
	struct picture_size size = {(unsigned)plain_settings.width, (unsigned)plain_settings.height};

	media_make_picture(add_input(files, SMOKE_PICTURE), SMOKE_PICTURE, size, true);
	for (int number = 1; number <= PICTURES_IN_A_FOLDER; number++) {
		const char *name = strf(SMOKE_FOLDER "/%d.png", number);
		media_make_picture(add_input(files, name), name, size, false);
	}
	media_make_sound(add_input(files, SMOKE_SOUND), SMOKE_SOUND);
	file_write(add_input(files, SMOKE_TEXT), SOME_LINES, strlen(SOME_LINES));
	if (media_make_video(run_path("nodes/input/" SMOKE_VIDEO), SMOKE_VIDEO, VIDEO_SECONDS))
		add_input(files, SMOKE_VIDEO);
}

static void
add_models(json *files)
{
	for (const struct model_kind *kind = model_kinds; kind->name; kind++) {
		json_set(
		    placed_files_add(files, strf("models/%s/%s", kind->folder, stand_in_model_name(NULL))),
		    "stub", stub_new(STUB_OWN, NULL, stand_in_model_name(NULL)));
		JSON_EACH_KEY (family, row, families()) {
			const char *name = stand_in_model_name(family);
			json_set(placed_files_add(files, strf("models/%s/%s", kind->folder, name)), "stub",
			         stub_new(kind->name, family, name));
		}
	}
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
	for (const char *const *place = WORDS("temp", "output/latents"); *place; place++) {
		char *folder = strf("%s/%s", tree, *place);
		struct list names = folder_names(folder);
		LIST_EACH (name, names) {
			char *relative = strf("%s/%s", *place, name), *path = strf("%s/%s", folder, name);
			if (starts_with(name, "ComfyUI_") && !json_has(found, relative))
				file_remove(path);
			free(relative);
			free(path);
			free((char *)name);
		}
		free(names.items);
		free(folder);
	}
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
