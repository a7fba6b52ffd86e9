/* Trials in the page, many nodes at a time, and narrowing what goes wrong down to one node. */
#ifndef CT_EDITOR_TRIALS_H
#define CT_EDITOR_TRIALS_H

#include "editor/visit.h"

struct trials {
	struct visit visit;
	json *faults;   /* one for each cause, in all visits */
	json *pictures; /* {node: {renderer: path}} */
	struct list untried;
	size_t lost_pages;
};

/* Take the faults of a reply that no trial can repeat. False if the page was lost. */
bool trials_take(struct trials *trials, json *reply);
/* Add, draw, change, copy, remove, save, reload and put in a subgraph. */
void trials_of_nodes(struct trials *trials, const struct list *types);
/* With what saveCoreNodes gave in a page without the pack. */
void trials_of_core_nodes(struct trials *trials, json *saved);
/* One of scenes.h. */
void trials_of_scene(struct trials *trials, json *scene, json *own_types);
/* What was found, for trials_merge in another process. */
json *trials_export(const struct trials *trials);
/* Add another renderer's. A fault that both have stays ours. */
void trials_merge(struct trials *trials, const json *exported);
/* Repeat without the pack's scripts each fault that no line of theirs explains. */
void trials_without_pack(struct trials *trials);

#endif
