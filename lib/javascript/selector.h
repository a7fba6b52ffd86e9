/* CSS selectors that reach elements which are not the pack's. */
#ifndef CT_JAVASCRIPT_SELECTOR_H
#define CT_JAVASCRIPT_SELECTOR_H

#include "base/json.h"

/* An array of {text, line}, with lines from 1. A selector that has a ${substitution} is left out. */
json *selectors_global(const char *css);

#endif
