/* Small answers that cost a run seconds, kept in the cache for later runs. Any of them may be gone. */
#ifndef CT_BASE_ANSWER_CACHE_H
#define CT_BASE_ANSWER_CACHE_H

#include "base/json.h"

/* The question holds everything that decides the answer. NULL if there is none. */
json *answer_cache_load(const char *question);
/* The answer is borrowed. The oldest make room for it. */
void answer_cache_save(const char *question, json *answer);
void answer_cache_clear(void);

#endif
