/* Each node's picture, for the report's table. */
#ifndef CT_EDITOR_PICTURES_H
#define CT_EDITOR_PICTURES_H

#include "base/json.h"

/* Save each of the boxes {node: {x, y, width, height}} of a screenshot, and name it in
 * pictures[node][renderer]. */
void pictures_cut_out(const char *screenshot, const json *boxes, const char *renderer, json *pictures);

#endif
