#include "install/uv.h"

#include <stdlib.h>

#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"

/* It brought --excludes. mk/setup.sh has the same number. */
#define OLDEST "0.9.8"

static bool
is_too_old(const char *version)
{
	struct list has = text_split(version, "."), needs = text_split(OLDEST, ".");

	for (size_t i = 0; i < has.count && i < needs.count; i++) {
		long difference = strtol(has.items[i], NULL, 10) - strtol(needs.items[i], NULL, 10);
		if (difference)
			return difference < 0;
	}
	return false;
}

/* It answers "uv 0.9.8 (...)". */
static const char *
version_of(const char *uv)
{
	const char *answer = proc_output(WORDS(uv, "--version"));
	struct list words = text_split(answer ? answer : "", " ");

	if (words.count < 2)
		die(EXIT_TOOL, "%s does not tell its version; install uv again", uv);
	return words.items[1];
}

const char *
uv_program(void)
{
	static const char *uv;

	if (uv)
		return uv;
	const char *first = need_program("uv"), *version = version_of(first),
	           *fetched = find_fetched_program("uv");
	if (!is_too_old(version))
		uv = first;
	else if (fetched && !is_too_old(version_of(fetched)))
		uv = fetched;
	else
		die(EXIT_TOOL,
		    "%s is uv %s, and ct needs " OLDEST
		    " or later; update it, or run `make setup` in ct's source",
		    first, version);
	return uv;
}
