#include "expect/reference.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "expect/media.h"
#include "expect/output.h"
#include "expect/stable.h"
#include "picture/pixels.h"
#include "plan/expectation.h"
#include "run/plan.h"
#include "run/rundir.h"

#define FORMAT 1
#define MANIFEST "references.json"

static bool
is_well_formed(const json *output)
{
	const char *path = json_string(output, "path");

	if (!json_string(output, "node") || !json_string(output, "key") ||
	    !json_is_number(json_get(output, "index")))
		return false;
	if (json_has(output, "content") && !path_is_plain_name(json_string_or(output, "content", "")))
		return false;
	if (output_is(output, "image"))
		return path && path_is_plain_name(path);
	return output_is(output, "text") ? json_is_array(json_get(output, "values"))
	                                 : output_is(output, "file") && !path;
}

/* NULL, or what is wrong with it. */
static const char *
read_manifest(const char *path, json **outputs)
{
	struct buf text = {0};
	char *error = NULL;

	if (!file_read(path, JSON_MAX_BYTES, &text))
		return copy_string(strerror(errno));
	if (starts_with(text.data, BYTE_ORDER_MARK))
		buf_consume(&text, strlen(BYTE_ORDER_MARK));
	json *manifest = json_parse(buf_text(&text), text.length, &error);
	if (error)
		return error;
	if (json_number(manifest, "format") != FORMAT)
		return strf("it has format %g, and this ct reads format %d", json_number(manifest, "format"),
		            FORMAT);
	*outputs = json_get(manifest, "outputs");
	JSON_EACH (output, *outputs)
		if (!is_well_formed(output))
			return strf("%s is not an output", text_shorten(json_text(output), 120));
	return json_is_array(*outputs) ? NULL : "it has no list of outputs";
}

static const char *
image_flaw(const char *path)
{
	struct picture picture;
	const char *flaw = pixels_load(path, &picture);

	free(picture.pixels);
	return flaw;
}

static struct references
unreadable(const char *pack, const char *folder, const char *file, const char *flaw)
{
	return (struct references){
	    .error =
	        strf("cannot read the reference %s/%s: %s; restore it, or replace it with ct-expect --accept",
	             path_within(folder, pack), file, flaw)};
}

const char *
references_folder(const char *pack, const char *workflow, bool for_lane)
{
	const char *shared = expectations_references(pack, workflow),
	           *own = strf("%s/%s", shared, plan()->lane);

	return for_lane || is_folder(own) ? own : shared;
}

static bool
is_for_other_lanes(const char *folder)
{
	struct list names = folder_names(folder);

	LIST_EACH (name, names)
		if (file_exists(strf("%s/%s/" MANIFEST, folder, name)))
			return !list_has(&names, MANIFEST);
	return false;
}

struct references
references_load(const char *pack, const char *workflow)
{
	struct references references = {.folder = references_folder(pack, workflow, false)};

	references.are_for_other_lanes = is_for_other_lanes(references.folder);
	if (!file_exists(references.folder) || references.are_for_other_lanes)
		return references;
	const char *flaw = read_manifest(strf("%s/" MANIFEST, references.folder), &references.outputs);
	if (flaw)
		return unreadable(pack, references.folder, MANIFEST, flaw);
	JSON_EACH (output, references.outputs) {
		const char *file = json_string(output, "path");
		if (output_is(output, "image") && (flaw = image_flaw(strf("%s/%s", references.folder, file))))
			return unreadable(pack, references.folder, file, flaw);
		const char *content = json_string(output, "content");
		if (content && !file_exists(strf("%s/%s", references.folder, content)))
			return unreadable(pack, references.folder, content, "it is missing");
	}
	return references;
}

/* The digest lets new files lie beside the old ones until the manifest changes over. */
static char *
stored_name(const json *output, const struct buf *bytes, const char *ending)
{
	char *stem = strf("node-%.60s-%.60s-%.0f", json_string(output, "node"), json_string(output, "key"),
	                  json_number(output, "index"));

	/* The id of a node in a subgraph has a colon, which Windows cannot check out. */
	for (char *at = stem; *at; at++)
		if (!isalnum((unsigned char)*at) && *at != '-')
			*at = '_';
	return strf("%s.%.8s%s", stem, text_digest(bytes->data, bytes->length), ending);
}

