#include "run/status.h"

#include "base/text.h"

const char *const status_names[] = {
    [STATUS_BLOCKED] = "blocked",
    [STATUS_SKIPPED] = "skipped",
    [STATUS_FAIL] = "fail",
    [STATUS_PASS] = "pass",
};

const char *const fault_names[] = {[EXIT_PACK] = "pack", [EXIT_USAGE] = "usage", [EXIT_TOOL] = "tool"};

const char *
status_name(enum status status)
{
	return status_names[status];
}

enum status
status_of(const json *record)
{
	return ENUM_NAMED(status_names, json_string(record, "status"));
}

bool
has_status(const json *record, enum status status)
{
	return same(json_string(record, "status"), status_names[status]);
}

enum exit_code
fault_of(const json *record)
{
	return json_get(record, "fault") ? fault_of_failed(record) : EXIT_PASSED;
}

enum exit_code
fault_of_failed(const json *record)
{
	const char *name = json_string(record, "fault");

	if (same(name, fault_names[EXIT_PACK]))
		return EXIT_PACK;
	return same(name, fault_names[EXIT_USAGE]) ? EXIT_USAGE : EXIT_TOOL;
}

void
fault_set(json *record, enum exit_code fault)
{
	json_set_string(record, "fault", fault_names[fault]);
}
