/* A workflow file as people save it, reduced to the JSON text that ComfyUI takes. */
#ifndef CT_GRAPH_WORKFLOW_FILE_H
#define CT_GRAPH_WORKFLOW_FILE_H

#include "base/mem.h"
#include "run/plan_record.h"

#define WORKFLOW_MAX_BYTES (64 * MIB)

struct workflow_file {
	enum workflow_format format;
	/* For editor and API: the file's own bytes, without BOM, {"prompt": ...} wrapper or PNG container. */
	struct buf text;
	/* For unreadable: the cause and the remedy, without the file's name. */
	char *error;
	bool past_limit;
};

struct workflow_file workflow_parse(const char *bytes, size_t length);
struct workflow_file workflow_load(const char *path);

#endif
