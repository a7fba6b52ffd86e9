#include "judge/missing_files.h"

#include <string.h>

#include "base/filename.h"
#include "base/text.h"
#include "graph/links.h"
#include "graph/loaders.h"
#include "graph/schema.h"
#include "run/need.h"

static bool
lacks_listed_file(const json *extra, json *value)
{
	const json *config = json_get(extra, "input_config"), *options = json_at(config, 1);
	const json *choices =
	    json_is_array(json_at(config, 0)) ? json_at(config, 0) : json_get(options, "options");

	return (json_is_array(choices) && !json_count(choices)) || options_list_uploads(options) ||
	       input_names_model(json_string(extra, "input_name")) ||
	       names_a_file(json_as_string(json_is_array(value) ? json_at(value, 0) : value));
}

static bool
speaks_of_absence(const char *complaint)
{
	char *lower = text_lower(complaint);

	return any_word(contains, lower, WORDS("exist", "found", "find", "missing", "no such", "download")) ||
	       (contains(lower, "invalid") && (contains(lower, " file") || contains(lower, " path")));
}

bool
names_a_folder(const char *input, const char *value)
{
	return value && *value && !names_a_file(value) &&
	       (contains(input, "directory") || contains(input, "folder"));
}

static const char *
input_of(const json *error)
{
	return json_string(json_get(error, "extra_info"), "input_name");
}

/* A failed VALIDATE_INPUTS is reported against each input that it takes, so only its words show the cause. */
static bool
blames_absence(const json *error, const json *values)
{
	const char *value = json_string(values, input_of(error));
	const char *complaint = strstr(json_string_or(error, "details", ""), " - ");

	return same(json_string(error, "type"), "custom_validation_failed") &&
	       (names_a_file(value) || names_a_folder(input_of(error), value)) &&
	       (!complaint || contains(complaint, value) || speaks_of_absence(complaint));
}

static bool
check_lacks_file(const json *errors, const json *values)
{
	JSON_EACH (error, errors)
		if (blames_absence(error, values))
			return true;
	return false;
}

bool
is_missing_file(const json *error, const json *errors, const json *values)
{
	const json *extra = json_get(error, "extra_info");
	const char *type = json_string(error, "type");

	if (same(json_string(extra, "exception_type"), "FileNotFoundError"))
		return true;
	if (same(type, "value_not_in_list"))
		return lacks_listed_file(extra, json_get(values, json_string(extra, "input_name")));
	return same(type, "custom_validation_failed") && check_lacks_file(errors, values);
}

/* A loader of video also takes a GIF, and one of sound an MP4. */
static enum need_kind
kind_of(const char *input, const char *value)
{
	enum file_kind kind = file_kind_of(value);
	bool is_medium = kind == FILE_PICTURE || kind == FILE_VIDEO || kind == FILE_SOUND;

	if (names_a_folder(input, value))
		return NEED_FOLDER;
	if (kind == FILE_VIDEO || (kind == FILE_PICTURE && contains(input, "video")))
		return NEED_VIDEO;
	if (is_medium || (kind == FILE_NONE && same(input, "image")))
		return kind == FILE_SOUND ? NEED_SOUND : NEED_PICTURE;
	return kind == FILE_MODEL || contains(input, "model") ? NEED_MODEL : NEED_FILE;
}

static void
add_need(json *needs, const json *prompt, const char *id, const char *input, const json *schemas)
{
	const char *type = prompt_type(prompt, id), *value = json_string(prompt_inputs(prompt, id), input);
	const struct model_kind *model = model_kind_of(json_get(schemas, type), input);

	JSON_EACH (need, needs)
		if (same(json_string(need, "node_id"), id) && same(json_string(need, "input"), input))
			return;
	json *need = need_add(needs, model ? NEED_MODEL : kind_of(input, value),
	                      value && *value ? value : strf("for %s", input), model ? model->noun : NULL);
	need_locate(need, id, type, input);
	if (model)
		json_set_string(need, "remedy", strf("Give --models DIR, with it in DIR/%s", model->folder));
}

json *
missing_files(const json *answer, const json *prompt, const json *schemas)
{
	json *needs = json_new_array();

	JSON_EACH_KEY (id, entry, json_get(answer, "node_errors")) {
		const json *errors = json_get(entry, "errors"), *values = prompt_inputs(prompt, id);
		JSON_EACH (error, errors) {
			const char *type = json_string(error, "type");
			if (!is_missing_file(error, errors, values))
				continue;
			if (same(type, "value_not_in_list") || blames_absence(error, values)) {
				add_need(needs, prompt, id, input_of(error), schemas);
				continue;
			}
			/* An exception does not say which input it is about. */
			JSON_EACH_KEY (input, value, same(type, "custom_validation_failed") ? NULL : values)
				if (names_a_file(json_as_string(value)))
					add_need(needs, prompt, id, input, schemas);
		}
	}
	return needs;
}
