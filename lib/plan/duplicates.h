/* Running a graph once, however many files hold it. */
#ifndef CT_PLAN_DUPLICATES_H
#define CT_PLAN_DUPLICATES_H

#include "plan/request.h"
#include "plan/workflow.h"

/* Remove each workflow that would only repeat an earlier one, and add it to left_out. Returns the new count.
 */
size_t duplicates_leave_out(const struct request *request, struct workflow *workflows, size_t count,
                            json *left_out);

#endif
