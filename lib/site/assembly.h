/* One run directory, made from the shards of a run. */
#ifndef CT_ASSEMBLY_H
#define CT_ASSEMBLY_H

#include "site/share.h"

/* Fill a new folder from shares that met no objection, and report on it. Returns the run's exit code. */
enum exit_code assemble_run(struct shares shares, const char *folder);

#endif
