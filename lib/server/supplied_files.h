/* A workflow's files, for its turn on the server. */
#ifndef CT_SERVER_SUPPLIED_FILES_H
#define CT_SERVER_SUPPLIED_FILES_H

#include "base/json.h"

/* Those of its supply.json, which may be NULL. If a list that is made at import lacks one, the server boots.
 */
void supplied_files_place(const json *supply);

#endif
