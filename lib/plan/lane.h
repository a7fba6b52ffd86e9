/* Lanes: the kinds of machine and ComfyUI on which a pack claims to work. */
#ifndef CT_PLAN_LANE_H
#define CT_PLAN_LANE_H

#include "base/mem.h"

enum lane {
	LANE_LINUX_CPU,
	LANE_LINUX_CUDA,
	LANE_MACOS_CPU,
	LANE_MACOS_DESKTOP,
	LANE_WINDOWS_CPU,
	LANE_WINDOWS_CUDA,
	LANE_WINDOWS_PORTABLE_CPU,
	LANE_WINDOWS_PORTABLE_CUDA,
	LANE_WINDOWS_DESKTOP,
	LANE_WINDOWS_DESKTOP_CUDA,
	LANE_COUNT,
	LANE_NONE = LANE_COUNT,
};

/* A set of lanes, one bit each. */
typedef unsigned lane_set;
#define LANE_BIT(lane) (1U << (lane))
#define LANE_ALL (LANE_BIT(LANE_COUNT) - 1)

/* '_' equals '-', "-gpu" equals "-cuda", and "-cpu" is optional. LANE_NONE for an unknown name. */
enum lane lane_named(const char *name);
const char *lane_name(enum lane lane);
struct list lane_names(lane_set set);
/* Every lane's name, with and without "-cpu": what a misspelling is compared with. */
struct list lane_spellings(void);

#endif
