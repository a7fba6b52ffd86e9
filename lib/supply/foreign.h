/* Taking the nodes of other packs out of a prompt. */
#ifndef CT_SUPPLY_FOREIGN_H
#define CT_SUPPLY_FOREIGN_H

#include "supply/draft.h"

/* What they fed gets replacements or is marked as lacking, and what they showed gets previews. */
void foreign_replace(struct supply_draft *draft);

#endif
