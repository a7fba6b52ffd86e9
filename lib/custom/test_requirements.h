/* What a pack's tests need beyond its environment. That stays as users have it. */
#ifndef CT_CUSTOM_TEST_REQUIREMENTS_H
#define CT_CUSTOM_TEST_REQUIREMENTS_H

#include "base/mem.h"

/* Install pytest and those into a folder of their own, which is returned. tests are paths within the pack. */
const char *test_requirements_install(const char *python, const char *pack, const struct list *tests);

#endif
