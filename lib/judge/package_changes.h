/* The verdict on what packs did to the Python environment. See ct-install(1). */
#ifndef CT_JUDGE_PACKAGE_CHANGES_H
#define CT_JUDGE_PACKAGE_CHANGES_H

#include "run/journal.h"

/*
 * The account is {changes: {package: {from, to, pack, file, line, text, needs}}, unmet: [{package,
 * requirement, through}]}. Only packages that were there before the packs have a change.
 */
void judge_package_changes(const json *account, const char *pack, json *findings);
/* Warn of each FACT_PACKAGES in a journal of the witness. */
void judge_late_installs(struct journal journal, json *findings);

#endif
