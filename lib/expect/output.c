#include "expect/output.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/pixels.h"
#include "base/text.h"
#include "run/job.h"
#include "run/rundir.h"

/* Through strict JSON, as references are, so that NaN and broken text equal their stored selves. */
static json *
shown_outputs(const char *job, const json *verdict)
{
	json *outputs = job_shown(job, verdict);

	if (!json_count(outputs) && json_count(json_get(verdict, "outputs")))
		die(EXIT_USAGE, "%s is missing or damaged; run the test again",
		    job_path(job, "history.json"));
	const char *text = json_text(outputs);
	json_free(outputs);
	return json_parse(text, strlen(text), NULL);
}

static json *
add_exhibit(json *exhibits, const char *node, const char *key, size_t index, const char *kind)
{
	json *exhibit = json_add(exhibits, json_new_object());

	json_set_string(exhibit, "node", node);
	json_set_string(exhibit, "key", key);
	json_set_number(exhibit, "index", (double)index);
	json_set_string(exhibit, "kind", kind);
	return exhibit;
}

json *
exhibits_of_files(const json *verdict)
{
	json *exhibits = json_new_array(), *counts = json_new_object();

	JSON_EACH (output, json_get(verdict, "outputs")) {
		const char *filename = json_string(output, "filename"), *node = json_string(output, "node"),
		           *key = json_string(output, "key");
		if (!filename)
			continue;
		const char *extension = strrchr(filename, '.');
		const char *place = strf("%s/%s", node, key);
		size_t index = (size_t)json_number(counts, place);
		json_set_number(counts, place, (double)index + 1);
		json *exhibit = add_exhibit(exhibits, node, key, index,
		                            extension && !strcasecmp(extension, ".png") ? "image" : "file");
		json_carry(exhibit, output, "filename");
		json_carry(exhibit, output, "path");
	}
	return exhibits;
}

static void
add_text(json *exhibits, const char *node, const char *key, const json *values)
{
	json *others = json_new_array();

	JSON_EACH (value, values)
		if (!json_string(value, "filename"))
			json_add(others, json_share(value));
	if (json_count(others))
		json_set(add_exhibit(exhibits, node, key, 0, "text"), "values", others);
	else
		json_free(others);
}

json *
exhibits_of(const char *job, const json *verdict)
{
	json *exhibits = exhibits_of_files(verdict);

	JSON_EACH_KEY (node, output, shown_outputs(job, verdict))
		JSON_EACH_KEY (key, values, output)
			add_text(exhibits, node, key, values);
	return exhibits;
}

json *
exhibits_heeded(const json *exhibits, const json *expect)
{
	json *heeded = json_new_array();

	JSON_EACH (exhibit, exhibits)
		if (!json_includes(json_get(expect, "ignore"), json_string(exhibit, "node")))
			json_add(heeded, json_share(exhibit));
	return heeded;
}

bool
exhibit_is(const json *exhibit, const char *kind)
{
	return same(json_string(exhibit, "kind"), kind);
}

json *
exhibit_counterpart(const json *exhibit, const json *others)
{
	JSON_EACH (other, others)
		if (json_number(other, "index") == json_number(exhibit, "index") &&
		    same(json_string(other, "node"), json_string(exhibit, "node")) &&
		    same(json_string(other, "key"), json_string(exhibit, "key")) &&
		    exhibit_is(other, json_string(exhibit, "kind")))
			return other;
	return NULL;
}

json *
exhibit_place(const json *exhibit)
{
	json *place = json_new_object();

	for (const char *const *field = WORDS("node", "key", "index", "kind"); *field; field++)
		json_carry(place, exhibit, *field);
	return place;
}

char *
exhibit_label(const json *exhibit)
{
	const char *index = exhibit_is(exhibit, "text") ? "" : strf("[%.0f]", json_number(exhibit, "index"));

	return strf("%s%s of node %s", json_string(exhibit, "key"), index, json_string(exhibit, "node"));
}

const char *
exhibit_text(const json *exhibit)
{
	struct buf text = {0};
	const char *separator = "";

	JSON_EACH (value, json_get(exhibit, "values")) {
		buf_printf(&text, "%s%s", separator, value ? json_object_get_string(value) : "null");
		separator = "\n";
	}
	return buf_text(&text);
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
exhibits_for_jq(const char *job, const json *verdict)
{
	json *input = json_new_object();

	json_set(input, "outputs", shown_outputs(job, verdict));
	for (const char *const *list = WORDS("texts", "images", "files"); *list; list++)
		json_set(input, *list, json_new_array());
	JSON_EACH (exhibit, exhibits_of(job, verdict)) {
		JSON_EACH (value, json_get(exhibit, "values"))
			if (json_as_string(value))
				json_add(json_get(input, "texts"), json_share(value));
		if (json_string(exhibit, "path"))
			json_set_number(exhibit, "bytes",
			                (double)file_size(run_path("%s", json_string(exhibit, "path"))));
		if (exhibit_is(exhibit, "image"))
			measure(json_add(json_get(input, "images"), json_share(exhibit)));
		else if (exhibit_is(exhibit, "file"))
			json_add(json_get(input, "files"), json_share(exhibit));
	}
	return json_text(input);
}
