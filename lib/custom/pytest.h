/* The pack's own pytest suite, in the custom level. */
#ifndef CT_CUSTOM_PYTEST_H
#define CT_CUSTOM_PYTEST_H

#include "base/proc.h"
#include "run/installation.h"
#include "run/step.h"

/* Fetch what the tests need besides the environment, and return the command that runs them. env is added to.
 */
struct list pytest_prepare(const struct installation *install, const char *pack, struct list *env);
/* Once that has ended with this code: add the findings, and "tests" to the facts. */
void pytest_judge(struct step *step, int code, const struct capture *capture);

#endif
