/* The pack's exceptions that ComfyUI only logged, as the witness noted them. */
#ifndef CT_RUN_LOGGED_H
#define CT_RUN_LOGGED_H

#include "run/finding.h"
#include "run/journal.h"

/* Add a warning for each that no program has taken yet. */
void logged_exceptions_take(json *findings);
/* The witness's lines themselves, or NULL; and what one of them comes to. */
json *logged_facts_take(void);
struct finding logged_exception_finding(const struct fact *fact);

#endif
