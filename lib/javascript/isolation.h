/* The rules by which a pack's scripts keep to themselves. */
#ifndef CT_JAVASCRIPT_ISOLATION_H
#define CT_JAVASCRIPT_ISOLATION_H

#include "lint/lint.h"

/* The files are scripts and style sheets that the page loads. foreign_nodes is {name: true}. */
void isolation_check(struct lint *lint, const struct list *files, const json *foreign_nodes);

#endif
