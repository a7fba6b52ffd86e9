/* What a finished prompt left on the server, saved in the run directory before it is lost or overwritten. */
#ifndef CT_JOB_OUTPUTS_H
#define CT_JOB_OUTPUTS_H

#include "server/http.h"

/*
 * Download the files that a history entry's outputs name, into a folder of the run. Returns the
 * "outputs" of the verdict. A file that the server cannot give adds a warning to findings.
 */
json *outputs_save(const char *folder, const char *server, const json *history_entry, json *findings);
/* Write the job's history.json, if the server has one. Returns the reply, without its body. */
struct reply outputs_save_history(const char *job, const json *queued);
/* The job's outputs.json, {outputs, findings}. The files are fetched unless it exists. */
json *outputs_of_job(const char *job, const json *queued, const json *history_entry);

#endif
