/* What a workflow needs and this machine lacks, and what stood in for it. ct-results(5) has the fields. */
#ifndef CT_RUN_NEED_H
#define CT_RUN_NEED_H

#include "base/json.h"

enum need_kind {
	NEED_MODEL,
	NEED_PICTURE,
	NEED_SOUND,
	NEED_VIDEO,
	NEED_FOLDER,
	NEED_FILE,
	NEED_NODE,
	NEED_PARTNER_NODE,
	NEED_NETWORK,
	NEED_GPU,
	NEED_SOFTWARE,
};

/* "met_by"; null while a need is unmet. */
#define MET_BY_STAND_IN "stand_in"
#define MET_BY_FILE "file"         /* the real one, from another folder */
#define MET_BY_REWIRING "rewiring" /* the node computes nothing, so its links were joined or dropped */

#define STAND_INS_LEAVE_OPEN                                                                                 \
	"that the results are right with the real models, files and nodes; stand-ins prove only that the "   \
	"code runs"

/* Append an unmet need, and return it. noun is what to call it; NULL for the usual word of its kind. */
json *need_add(json *needs, enum need_kind kind, const char *name, const char *noun);
/* The same for a node of another pack, from what provider_of said of it. */
json *need_add_node(json *needs, const char *type, const json *provider);
void need_locate(json *need, const char *node_id, const char *node_type, const char *input);
bool need_is(const json *need, enum need_kind kind);
bool need_is_unmet(const json *need);
/* "the checkpoint a.safetensors. Give --models DIR ..." */
char *need_explain(const json *need);
/* A line for each that is unmet, each said once: "it needs ...". NULL when all are met. */
const char *needs_sum_up(const json *needs);

/* Mark the need as met, and append what stands in for it, which is returned. */
json *stand_in_add(json *stand_ins, json *need, const char *how);
/* The names of what they stand in for, as a short list for one line. */
const char *stand_ins_name(const json *stand_ins);

#endif
