/* A prompt while it is being supplied. Each set is an object with the ids of nodes as keys. */
#ifndef CT_SUPPLY_DRAFT_H
#define CT_SUPPLY_DRAFT_H

#include "supply/family.h"
#include "supply/media.h"

struct supply_draft {
	const char *name;
	json *prompt;
	const json *saved;     /* the editor's file; NULL for the API's format */
	const json *providers; /* by type, for the nodes of other packs */
	struct family_guess family;
	json *supply; /* supply.json, so far */
	json *needs, *stand_ins, *files, *cuts;

	json *made_up;      /* set: nodes that give, or are given, data that is not real */
	json *lacking;      /* from a node that cannot run to its unmet need */
	json *added;        /* from a node of ours to the need that it serves */
	json *rewired;      /* from "ID/INPUT" to the need that its new value serves */
	json *replacements; /* those of missing nodes' outputs that have been worked out */
	json *optional;     /* set: previews of what may be a dead end of the workflow */
};

/* Add a core node, and return its id. Its widgets get their defaults. With id NULL, it gets a new one. */
const char *draft_add_node(struct supply_draft *draft, const char *id, const char *type, json *need);
/* The node's entry in /object_info; NULL for one that the server does not know. */
json *draft_schema(const struct supply_draft *draft, const char *id);
bool draft_is_foreign(const struct supply_draft *draft, const char *id);
/* The need for this node of another pack. There is one for each type, and it starts as met by rewiring. */
json *draft_need_of(struct supply_draft *draft, const char *id);
/* The values of a node's widgets, as an array, whichever way they were saved. */
json *draft_widget_values(const struct supply_draft *draft, const char *id);
/* For made-up pictures: that of the workflow's largest empty picture or latent, which they often have to fit.
 */
struct picture_size draft_picture_size(const struct supply_draft *draft);
/* A new set of the output nodes. */
json *draft_outputs(const struct supply_draft *draft);

#endif
