/* TAP for unit tests: call the checks, then return tap_done(). */
#ifndef CT_TAP_H
#define CT_TAP_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static int tap_count, tap_failures;

static inline bool
ok(bool passed, const char *claim)
{
	tap_failures += !passed;
	printf("%sok %d - %s\n", passed ? "" : "not ", ++tap_count, claim);
	return passed;
}

static inline bool
is(const char *got, const char *expected, const char *claim)
{
	if (ok(got && expected ? strcmp(got, expected) == 0 : got == expected, claim))
		return true;
	printf("# got: %s\n# expected: %s\n", got ? got : "(null)", expected ? expected : "(null)");
	return false;
}

static inline int
tap_done(void)
{
	printf("1..%d\n", tap_count);
	return tap_failures != 0;
}

#endif
