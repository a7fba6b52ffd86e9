#include "plan/pattern.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/text.h"

bool
pattern_has_wildcard(const char *pattern)
{
	return strpbrk(pattern, "*?[") != NULL;
}

/* A pattern that ends before the path does has named a folder. */
static bool
covers(const char *const *wanted, const char *const *parts)
{
	if (!*wanted || !*parts)
		return !*wanted;
	if (same(*wanted, "**"))
		return covers(wanted + 1, parts) || covers(wanted, parts + 1);
	const char *dot = parts[1] ? NULL : strrchr(*parts, '.');
	const char *stem =
	    dot && !strcasecmp(dot, ".json") ? copy_bytes(*parts, (size_t)(dot - *parts)) : *parts;
	bool matches = same(*wanted, *parts) || same(*wanted, stem) || fnmatch(*wanted, *parts, 0) == 0 ||
	               fnmatch(*wanted, stem, 0) == 0;
	/* In "tests/a*", the star is for files. */
	if (!wanted[1] && parts[1] && pattern_has_wildcard(*wanted) && !same(*wanted, *parts))
		return false;
	return matches && covers(wanted + 1, parts + 1);
}

bool
pattern_covers(const char *pattern, const char *file)
{
	struct list written = text_split(pattern, "/\\"), wanted = {0}, parts = text_split(file, "/");

	LIST_EACH (part, written)
		if (!same(part, "."))
			list_add(&wanted, part);
	if (!wanted.count || !parts.count)
		return false;
	return covers(wanted.items, parts.items) ||
	       (parts.count > 1 && covers(wanted.items, parts.items + 1)) ||
	       covers(wanted.items, WORDS(path_base(file)));
}
