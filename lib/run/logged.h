/* The pack's exceptions that ComfyUI only logged, as the witness noted them. */
#ifndef CT_RUN_LOGGED_H
#define CT_RUN_LOGGED_H

#include "run/cause.h"
#include "run/finding.h"

/* Add a warning for each that no program has taken yet. */
void logged_exceptions_take(json *findings);
/* The witness's lines themselves, or NULL. */
json *logged_facts_take(void);
/* Add a finding for each among these facts, but for those that come from what the machine lacks. */
void logged_exceptions_judge(struct journal facts, struct circumstances circumstances,
                             enum severity of_defect, json *findings);

#endif
