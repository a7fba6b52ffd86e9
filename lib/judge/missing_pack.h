/* Telling from an exception's words that another pack is missing. */
#ifndef CT_JUDGE_MISSING_PACK_H
#define CT_JUDGE_MISSING_PACK_H

#include "base/json.h"

/* Whether the message asks for a pack that is neither this one nor among schema_pack_modules. Takes NULL. */
bool blames_missing_pack(const char *message, const char *pack, const json *modules);

#endif
