#include "expect/comparison.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/pixels.h"
#include "base/text.h"
#include "expect/output.h"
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

static const char *
copy_name(const struct pair *pair, const char *role)
{
	const char *name = strf("%s/%zu-%s.png", pair->how->copies, pair->number, role);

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
		pixels_save(copy_name(pair, "difference"), expected);
	if (percent <= json_number(expect, "max_differing_percent"))
		return NULL;
	return strf("differs in %zu pixel%s (%.3g%%), by up to %u of 255 where the tolerance is %u",
	            difference.count, plural(difference.count), percent, difference.largest, tolerance);
}

static const char *
only_seen(const struct pair *pair)
{
	json_add_string(pair->unchecked, strf("the contents of %s, which is not a PNG that ct can read",
	                                      output_label(pair->actual)));
	return NULL;
}

static const char *
compare_images(const struct pair *pair)
{
	struct picture expected = {0}, actual;

	if (!expected_file(pair) || pixels_load(expected_file(pair), &expected))
		return only_seen(pair);
	const char *flaw = pixels_load(run_path("%s", json_string(pair->actual, "path")), &actual);
	const char *mismatch =
	    flaw ? strf("cannot be read: %s", flaw) : compare_pixels(pair, &expected, &actual);
	free(expected.pixels);
	free(actual.pixels);
	return mismatch;
}

/* Quotes them from just before their first difference, however far in that lies. */
static const char *
compare_texts(const struct pair *pair)
{
	json *expected = json_get(pair->expected, "values"), *actual = json_get(pair->actual, "values");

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
		return output_is(pair->actual, "image") ? compare_images(pair) : only_seen(pair);
	bool never_given = json_has(pair->expected, "path") && !expected_file(pair);
	return never_given ? only_seen(pair) : "is a file that the server could not give";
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
	if (output_is(pair->expected, "image") && pair->how->copies && expected_file(pair))
		file_copy(expected_file(pair), copy_name(pair, "expected"));
	if (output_is(pair->actual, "image"))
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
