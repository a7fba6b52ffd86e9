#include "expect/output.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/text.h"
#include "expect/media.h"
#include "picture/pixels.h"
#include "run/job.h"
#include "run/rundir.h"

#define LONGEST_ENDING 12

/* Through strict JSON, as references are, so that NaN and broken text equal their stored selves. */
static json *
shown_outputs(const struct verdict *verdict)
{
	json *shown = job_shown(verdict);

	if (!json_count(shown) && json_count(verdict->outputs))
		die(EXIT_USAGE, "%s is missing or damaged; run the test again",
		    job_path(verdict->name, "history.json"));
	const char *text = json_text(shown);
	json_free(shown);
	return json_parse(text, strlen(text), NULL);
}

static json *
add_output(json *outputs, const char *node, const char *key, size_t index, const char *kind)
{
	json *output = json_add(outputs, json_new_object());

	json_set_string(output, "node", node);
	json_set_string(output, "key", key);
	json_set_number(output, "index", (double)index);
	json_set_string(output, "kind", kind);
	return output;
}

json *
outputs_that_are_files(const struct verdict *verdict)
{
	json *outputs = json_new_array(), *counts = json_new_object();

	JSON_EACH (saved, verdict->outputs) {
		const char *filename = json_string(saved, "filename"), *node = json_string(saved, "node"),
		           *key = json_string(saved, "key");
		if (!filename)
			continue;
		const char *extension = strrchr(filename, '.');
		const char *place = strf("%s/%s", node, key);
		size_t index = (size_t)json_number(counts, place);
		json_set_number(counts, place, (double)index + 1);
		json *output = add_output(outputs, node, key, index,
		                          extension && !strcasecmp(extension, ".png") ? "image" : "file");
		json_carry(output, saved, "filename");
		json_carry(output, saved, "path");
	}
	return outputs;
}

static void
add_text(json *outputs, const char *node, const char *key, const json *values)
{
	json *others = json_new_array();

	JSON_EACH (value, values)
		if (!json_string(value, "filename"))
			json_add(others, json_share(value));
	if (json_count(others))
		json_set(add_output(outputs, node, key, 0, "text"), "values", others);
	else
		json_free(others);
}

json *
outputs_of(const struct verdict *verdict)
{
	json *outputs = outputs_that_are_files(verdict);

	JSON_EACH_KEY (node, saved, shown_outputs(verdict))
		JSON_EACH_KEY (key, values, saved)
			add_text(outputs, node, key, values);
	return outputs;
}

json *
outputs_not_ignored(const json *outputs, const json *expect)
{
	json *heeded = json_new_array();

	JSON_EACH (output, outputs)
		if (!json_includes(json_get(expect, "ignore"), json_string(output, "node")))
			json_add(heeded, json_share(output));
	return heeded;
}

bool
output_is(const json *output, const char *kind)
{
	return same(json_string(output, "kind"), kind);
}

json *
output_counterpart(const json *output, const json *others)
{
	JSON_EACH (other, others)
		if (json_number(other, "index") == json_number(output, "index") &&
		    same(json_string(other, "node"), json_string(output, "node")) &&
		    same(json_string(other, "key"), json_string(output, "key")) &&
		    output_is(other, json_string(output, "kind")))
			return other;
	return NULL;
}

json *
output_place(const json *output)
{
	json *place = json_new_object();

	for (const char *const *field = WORDS("node", "key", "index", "kind"); *field; field++)
		json_carry(place, output, *field);
	return place;
}

char *
output_label(const json *output)
{
	const char *index = output_is(output, "text") ? "" : strf("[%.0f]", json_number(output, "index"));

	return strf("%s%s of node %s", json_string(output, "key"), index, json_string(output, "node"));
}

const char *
output_text(const json *output)
{
	struct buf text = {0};
	const char *separator = "";

	JSON_EACH (value, json_get(output, "values")) {
		buf_printf(&text, "%s%s", separator, value ? json_object_get_string(value) : "null");
		separator = "\n";
	}
	return buf_text(&text);
}

const char *
output_ending(const char *path)
{
	const char *dot = strrchr(path_base(path), '.');
	char *ending = text_lower(dot);

	return dot && strlen(dot) <= LONGEST_ENDING &&
	               ending[1 + strspn(ending + 1, "abcdefghijklmnopqrstuvwxyz0123456789")] == '\0'
	           ? ending
	           : "";
}

bool
png_is_animated(const char *path)
{
	unsigned char head[8];
	FILE *file = fopen(path, "rb");
	bool is_animated = false;

	/* Its control chunk comes before the image data. */
	for (long skip = sizeof(head);
	     file && !is_animated && fseek(file, skip, SEEK_CUR) == 0 &&
	     fread(head, sizeof(head), 1, file) == 1 && memcmp(head + 4, "IDAT", 4) != 0;
	     skip = (long)png_get_uint_32(head) + 4)
		is_animated = memcmp(head + 4, "acTL", 4) == 0;
	if (file)
		fclose(file);
	return is_animated;
}

static void
measure(json *image)
{
	const char *path = json_string(image, "path");
	struct picture picture;

	if (!path || pixels_load(run_path("%s", path), &picture))
		return;
	json_set_number(image, "width", picture.width);
	json_set_number(image, "height", picture.height);
	free(picture.pixels);
}

char *
outputs_for_jq(const struct verdict *verdict)
{
	json *input = json_new_object();

	json_set(input, "outputs", shown_outputs(verdict));
	for (const char *const *list = WORDS("texts", "images", "files"); *list; list++)
		json_set(input, *list, json_new_array());
	JSON_EACH (output, outputs_of(verdict)) {
		JSON_EACH (value, json_get(output, "values"))
			if (json_as_string(value))
				json_add(json_get(input, "texts"), json_share(value));
		const char *path =
		    json_string(output, "path") ? run_path("%s", json_string(output, "path")) : NULL;
		if (path)
			json_set_number(output, "bytes", (double)file_size(path));
		if (path && (output_is(output, "image") ? png_is_animated(path) : media_is_named(path)))
			media_describe(path, output);
		if (output_is(output, "image"))
			measure(json_add(json_get(input, "images"), json_share(output)));
		else if (output_is(output, "file"))
			json_add(json_get(input, "files"), json_share(output));
	}
	return json_text(input);
}
