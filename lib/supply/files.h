/* Meeting the need for one file: with the real one from another folder, or with a stand-in. */
#ifndef CT_SUPPLY_FILES_H
#define CT_SUPPLY_FILES_H

#include "supply/draft.h"

/* Add a file to the draft and point the input at it. If there is none, set the need's remedy and return
 * false. */
bool files_meet(struct supply_draft *draft, json *need);
/* Add the address that the editor saved for a model. */
void files_note_url(const struct supply_draft *draft, json *need);

#endif
