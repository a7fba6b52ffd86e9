/* The check of the source that `comfy node publish` makes with ruff. */
#ifndef CT_RELEASE_PUBLISH_CHECK_H
#define CT_RELEASE_PUBLISH_CHECK_H

#include "run/step.h"

/* Add its warnings to the step, or list it as unchecked if ruff cannot be had. */
void publish_check(struct step *step, const char *python);

#endif
