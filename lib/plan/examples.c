#include "plan/examples.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "plan/own_nodes.h"
#include "plan/search.h"

/* So that a gallery of results does not take a run's time. */
#define MAX_PICTURES 50

static const char *
top_folder(const char *file)
{
	return text_lower(copy_bytes(file, strchr(file, '/') ? strcspn(file, "/") : 0));
}

static bool
is_below_usual(const char *file)
{
	return any_word(same, top_folder(file), WORDS(USUAL_FOLDERS));
}

static bool
has_word(const char *path, const char *const *words)
{
	struct list parts = text_split(text_lower(path), "/_-. ");

	LIST_EACH (part, parts)
		if (any_word(same, part, words))
			return true;
	return false;
}

static bool
is_among_tests(const char *file)
{
	struct list parts = text_split(text_lower(file), "/");

	LIST_EACH (part, parts)
		if (any_word(starts_with, part, WORDS("test", "__test", "e2e")))
			return !is_below_usual(file);
	return false;
}

static const char *
objection_to_path(const char *file, bool has_usual)
{
	if (any_word(same, top_folder(file), WORDS("subgraphs", "blueprints")))
		return "subgraph blueprint";
	if (has_word(path_parent(file), WORDS("fixture", "fixtures", "testdata")) ||
	    (is_among_tests(file) &&
	     has_word(file, WORDS("bad", "broken", "corrupt", "invalid", "malformed"))))
		return "test fixture";
	if (is_among_tests(file) && (has_usual || search_is_picture(file)))
		return "part of the pack's tests";
	return NULL;
}

/* "input/a (2).png [input]" is an upload of a.png. */
static char *
uploaded_name(const char *value)
{
	const char *name = path_base(value), *extension = strstr(name, ".png");
	const char *number = strrchr(name, '(');
	bool is_numbered = number && number > name && number[-1] == ' ' &&
	                   number + strspn(number, "(0123456789)") == extension;

	return strf("%.*s.png", (int)((is_numbered ? number - 1 : extension) - name), name);
}

/* loaders is {a picture's name: [the files whose workflows have it as a value]}. */
static void
note_loaded(json *loaders, const char *file, json *value)
{
	const char *text = json_as_string(value);

	if (text && contains(path_base(text), ".png") && !strchr(text, '\n')) {
		const char *name = uploaded_name(text);
		json *files = json_get(loaders, name);
		json_add_string(files ? files : json_set(loaders, name, json_new_array()), file);
	}
	JSON_EACH (item, value)
		note_loaded(loaders, file, item);
	JSON_EACH_KEY (key, member, value)
		note_loaded(loaders, file, member);
}

/* A name that several pictures have, one in each example's folder, means the one in that folder. */
static bool
is_input(const char *picture, const json *loaders, const json *namesakes)
{
	const char *name = path_base(picture);

	/* LoadImage starts with ComfyUI's own picture of that name. */
	if (same(name, "example.png"))
		return false;
	JSON_EACH (loader, json_get(loaders, name)) {
		const char *file = json_as_string(loader);
		if (!same(file, picture) &&
		    (json_number(namesakes, name) == 1 || same(path_parent(file), path_parent(picture))))
			return true;
	}
	return false;
}

/* ComfyUI puts a workflow into every picture that it saves, whatever that is used for later. */
static void
sift_pictures(struct examples *examples, const json *loaders)
{
	struct list pictures = examples->at[PLACE_PICTURE], *kept = &examples->at[PLACE_PICTURE];
	json *namesakes = json_new_object(), *kept_by_folder = json_new_object();

	*kept = (struct list){0};
	LIST_EACH (file, pictures)
		json_set_number(namesakes, path_base(file), json_number(namesakes, path_base(file)) + 1);
	LIST_EACH (file, pictures) {
		const char *folder = path_parent(file);
		double count = json_number(kept_by_folder, folder);
		if (is_input(file, loaders, namesakes)) {
			json_set_string(examples->left_out, file, "input of another workflow");
		} else if (count >= MAX_PICTURES) {
			json_set_string(examples->left_out, file,
			                strf("past the first %d pictures of a folder", MAX_PICTURES));
		} else {
			json_set_number(kept_by_folder, folder, count + 1);
			list_add(kept, file);
		}
	}
}

static enum place
place_of(const char *file)
{
	if (search_is_picture(file))
		return PLACE_PICTURE;
	return is_below_usual(file) || same(top_folder(file), "tests") ? PLACE_BELOW_USUAL : PLACE_ELSEWHERE;
}

struct examples
examples_find(const char *pack, const char *project, const struct list *usual, bool has_usual)
{
	struct examples examples = {.left_out = json_new_object()};
	struct list files = search_own_files(pack);
	struct own_nodes own = {0};
	json *loaders = json_new_object(), *known = json_new_object();

	LIST_EACH (file, *usual) {
		const char *path = strf("%s/%s", pack, file);
		struct sighting seen = search_look_at(path);
		json_set_flag(known, path_absolute(path), true);
		note_loaded(loaders, file, seen.workflow);
		json_free(seen.workflow);
	}
	LIST_EACH (file, files) {
		const char *path = strf("%s/%s", pack, file);
		struct sighting seen = search_look_at(path);
		bool is_new = (seen.workflow || seen.is_damaged) && !json_has(known, path_absolute(path));
		const char *objection = is_new ? objection_to_path(file, has_usual) : NULL;
		if (is_new && !objection && seen.is_damaged)
			objection = "unreadable";
		if (is_new && !objection && search_is_picture(file)) {
			own = own.words ? own : own_nodes_read(pack, project, &files);
			if (!own_nodes_are_used(&own, seen.workflow, seen.is_api))
				objection = "picture without the pack's nodes";
		}
		if (objection)
			json_set_string(examples.left_out, file, objection);
		else if (is_new)
			list_add(&examples.at[place_of(file)], file);
		if (is_new && !objection)
			note_loaded(loaders, file, seen.workflow);
		json_free(seen.workflow);
	}
	sift_pictures(&examples, loaders);
	return examples;
}
