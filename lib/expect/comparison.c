#include "expect/comparison.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "expect/media_difference.h"
#include "expect/output.h"
#include "expect/stable.h"
#include "picture/pixels.h"
#include "run/rundir.h"

/* Rounding differs this much between processors and releases of torch. */
#define DEFAULT_TOLERANCE 2
#define SHOWN_TEXT_BYTES (4 * KIB)
#define QUOTED_BYTES 60
#define QUOTED_CONTEXT 20

struct pair {
	const struct comparison *how;
	const json *expected, *actual; /* one may be NULL */
	json *record, *unchecked;
	size_t number;
};

static const char *
expected_file(const struct pair *pair)
{
	const char *path = json_string(pair->expected, "path");

	return path ? strf("%s/%s", pair->how->expected_folder, path) : NULL;
}

/* A reference of an animated PNG has its first frame as the image, and the whole as its content. */
static const char *
expected_content(const struct pair *pair)
{
	const char *name = json_string(pair->expected, "content");

	if (name)
		return strf("%s/%s", pair->how->expected_folder, name);
	bool is_whole = json_has(pair->expected, "filename") || output_is(pair->expected, "file");
	return is_whole ? expected_file(pair) : NULL;
}

static const char *
copy_name(const struct pair *pair, const char *role, const char *ending)
{
	const char *name = strf("%s/%zu-%s%s", pair->how->copies, pair->number, role, ending);

	json_set_string(pair->record, role, name);
	return run_path("%s", name);
}

static const char *
compare_pixels(const struct pair *pair, struct picture *expected, const struct picture *actual)
{
	const json *expect = pair->how->expect;
	unsigned tolerance =
	    json_has(expect, "tolerance") ? (unsigned)json_number(expect, "tolerance") : DEFAULT_TOLERANCE;

	if (expected->width != actual->width || expected->height != actual->height)
		return strf("is %u by %u pixels, not %u by %u", actual->width, actual->height,
		            expected->width, expected->height);
	struct pixel_difference difference = pixels_subtract(expected, actual, tolerance);
	double percent = 100.0 * (double)difference.count / ((double)actual->width * actual->height);
	if (pair->how->copies && difference.count)
		pixels_save(copy_name(pair, "difference", ".png"), expected);
	if (percent <= json_number(expect, "max_differing_percent"))
		return NULL;
	return strf("differs in %zu pixel%s (%.3g%%), by up to %u of 255 where the tolerance is %u",
	            difference.count, plural(difference.count), percent, difference.largest, tolerance);
}

static const char *
only_seen(const struct pair *pair, const char *why)
{
	json_set_flag(pair->record, "unchecked", true);
	json_add_string(pair->unchecked, strf("the contents of %s: %s", output_label(pair->actual), why));
	return NULL;
}

static const char *
compare_media(const struct pair *pair, const char *actual_path)
{
	struct media expected = media_load(expected_content(pair)), actual = media_load(actual_path);
	const char *mismatch = actual.error ? strf("cannot be compared: %s", actual.error)
	                       : expected.error
	                           ? strf("cannot be compared with what was stored: %s", expected.error)
	                           : NULL;

	if (!mismatch) {
		struct media_difference difference = media_compare(&expected, &actual, pair->how->expect);
		mismatch = difference.mismatch;
		if (mismatch && difference.seconds >= 0)
			json_set_number(pair->record, "parts_at_seconds", difference.seconds);
		if (difference.picture.pixels && pair->how->copies)
			pixels_save(copy_name(pair, "difference", ".png"), &difference.picture);
		free(difference.picture.pixels);
	}
	media_free(&expected);
	media_free(&actual);
	return mismatch;
}

static const char *
compare_bytes(const struct pair *pair, const char *actual_path)
{
	struct buf expected = {0}, actual = {0};
	const char *mismatch = NULL;
	size_t at = 0;

	if (!stable_contents(expected_content(pair), &expected) || !stable_contents(actual_path, &actual))
		mismatch = strf("cannot be compared: %s", strerror(errno));
	while (at < expected.length && at < actual.length && expected.data[at] == actual.data[at])
		at++;
	if (!mismatch && (at < expected.length || at < actual.length))
		mismatch = strf("differs from byte %zu on%s", at + 1,
		                expected.length == actual.length
		                    ? ""
		                    : strf(", and has %zu bytes, not %zu", actual.length, expected.length));
	buf_free(&expected);
	buf_free(&actual);
	return mismatch;
}

