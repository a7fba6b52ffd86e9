/*
 * What went wrong in the page, as lib/share/editor reports it: {kind, action, node, path, line, ...}.
 * checks.c adds uses_vue, nodes, picture, the scene's origin, and is_unrepeated.
 */
#ifndef CT_EDITOR_FAULT_H
#define CT_EDITOR_FAULT_H

#include "base/json.h"
#include "editor/served.h"
#include "lint/lint.h"

/* Equal for faults of one cause. */
char *fault_cause(const json *fault);
bool faults_have_cause(const json *faults, const json *fault);
const char *fault_rule(const json *fault);
/* "when Node is added, ", or "" */
const char *fault_occasion(const json *fault);
/* "when Node is added, the script throws ..." */
char *fault_describe(const json *fault);
/* What could not be checked because of a fault that is not the pack's; else NULL. */
const char *fault_excuse(const json *fault);
/* Make findings of the faults, or say why one is not the pack's. Returns how many errors javascript has
 * reported. */
size_t faults_report(struct lint *lint, const struct served *served, const json *faults);

#endif
