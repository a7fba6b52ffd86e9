/* One difference between two runs. */
#ifndef CT_DIFF_CHANGE_H
#define CT_DIFF_CHANGE_H

#include "base/json.h"

#define CHANGE_REFUSED "workflows that use it are refused"

/* Append {kind, subject, breaking, message, effect}. Only a change that breaks saved workflows has an effect.
 */
void change_add(json *changes, const char *kind, const char *subject, const char *effect, const char *format,
                ...) PRINTF(5, 6);
/* A breaking one, as a finding has it. */
const char *change_describe(const json *change);

#endif
