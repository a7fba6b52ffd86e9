/* Holding a workflow's run to what the pack expects of it. ct-expect(1) has the rules. */
#ifndef CT_EXPECT_CHECK_H
#define CT_EXPECT_CHECK_H

#include "run/verdict.h"

/*
 * Amend a verdict that has its name and outputs: add the findings, "expectations" and "comparisons", and
 * change its status where they call for it. What it said before is kept as "observed". With keep_copies,
 * the pictures for the gallery are written to the job's folder.
 */
void check_verdict(struct verdict *verdict, const char *pack, bool keep_copies);
/* After that, and any second run: apply the waivers, and the mark of a workflow that is known to be broken.
 */
void check_conclude(struct verdict *verdict);
/* A stored verdict as it was before its check, and before any second run. */
struct verdict check_undo(const struct verdict *verdict);
/* Whether it passed, and then failed when it was queued again. */
bool check_failed_later(const struct verdict *verdict);
/* Why the outputs of a stored verdict must not become references, or NULL. */
const char *check_objection(const struct verdict *verdict);

#endif
