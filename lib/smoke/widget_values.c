#include "smoke/widget_values.h"

#include <stdlib.h>
#include <string.h>

#include "base/filename.h"
#include "base/text.h"
#include "smoke/settings.h"

/* What the editor puts into a widget that has no default. */
static const char blanks[] =
    "{\"INT\":0,\"FLOAT\":0,\"STRING\":\"\",\"MARKDOWN\":\"\",\"TEXTAREA\":\"\",\"PAINTER\":\"\","
    "\"BOOLEAN\":false,\"COLOR\":\"#000000\",\"COLORS\":[],\"BOUNDING_BOXES\":[],\"GALLERIA\":[],"
    "\"CHART\":{},\"IMAGECOMPARE\":[\"\",\"\"],\"RANGE\":{\"min\":0.0,\"max\":1.0},"
    "\"BOUNDING_BOX\":{\"x\":0,\"y\":0,\"width\":512,\"height\":512},"
    "\"CURVE\":{\"points\":[[0,0],[1,1]],\"interpolation\":\"monotone_cubic\"}}";

/* The first word that a name has tells which file it asks for. */
static const struct {
	const char *word, *file;
} file_words[] = {
    {"dir", SMOKE_FOLDER},  {"folder", SMOKE_FOLDER}, {"audio", SMOKE_SOUND},  {"sound", SMOKE_SOUND},
    {"video", SMOKE_VIDEO}, {"image", SMOKE_PICTURE}, {"mask", SMOKE_PICTURE}, {"text", SMOKE_TEXT},
};

/* Upright, unlike the made-up pictures, so that resizing one has something to do. */
static const struct {
	const char *ending;
	int largest, small;
} sizes[] = {
    {"width", 255, 64}, {"height", 255, 128}, {"resolution", 255, 128},
    {"frames", 8, 5},   {"batch_size", 8, 5}, {"length", 8, 5},
};

json *
widget_literal(json *value)
{
	if (!json_is_array(value))
		return json_share(value);
	json *wrapped = json_new_object();
	json_set(wrapped, "__value__", json_share(value));
	return wrapped;
}

static json *
default_choice(const struct input *input)
{
	json *preferred = json_get(input->options, "default");

	if (input_takes_several(input) && !json_is_array(preferred)) {
		json *first = json_new_array();
		if (json_count(input->choices))
			json_add(first, json_share(preferred ? preferred : json_at(input->choices, 0)));
		return widget_literal(first);
	}
	JSON_EACH (choice, input->choices)
		if (json_object_equal(choice, preferred))
			return json_share(choice);
	return widget_literal(input_takes_several(input) ? preferred : json_at(input->choices, 0));
}

json *
widget_within_range(const struct input *input, json *number)
{
	double value = json_object_get_double(number);

	if (json_has(input->options, "min") && value < json_number(input->options, "min"))
		return json_share(json_get(input->options, "min"));
	if (json_has(input->options, "max") && value > json_number(input->options, "max"))
		return json_share(json_get(input->options, "max"));
	return json_share(number);
}

json *
widget_default(const struct input *input)
{
	static json *blank_values;
	json *value = json_get(input->options, "default");

	if (same(input->widget, "COMBO") || same(input->type, "COMBO"))
		return default_choice(input);
	if (!blank_values)
		blank_values = json_parse(blanks, strlen(blanks), NULL);
	if (!value)
		value = json_get(blank_values, input->widget);
	return json_is_number(value) ? widget_within_range(input, value) : widget_literal(value);
}

json *
widget_small_size(const struct input *input)
{
	for (size_t i = 0; i < COUNT(sizes) && same(input->widget, "INT"); i++) {
		/* A max_length or a context_length is no count of frames. */
		bool is_named = same(sizes[i].ending, "length") ? same(input->name, "length")
		                                                : ends_with(input->name, sizes[i].ending);
		if (is_named && json_number(input->options, "default") > sizes[i].largest)
			return widget_within_range(input, json_object_new_int(sizes[i].small));
	}
	return NULL;
}

static const char *
file_named_in(const char *name)
{
	const char *file = NULL;
	char *lower = text_lower(name);

	for (size_t i = 0; !file && i < COUNT(file_words); i++)
		if (contains(lower, file_words[i].word))
			file = file_words[i].file;
	free(lower);
	return file;
}

static const char *
file_for(const struct input *input, const char *node)
{
	return file_named_in(input->name) ? file_named_in(input->name) : file_named_in(node);
}

json *
widget_listed_file(const struct input *input, const char *node)
{
	const char *first = json_as_string(json_at(input->choices, 0)), *medium = file_for(input, node);
	const char *preferred = json_string(input->options, "default");

	/* A first choice such as "None" is the author's default. */
	if (input_takes_several(input) || json_includes(input->choices, preferred) ||
	    (!names_a_file(first) && !json_includes(input->choices, medium)))
		return NULL;
	for (const char *const *file = WORDS(medium ? medium : "", SMOKE_PICTURE); *file; file++)
		if (json_includes(input->choices, *file))
			return json_new_string(*file);
	return NULL;
}

json *
widget_path(const struct input *input, const char *node)
{
	char *name = text_lower(input->name);
	const char *file = file_for(input, node);
	bool is_folder = same(file, SMOKE_FOLDER) &&
	                 (ends_with(name, "dir") || ends_with(name, "directory") || contains(name, "folder"));
	bool is_path = is_folder || ends_with(name, "path") || ends_with(name, "file") ||
	               same(name, "video") || same(name, "audio") || same(name, "image");
	bool is_target = contains(name, "out") || contains(name, "save") || contains(node, "Save");

	free(name);
	if (!same(input->widget, "STRING") || json_flag(input->options, "multiline") || !is_path || is_target)
		return NULL;
	/* The server works in ComfyUI's folder. */
	return file ? json_new_string(strf("input/%s", file)) : NULL;
}
