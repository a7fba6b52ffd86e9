/* Small answers that cost a run seconds, kept in the cache for later runs. Any of them may be gone. */
#ifndef CT_RUN_REMEMBERED_H
#define CT_RUN_REMEMBERED_H

#include "base/json.h"

/* The question holds everything that decides the answer. NULL if there is none. */
json *remembered_load(const char *question);
/* The answer is borrowed. The oldest make room for it. */
void remembered_save(const char *question, json *answer);
/* The path for an answer that another program keeps, in a form of its own. Its folder exists. */
char *remembered_place(const char *question);
void remembered_clear(void);

#endif