static const char *
compare_files(const struct pair *pair)
{
	const char *path = run_path("%s", json_string(pair->actual, "path"));

	if (!expected_content(pair))
		return only_seen(
		    pair, json_has(pair->expected, "filename")
		              ? "the server could not give it the first time"
		              : "its reference does not hold them; renew that with ct-expect --accept");
	const char *was = output_ending(expected_content(pair)), *is = output_ending(path);
	if (!same(was, *is ? is : ".bin") && !same(was, is))
		return strf("ends in \"%s\", not \"%s\"", is, was);
	return media_is_named(path) ? compare_media(pair, path) : compare_bytes(pair, path);
}

static const char *
compare_images(const struct pair *pair)
{
	struct picture expected = {0}, actual;

	if (!expected_file(pair) || pixels_load(expected_file(pair), &expected))
		return only_seen(pair, "it was no PNG that ct can read the first time");
	const char *path = run_path("%s", json_string(pair->actual, "path")),
	           *flaw = pixels_load(path, &actual);
	const char *mismatch =
	    flaw ? strf("cannot be read: %s", flaw) : compare_pixels(pair, &expected, &actual);
	free(expected.pixels);
	free(actual.pixels);
	if (!mismatch && (png_is_animated(path) || json_has(pair->expected, "content")))
		return compare_files(pair);
	return mismatch;
}

/* Quotes them from just before their first difference, however far in that lies. */
static const char *
compare_texts(const struct pair *pair)
{
	json *expected = stable_values(json_get(pair->expected, "values"));
	json *actual = stable_values(json_get(pair->actual, "values"));

	if (json_object_equal(expected, actual))
		return NULL;
	const char *was = json_text(expected), *is = json_text(actual);
	size_t start = 0;
	while (was[start] && was[start] == is[start])
		start++;
	start = start > QUOTED_CONTEXT ? start - QUOTED_CONTEXT : 0;
	while (start && (is[start] & 0xc0) == 0x80)
		start--;
	const char *cut = start ? "..." : "";
	return strf("is %s%s, not %s%s", cut, text_shorten(is + start, QUOTED_BYTES), cut,
	            text_shorten(was + start, QUOTED_BYTES));
}

static const char *
find_mismatch(const struct pair *pair)
{
	if (!pair->actual)
		return "is missing";
	if (!pair->expected)
		return "is new";
	if (output_is(pair->actual, "text"))
		return compare_texts(pair);
	if (json_string(pair->actual, "path"))
		return output_is(pair->actual, "image") ? compare_images(pair) : compare_files(pair);
	bool never_given = json_has(pair->expected, "path") && !expected_file(pair);
	return never_given ? only_seen(pair, "the server could not give it")
	                   : "is a file that the server could not give";
}

static void
illustrate(const struct pair *pair)
{
	if (output_is(pair->expected, "text"))
		json_set_string(pair->record, "expected",
		                text_shorten(output_text(pair->expected), SHOWN_TEXT_BYTES));
	if (output_is(pair->actual, "text"))
		json_set_string(pair->record, "actual",
		                text_shorten(output_text(pair->actual), SHOWN_TEXT_BYTES));
	const char *stored = expected_content(pair) ? expected_content(pair) : expected_file(pair);
	if (stored && pair->how->copies)
		file_copy(stored, copy_name(pair, "expected", output_ending(stored)));
	if (json_string(pair->actual, "path"))
		json_set_string(pair->record, "actual", json_string(pair->actual, "path"));
}

static void
add_record(json *records, struct pair pair)
{
	const json *either = pair.actual ? pair.actual : pair.expected;

	pair.record = json_add(records, output_place(either));
	pair.number = json_count(records);
	json_set_string(pair.record, "against", pair.how->against);
	for (const char *const *field = WORDS("expected", "actual", "difference"); *field; field++)
		json_set(pair.record, *field, NULL);
	const char *mismatch = find_mismatch(&pair);
	json_set_string(pair.record, "mismatch",
	                mismatch ? strf("%s %s", output_label(either), mismatch) : NULL);
	illustrate(&pair);
}

json *
compare_outputs(const struct comparison *how, const json *expected, const json *actual, json *unchecked)
{
	json *records = json_new_array();

	JSON_EACH (output, outputs_not_ignored(expected, how->expect))
		add_record(records, (struct pair){how, output, output_counterpart(output, actual),
		                                  .unchecked = unchecked});
	JSON_EACH (output, outputs_not_ignored(actual, how->expect))
		if (!output_counterpart(output, expected))
			add_record(records, (struct pair){how, NULL, output, .unchecked = unchecked});
	return records;
}
