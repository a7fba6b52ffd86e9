/* index.html: one file that holds the results, the ends of the logs and lib/page/, which draws them. */
#ifndef CT_PAGE_H
#define CT_PAGE_H

#include "base/json.h"

void page_publish(json *results);

#endif
