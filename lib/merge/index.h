/* The front page of a site: for each branch, a table of lanes by workflows. */
#ifndef CT_MERGE_INDEX_H
#define CT_MERGE_INDEX_H

#include "base/json.h"

/* From the contents of site.json. The results of each lane are read from its path, within the site. */
void index_publish(const char *site, const json *manifest);
/* The "result" of a lane in site.json: its run's, unless the site has a reason not to show that. */
json *index_lane_result(const json *lane, const json *results);

#endif
