/* Looking through whole folders for workflows, among JSON of every other kind. */
#ifndef CT_PLAN_SEARCH_H
#define CT_PLAN_SEARCH_H

#include "base/mem.h"

/* Paths within the pack. folders are names at its top, which may be written there in any letter case. */
struct list search_for_workflows(const char *pack, const struct list *folders);

#endif
