#include "plan/lane.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static const struct {
	const char *name, *short_name;
} lanes[LANE_COUNT] = {
    [LANE_LINUX_CPU] = {"linux-cpu", "linux"},
    [LANE_LINUX_CUDA] = {"linux-cuda", NULL},
    [LANE_MACOS_CPU] = {"macos-cpu", "macos"},
    [LANE_MACOS_DESKTOP] = {"macos-desktop", NULL},
    [LANE_WINDOWS_CPU] = {"windows-cpu", "windows"},
    [LANE_WINDOWS_CUDA] = {"windows-cuda", NULL},
    [LANE_WINDOWS_PORTABLE_CPU] = {"windows-portable-cpu", "windows-portable"},
    [LANE_WINDOWS_PORTABLE_CUDA] = {"windows-portable-cuda", NULL},
    [LANE_WINDOWS_DESKTOP] = {"windows-desktop", NULL},
    [LANE_WINDOWS_DESKTOP_CUDA] = {"windows-desktop-cuda", NULL},
};

enum lane
lane_named(const char *name)
{
	bool gpu = ends_with(name, "gpu");
	char *spelling =
	    gpu ? strf("%.*scuda", (int)(strlen(name) - strlen("gpu")), name) : copy_string(name);
	enum lane lane = 0;

	for (char *underscore; (underscore = strchr(spelling, '_'));)
		*underscore = '-';
	while (lane < LANE_COUNT && !same(lanes[lane].name, spelling) &&
	       !same(lanes[lane].short_name, spelling))
		lane++;
	free(spelling);
	return lane;
}

const char *
lane_name(enum lane lane)
{
	return lanes[lane].name;
}

struct list
lane_names(lane_set set)
{
	struct list names = {0};

	for (enum lane lane = 0; lane < LANE_COUNT; lane++)
		if (set & LANE_BIT(lane))
			list_add(&names, lanes[lane].name);
	return names;
}

struct list
lane_spellings(void)
{
	struct list names = lane_names(LANE_ALL);

	for (enum lane lane = 0; lane < LANE_COUNT; lane++)
		if (lanes[lane].short_name)
			list_add(&names, lanes[lane].short_name);
	return names;
}
