/* The settings that a node is tried with. They follow from its schema. */
#ifndef CT_SMOKE_VARIATIONS_H
#define CT_SMOKE_VARIATIONS_H

#include "smoke/generator.h"

struct settings_list {
	struct case_settings *items;
	size_t count;
};

/* The plain one, and then others for as long as the node does not run. */
struct settings_list settings_to_start(const struct generator *generator, const char *node);
/* One thing at a time, changed in the settings with which the node ran. */
struct settings_list settings_to_vary(const struct generator *generator, const char *node,
                                      struct case_settings passed);
/* The same with larger pictures, with more frames, and with no number at 0. */
struct settings_list settings_more_ample(const struct generator *generator, const char *node,
                                         struct case_settings settings);

#endif
