/* Other packs' nodes that only carry links in the editor: Set and Get, reroutes, and broadcasters. */
#ifndef CT_SUPPLY_WIRING_H
#define CT_SUPPLY_WIRING_H

#include "supply/draft.h"

/* Join their links as their own scripts would, and remove them. Nothing is made up. */
void wiring_resolve(struct supply_draft *draft);

#endif
