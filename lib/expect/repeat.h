/* Queuing a workflow that passed again, as [test.workflows] repeat asks. */
#ifndef CT_REPEAT_H
#define CT_REPEAT_H

#include "base/json.h"

/* Run it with an empty cache and then with a full one, each as a job of its own, and amend the verdict. */
void repeat_workflow(json *verdict);

#endif
