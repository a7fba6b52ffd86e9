/* Saving what a finished prompt left on the server, once, before it is lost or overwritten. */
#ifndef CT_JOB_RESULTS_H
#define CT_JOB_RESULTS_H

#include "server/http.h"

/* Write the job's history.json, if the server has one. Returns the reply, without its body. */
struct reply results_save_history(const char *job, const json *queued);
/* The job's outputs.json, {outputs, findings}. The files are fetched unless it exists. */
json *results_save_outputs(const char *job, const json *queued, const json *history_entry);

#endif