static const char *
store_image(const char *folder, const json *output)
{
	const char *source = run_path("%s", json_string(output, "path"));
	struct buf png = {0};
	const char *flaw = pixels_read_bare(source, &png);

	if (flaw)
		die(EXIT_TOOL, "cannot read %s: %s", source, flaw);
	const char *name = stored_name(output, &png, ".png");
	file_write(strf("%s/%s", folder, name), png.data, png.length);
	buf_free(&png);
	return name;
}

static const char *
store_content(const char *folder, const json *output)
{
	const char *source = run_path("%s", json_string(output, "path"));
	struct buf bytes = {0};

	if (!file_read(source, JSON_MAX_BYTES, &bytes))
		die(EXIT_TOOL, "cannot read %s:", source);
	const char *name =
	    stored_name(output, &bytes, *output_ending(source) ? output_ending(source) : ".bin");
	file_write(strf("%s/%s", folder, name), buf_text(&bytes), bytes.length);
	buf_free(&bytes);
	return name;
}

static bool
has_content(const json *output)
{
	return output_is(output, "file") ||
	       (output_is(output, "image") && png_is_animated(run_path("%s", json_string(output, "path"))));
}

static const char *
content_flaw(const char *path)
{
	if ((size_t)file_size(path) > JSON_MAX_BYTES)
		return "it is over 256 MiB; list its node under ignore";
	struct media media = media_is_named(path) ? media_load(path) : (struct media){0};
	media_free(&media);
	return media.error;
}

static const char *
find_unusable(const json *outputs)
{
	JSON_EACH (output, outputs) {
		const char *path = json_string(output, "path"), *flaw = NULL;
		if (!path && !output_is(output, "text"))
			flaw = "the server could not give it";
		else if (output_is(output, "image"))
			flaw = image_flaw(run_path("%s", path));
		if (!flaw && has_content(output))
			flaw = content_flaw(run_path("%s", path));
		if (flaw)
			return strf("%s cannot be read: %s", output_label(output), flaw);
	}
	return NULL;
}

/* It has a name as stored_name makes them, and either the old manifest or its own digest vouches for it. */
static bool
is_our_file(const char *folder, const char *name, const json *old_outputs)
{
	struct buf bytes = {0};

	if (fnmatch("node-*-*-[0-9]*.????????.*", name, 0) != 0)
		return false;
	JSON_EACH (output, old_outputs)
		if (same(json_string(output, "path"), name) || same(json_string(output, "content"), name))
			return true;
	bool ours = file_read(strf("%s/%s", folder, name), JSON_MAX_BYTES, &bytes) &&
	            same(strchr(name, '.'),
	                 strf(".%.8s%s", text_digest(bytes.data, bytes.length), output_ending(name)));
	buf_free(&bytes);
	return ours;
}

const char *
references_store(const char *folder, const json *outputs)
{
	const char *unusable = find_unusable(outputs);
	struct list before = folder_names(folder), stored = {0};

	if (unusable)
		return unusable;
	json *manifest = json_new_object(), *old_outputs = NULL;
	read_manifest(strf("%s/" MANIFEST, folder), &old_outputs);
	json_set_number(manifest, "format", FORMAT);
	json *entries = json_set(manifest, "outputs", json_new_array());
	JSON_EACH (output, outputs) {
		json *entry = json_add(entries, output_place(output));
		if (output_is(output, "text"))
			json_set(entry, "values", stable_values(json_get(output, "values")));
		if (output_is(output, "image"))
			json_set_string(entry, "path", store_image(folder, output));
		if (has_content(output))
			json_set_string(entry, "content", store_content(folder, output));
		for (const char *const *key = WORDS("path", "content"); *key; key++)
			if (json_string(entry, *key))
				list_add(&stored, json_string(entry, *key));
	}
	json_save(strf("%s/" MANIFEST, folder), manifest);
	LIST_EACH (name, before)
		if (!list_has(&stored, name) && is_our_file(folder, name, old_outputs))
			file_remove(strf("%s/%s", folder, name));
	return NULL;
}
