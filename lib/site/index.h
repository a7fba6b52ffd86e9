/* The front page of a site: for each branch, a table of lanes by workflows. */
#ifndef CT_INDEX_H
#define CT_INDEX_H

#include "base/json.h"

/* Each lane is {branch, lane, path, problem}; its results are read from the path, within the site. */
void index_publish(const char *site, const json *lanes);

#endif
