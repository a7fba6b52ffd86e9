/* A jq filter that raises where it reads something that is not there, so that it cannot hold of nothing. */
#ifndef CT_JQ_STRICT_FILTER_H
#define CT_JQ_STRICT_FILTER_H

#include "base/mem.h"

/* The filter with ct_present, from tools/assertion.jq, after each path that it reads. It must compile. */
char *strict_filter(const char *filter);

#endif
