/* The settings that a node is tried with until it runs. They follow from its schema. */
#ifndef CT_SMOKE_FALLBACKS_H
#define CT_SMOKE_FALLBACKS_H

#include "smoke/varying.h"

/* The plain one, and then others for as long as the node does not run. */
struct settings_list settings_to_start(const struct generator *generator, const char *node);
/* The same with larger pictures, with more frames, and with no number at 0. */
struct settings_list settings_more_ample(const struct generator *generator, const char *node,
                                         struct case_settings settings);

#endif
