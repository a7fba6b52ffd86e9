/* index.html: one file that holds the results, the ends of the logs and lib/share/report/, which draws them.
 */
#ifndef CT_REPORT_PAGE_H
#define CT_REPORT_PAGE_H

#include "base/json.h"

void page_publish(json *results, json *measured);

#endif
