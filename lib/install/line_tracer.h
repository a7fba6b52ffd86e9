/* coverage.py, which measures the pack's lines. It stays out of the environment, where the pack would see it.
 */
#ifndef CT_INSTALL_LINE_TRACER_H
#define CT_INSTALL_LINE_TRACER_H

#include "run/installation.h"

/* Copy it into the workspace, and return that folder. NULL when it cannot be had, which stops nothing. */
const char *line_tracer_install(const struct installation *install);

#endif
