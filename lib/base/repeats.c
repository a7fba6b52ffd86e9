#include "base/repeats.h"

#include "base/text.h"

/* repeats is {kind: {gist: {line, count}}}, in the order of arrival. */
void
repeats_add(json *repeats, const char *kind, const char *gist, const char *line)
{
	json *gists =
	    json_has(repeats, kind) ? json_get(repeats, kind) : json_set(repeats, kind, json_new_object());
	json *first = json_has(gists, gist) ? json_get(gists, gist)
	                                    : json_set(gists, gist, json_new_with("line", line));

	json_set_number(first, "count", json_number(first, "count") + 1);
}

/* The most lines that a kind may have for all to fit; at least 1. */
static size_t
share_of(const json *repeats, size_t limit)
{
	for (size_t share = 1;; share++) {
		size_t needed = 0;
		bool is_cut = false;
		JSON_EACH_KEY (kind, gists, repeats) {
			is_cut |= json_count(gists) > share;
			needed += json_count(gists) > share ? share + 1 : json_count(gists);
		}
		if (!is_cut || needed > limit)
			return share;
	}
}

static size_t
count_lines(const json *gists)
{
	size_t count = 0;

	JSON_EACH_KEY (gist, first, gists)
		count += (size_t)json_number(first, "count");
	return count;
}

static void
add_kind(struct list *lines, const json *gists, size_t share)
{
	size_t left = count_lines(gists);

	JSON_EACH_KEY (gist, first, gists) {
		size_t count = --share ? (size_t)json_number(first, "count") : left;
		const char *line = json_string(first, "line");
		list_add(lines, count > 1 ? strf("%s (and %zu more like it)", line, count - 1) : line);
		left -= count;
		if (!left)
			return;
	}
}

struct list
repeats_lines(const json *repeats, size_t limit)
{
	struct list lines = {0};
	size_t share = share_of(repeats, limit), unsaid = 0;

	JSON_EACH_KEY (kind, gists, repeats) {
		if (json_count(repeats) > limit && lines.count + 1 >= limit)
			unsaid += count_lines(gists);
		else
			add_kind(&lines, gists, share);
	}
	if (unsaid && limit)
		list_add(&lines, strf("(%zu%s in the report)", unsaid, lines.count ? " more" : ""));
	return lines;
}
