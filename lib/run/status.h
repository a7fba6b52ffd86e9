/* How a level or a workflow ended, and whose fault that was, as the run directory spells them. */
#ifndef CT_RUN_STATUS_H
#define CT_RUN_STATUS_H

#include "base/json.h"
#include "base/msg.h"

enum status {
	STATUS_BLOCKED, /* it was due, and has no result */
	STATUS_SKIPPED, /* left out on purpose */
	STATUS_FAIL,
	STATUS_PASS,
};

extern const char *const status_names[STATUS_PASS + 1], *const fault_names[EXIT_TOOL + 1];

const char *status_name(enum status status);
bool has_status(const json *record, enum status status);
/* A record's "status". An unknown word, or none, is no result. */
enum status status_of(const json *record);

/* A record's "fault": EXIT_PASSED if it has none. The pack is blamed only by name. */
enum exit_code fault_of(const json *record);
/* The same for a record that has failed: without a fault, the failure is ours. */
enum exit_code fault_of_failed(const json *record);
void fault_set(json *record, enum exit_code fault);

#endif
