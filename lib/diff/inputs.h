/* What changed in one node's inputs. */
#ifndef CT_DIFF_INPUTS_H
#define CT_DIFF_INPUTS_H

#include "base/json.h"

void inputs_compare(const char *node, const json *old_schema, const json *new_schema, json *changes);

#endif
