#include "base/version.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define DIGITS "0123456789"

static long
next_number(const char **at)
{
	size_t digits = strspn(*at, DIGITS);
	long number = digits ? strtol(*at, NULL, 10) : 0;

	*at = digits && (*at)[digits] == '.' ? *at + digits + 1 : "";
	return number;
}

static int
compare_first(const char *a, const char *b, size_t count)
{
	a += *a == 'v';
	b += *b == 'v';
	while (count-- && (*a || *b)) {
		long left = next_number(&a), right = next_number(&b);
		if (left != right)
			return left < right ? -1 : 1;
	}
	return 0;
}

int
version_compare(const char *a, const char *b)
{
	return compare_first(a, b, SIZE_MAX);
}

bool
version_is_plain(const char *version)
{
	return !version[strspn(version, DIGITS ".")] && text_split(version, ".").count == 3;
}

/* 1 or 0; or -1 if it is no clause. */
static int
clause_admits(const char *clause, const char *version)
{
	const char *sign = copy_bytes(clause, strspn(clause, "<>=!~")),
	           *bound = text_trim(clause + strlen(sign));
	size_t parts = text_split(bound, ".").count;

	if (!isdigit((unsigned char)bound[*bound == 'v']) || strpbrk(bound, " <>="))
		return -1;
	int order = compare_first(version, bound, ends_with(bound, ".*") ? parts - 1 : SIZE_MAX);
	if (same(sign, "~="))
		return order >= 0 && compare_first(version, bound, parts - 1) == 0;
	if (same(sign, "!="))
		return order != 0;
	if (!*sign || same(sign, "=="))
		return order == 0;
	if (!list_has(&(struct list){WORDS("<", "<=", ">", ">="), 4}, sign))
		return -1;
	return order == 0 ? sign[1] == '=' : (order < 0) == (*sign == '<');
}

static int
all_admit(const char *constraint, const char *version)
{
	struct list clauses = text_split(constraint, ",");
	int worst = clauses.count ? 1 : -1;

	LIST_EACH (clause, clauses) {
		int answer = clause_admits(text_trim(clause), version);
		worst = answer < worst ? answer : worst;
	}
	return worst;
}

bool
constraint_is_valid(const char *constraint)
{
	return all_admit(constraint, "0") >= 0;
}

bool
constraint_admits(const char *constraint, const char *version)
{
	return all_admit(constraint, version) > 0;
}
