#include "judge/summaries.h"

#include <math.h>

#include "base/text.h"

#define VALUE_BYTES 80

static double
number_at(const json *summary, const char *key, size_t index)
{
	return json_object_get_double(json_at(json_get(summary, key), index));
}

bool
summaries_share_shape(const json *a, const json *b)
{
	return json_object_equal(json_get(a, "shape"), json_get(b, "shape"));
}

double
summaries_distance(const json *a, const json *b)
{
	size_t count = json_count(json_get(a, "fingerprint"));
	double squares = 0;

	for (size_t i = 0; i < count; i++)
		squares += pow(number_at(a, "fingerprint", i) - number_at(b, "fingerprint", i), 2);
	return count ? sqrt(squares / (double)count) : 0;
}

static double
largest(const json *summary)
{
	return json_is_number(json_get(summary, "value"))
	           ? fabs(json_number(summary, "value"))
	           : fmax(fabs(number_at(summary, "range", 0)), fabs(number_at(summary, "range", 1)));
}

static bool
summary_differs(const json *a, const json *b, double tolerance)
{
	double allowed = tolerance * fmax(largest(a), largest(b));

	for (const char *const *key = WORDS("kind", "shape", "length", "checksum", "not_finite"); *key; key++)
		if (!json_object_equal(json_get(a, *key), json_get(b, *key)))
			return true;
	/* These allow for no rounding. */
	for (const char *const *key = WORDS("rest", "dtype"); *key && tolerance <= TOLERANCE_EXACT; key++)
		if (!json_object_equal(json_get(a, *key), json_get(b, *key)))
			return true;
	if (json_is_number(json_get(a, "value")))
		return fabs(json_number(a, "value") - json_number(b, "value")) > allowed;
	return !json_object_equal(json_get(a, "value"), json_get(b, "value")) ||
	       summaries_distance(a, b) > allowed ||
	       summaries_differ(json_get(a, "members"), json_get(b, "members"), tolerance);
}

bool
summaries_differ(const json *a, const json *b, double tolerance)
{
	if (json_string(a, "kind"))
		return summary_differs(a, b, tolerance);
	bool differ = json_count(a) != json_count(b);
	for (size_t i = 0; json_is_array(a) && i < json_count(a); i++)
		differ |= summary_differs(json_at(a, i), json_at(b, i), tolerance);
	JSON_EACH_KEY (key, member, a)
		differ |= summary_differs(member, json_get(b, key), tolerance);
	return differ;
}

const json *
summary_tensor(const json *summary)
{
	const json *samples = json_get(json_get(summary, "members"), "samples");
	const json *tensor = samples ? samples : summary;

	return json_has(tensor, "fingerprint") ? tensor : NULL;
}

json *
summary_half(const json *tensor, size_t index)
{
	json *fingerprint = json_at(json_get(tensor, "halves"), index);

	if (!fingerprint || !json_count(json_get(tensor, "shape")))
		return NULL;
	json *half = json_copy(tensor);
	json_set(half, "fingerprint", json_share(fingerprint));
	json *shape = json_set(half, "shape", json_extend(json_new_array(), json_get(tensor, "shape")));
	json_object_array_put_idx(shape, 0, json_object_new_int(1));
	return half;
}

const char *
summary_describe(const json *summary)
{
	const json *tensor = summary_tensor(summary);
	struct list sides = {0};

	if (json_has(summary, "value"))
		return text_shorten(json_text(json_get(summary, "value")), VALUE_BYTES);
	if (!tensor)
		return strf("a %s", json_string_or(summary, "kind", "value"));
	JSON_EACH (side, json_get(tensor, "shape"))
		list_add(&sides, json_text(side));
	return strf("%s values from %.3g to %.3g", list_join(&sides, " x "), number_at(tensor, "range", 0),
	            number_at(tensor, "range", 1));
}

const char *
summaries_both_sides(const json *a, const json *b)
{
	const json *first = summary_tensor(a), *second = summary_tensor(b);

	if (first && second && !same(json_string(first, "dtype"), json_string(second, "dtype")))
		return strf("%s in %s, and then in %s", summary_describe(a),
		            json_string_or(first, "dtype", ""), json_string_or(second, "dtype", ""));
	if (first && second && summaries_share_shape(first, second))
		return strf("%s, and others that differ from them by about %.2g", summary_describe(a),
		            summaries_distance(first, second));
	return strf("%s, and then %s", summary_describe(a), summary_describe(b));
}

const char *
summaries_difference(const json *first, const json *second, double tolerance)
{
	const char *within = NULL;

	for (size_t i = 0; i < json_count(first) && i < json_count(second); i++) {
		const json *a = json_at(first, i), *b = json_at(second, i);
		if (!summaries_differ(a, b, tolerance))
			continue;
		if (summary_tensor(a) || !json_has(a, "members"))
			return summaries_both_sides(a, b);
		within = strf("%s, and then one with other contents", summary_describe(a));
	}
	return within;
}
