#include "expect/reference.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/pixels.h"
#include "base/text.h"
#include "expect/output.h"
#include "plan/expectation.h"
#include "run/job.h"
#include "run/rundir.h"

#define FORMAT 1
#define MANIFEST "references.json"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool
is_well_formed(const json *output)
{
	const char *path = json_string(output, "path");

	if (!json_string(output, "node") || !json_string(output, "key") ||
	    !json_is_number(json_get(output, "index")))
		return false;
	if (output_is(output, "image"))
		return path && path_is_plain_name(path);
	return output_is(output, "text") ? json_is_array(json_get(output, "values"))
	                                 : output_is(output, "file");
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
unreadable(const char *workflow, const char *file, const char *flaw)
{
	return (struct references){.error = strf("cannot read the reference " REFERENCES
	                                         "/%s/%s: %s; restore it, or replace it "
	                                         "with ct-expect --accept",
	                                         workflow, file, flaw)};
}

struct references
references_load(const char *pack, const char *workflow)
{
	struct references references = {.folder = expectations_references(pack, workflow)};

	if (!file_exists(references.folder))
		return references;
	const char *flaw = read_manifest(strf("%s/" MANIFEST, references.folder), &references.outputs);
	if (flaw)
		return unreadable(path_base(references.folder), MANIFEST, flaw);
	JSON_EACH (output, references.outputs) {
		const char *file = json_string(output, "path");
		if (output_is(output, "image") && (flaw = image_flaw(strf("%s/%s", references.folder, file))))
			return unreadable(path_base(references.folder), file, flaw);
	}
	return references;
}

/* The digest lets new images lie beside the old ones until the manifest changes over. */
static char *
image_name(const json *output, const struct buf *png)
{
	char *stem = strf("node-%.60s-%.60s-%.0f", json_string(output, "node"), json_string(output, "key"),
	                  json_number(output, "index"));

	/* The id of a node in a subgraph has a colon, which Windows cannot check out. */
	for (char *at = stem; *at; at++)
		if (!isalnum((unsigned char)*at) && *at != '-')
			*at = '_';
	return strf("%s.%.8s.png", stem, text_digest(png->data, png->length));
}

static const char *
store_image(const char *folder, const json *output)
{
	const char *source = run_path("%s", json_string(output, "path"));
	struct buf png = {0};
	const char *flaw = pixels_read_bare(source, &png);

	if (flaw)
		die(EXIT_TOOL, "cannot read %s: %s", source, flaw);
	const char *name = image_name(output, &png);
	file_write(strf("%s/%s", folder, name), png.data, png.length);
	buf_free(&png);
	return name;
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
		if (flaw)
			return strf("%s cannot be read: %s", output_label(output), flaw);
	}
	return NULL;
}

/* It has a name as image_name makes them, and either the old manifest or its own digest vouches for it. */
static bool
is_our_image(const char *folder, const char *name, const json *old_exhibits)
{
	struct buf png = {0};

	if (fnmatch("node-*-*-[0-9]*.????????.png", name, 0) != 0)
		return false;
	JSON_EACH (output, old_exhibits)
		if (same(json_string(output, "path"), name))
			return true;
	bool ours = file_read(strf("%s/%s", folder, name), JSON_MAX_BYTES, &png) &&
	            ends_with(name, strf(".%.8s.png", text_digest(png.data, png.length))) &&
	            strchr(name, '.') == name + strlen(name) - strlen(".12345678.png");
	buf_free(&png);
	return ours;
}

const char *
references_store(const char *pack, const char *workflow, const json *outputs)
{
	const char *folder = expectations_references(pack, workflow), *unusable = find_unusable(outputs);
	struct list before = folder_names(folder), images = {0};

	if (unusable)
		return unusable;
	json *manifest = json_new_object(), *old_exhibits = NULL;
	read_manifest(strf("%s/" MANIFEST, folder), &old_exhibits);
	json_set_number(manifest, "format", FORMAT);
	json *entries = json_set(manifest, "outputs", json_new_array());
	JSON_EACH (output, outputs) {
		json *entry = json_add(entries, output_place(output));
		if (output_is(output, "text"))
			json_carry(entry, output, "values");
		if (!output_is(output, "image"))
			continue;
		list_add(&images, store_image(folder, output));
		json_set_string(entry, "path", images.items[images.count - 1]);
	}
	json_save(strf("%s/" MANIFEST, folder), manifest);
	LIST_EACH (name, before)
		if (!list_has(&images, name) && is_our_image(folder, name, old_exhibits))
			file_remove(strf("%s/%s", folder, name));
	return NULL;
}
