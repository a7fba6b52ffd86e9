#include "base/clock.h"

#include <limits.h>
#include <time.h>

#include "base/mem.h"

static double
read_clock(clockid_t which)
{
	struct timespec now;

	clock_gettime(which, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double
clock_now(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

double
clock_wall(void)
{
	return read_clock(CLOCK_REALTIME);
}

char *
clock_timestamp(void)
{
	time_t now = time(NULL);
	struct tm utc;
	char text[32];

	strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
	return copy_string(text);
}

int
clock_ms_until(double deadline)
{
	double left = (deadline - clock_now()) * 1000;

	if (left <= 0)
		return 0;
	return left < INT_MAX - 1 ? (int)left + 1 : INT_MAX;
}

void
clock_pause(double seconds)
{
	struct timespec span = {.tv_sec = (time_t)seconds};

	span.tv_nsec = (long)((seconds - (double)span.tv_sec) * 1e9);
	nanosleep(&span, NULL);
}
