/* The pack's exceptions that ComfyUI only logged, as the witness noted them. */
#ifndef CT_RUN_LOGGED_H
#define CT_RUN_LOGGED_H

#include "base/json.h"

/* Add a warning for each that no program has taken yet. */
void logged_exceptions_take(json *findings);

#endif
