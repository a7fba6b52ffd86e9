/* The GitHub Actions workflow that ct-init --github prints. */
#ifndef CT_PLAN_GITHUB_WORKFLOW_H
#define CT_PLAN_GITHUB_WORKFLOW_H

#include "plan/options.h"

/* If ct's repository or revision is not known, the program ends and asks for it. */
void github_workflow_print(const struct run_options *options);

#endif
