#include "drive/edits.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "base/wake.h"
#include "plan/catalog.h"
#include "plan/packfiles.h"

#define LOOK_SECONDS 0.15
/* Editors save in several steps, and git changes many files. */
#define SETTLE_SECONDS 0.05
/* Past this, naming the files is no quicker than copying the pack. */
#define MOST_FILES 200

/* A folder's key ends in '/'. Its stamp changes when a file in it comes or goes. */
static char *
stamp(const struct survey *survey, const char *key)
{
	char *path = *key == '/' ? copy_string(key) : strf("%s/%s", survey->pack, key);
	char *mark = file_stamp(path);

	free(path);
	return mark;
}

static void
note(struct survey *survey, const char *key)
{
	char *mark = stamp(survey, key);

	json_set_string(survey->stamps, key, mark);
	free(mark);
}

static void
note_folder(struct survey *survey, const char *folder)
{
	if (json_has(survey->stamps, strf("%s/", folder)))
		return;
	note(survey, strf("%s/", folder));
	if (!same(folder, "."))
		note_folder(survey, path_parent(folder));
}

struct survey
survey_take(const char *pack, const char *config)
{
	struct survey survey = {pack, config, json_new_object()};
	struct list files = pack_files(pack), top = folder_names(pack);

	/* Workflows run even where git ignores them. */
	list_extend(&files, catalog_discover(pack).files.items);
	LIST_EACH (file, files) {
		note(&survey, file);
		note_folder(&survey, path_parent(file));
	}
	/* So that the first file in an empty folder is seen. */
	LIST_EACH (name, top)
		if (*name != '.' && is_folder(strf("%s/%s", pack, name)) &&
		    !folder_names(strf("%s/%s", pack, name)).count)
			note_folder(&survey, name);
	if (config)
		note(&survey, config);
	return survey;
}

static bool
is_outdated(const struct survey *survey)
{
	bool differs = false;

	JSON_EACH_KEY (key, mark, survey->stamps) {
		char *now = stamp(survey, key);
		differs |= !same(now, json_as_string(mark));
		free(now);
	}
	return differs;
}

static enum reach
reach_of(const char *file, const struct list *workflows)
{
	static const char *const installing[] = {"requirements.txt", "install.py",     "pyproject.toml",
	                                         "comfy-test.toml",  "comfy-env.toml", "comfy-env-root.toml"};

	for (size_t i = 0; i < COUNT(installing); i++)
		if (same(path_base(file), installing[i]))
			return REACH_INSTALLATION;
	if (*file == '/')
		return REACH_INSTALLATION;
	if (list_has(workflows, file))
		return REACH_WORKFLOWS;
	return ends_with(file, ".py") ? REACH_PYTHON : REACH_FILES;
}

static bool
is_editors_own(const char *file)
{
	const char *name = path_base(file);

	return ends_with(name, "~") || ends_with(name, ".swp") || starts_with(name, ".#") || *name == '#';
}

static void
add_differences(struct edits *edits, const json *these, const json *those)
{
	JSON_EACH_KEY (key, mark, these)
		if (!ends_with(key, "/") && !is_editors_own(key) &&
		    !same(json_as_string(mark), json_string(those, key)) &&
		    edits->files.count <= MOST_FILES && !list_has(&edits->files, key))
			list_add(&edits->files, copy_string(key));
}

struct edits
survey_await_edits(struct survey *survey)
{
	struct list workflows = catalog_discover(survey->pack).files;
	struct edits edits = {0};

	while (!edits.files.count && !wake_stop_signal()) {
		wake_poll(NULL, 0, clock_now() + LOOK_SECONDS);
		for (; is_outdated(survey) && !wake_stop_signal(); clock_pause(SETTLE_SECONDS)) {
			struct survey now = survey_take(survey->pack, survey->config);
			add_differences(&edits, now.stamps, survey->stamps);
			add_differences(&edits, survey->stamps, now.stamps);
			json_free(survey->stamps);
			*survey = now;
		}
	}
	if (wake_stop_signal())
		return (struct edits){0};
	list_extend(&workflows, catalog_discover(survey->pack).files.items);
	LIST_EACH (file, edits.files)
		if (reach_of(file, &workflows) > edits.reach)
			edits.reach = reach_of(file, &workflows);
	if (edits.files.count > MOST_FILES)
		edits.reach = REACH_INSTALLATION;
	return edits;
}
