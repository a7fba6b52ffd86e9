/* A finished prompt's outputs, saved in the run directory. */
#ifndef CT_JOB_OUTPUTS_H
#define CT_JOB_OUTPUTS_H

#include "base/json.h"

/*
 * Download the files that a history entry's outputs name, into a folder of the run. Returns the
 * "outputs" of the verdict. A file that the server cannot give adds a warning to findings.
 */
json *outputs_save(const char *folder, const char *server, const json *history_entry, json *findings);

#endif
