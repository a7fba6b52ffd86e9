/* Holding one set of outputs against another. */
#ifndef CT_EXPECT_COMPARISON_H
#define CT_EXPECT_COMPARISON_H

#include "base/json.h"

struct comparison {
	const char *against;         /* "reference" or "first_run" */
	const char *expected_folder; /* what the paths of the expected outputs are relative to */
	const json *expect;          /* the workflow's table, for the tolerance and the ignored nodes */
	const char *copies;          /* where in the run directory to keep pictures; NULL for nowhere */
};

/*
 * A record for each place that either side fills, as under "comparisons" in ct-results(5).
 * What could only be seen to be there is named in unchecked.
 */
json *compare_outputs(const struct comparison *how, const json *expected, const json *actual,
                      json *unchecked);

#endif
