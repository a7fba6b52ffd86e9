/* Checks in the page, many nodes at a time, and narrowing what goes wrong down to one node. */
#ifndef CT_EDITOR_CHECKS_H
#define CT_EDITOR_CHECKS_H

#include "editor/tab.h"

struct checks {
	struct tab tab;
	json *faults;      /* one for each cause, in all tabs */
	json *pictures;    /* {node: {renderer: path}}; NULL if no fault is to be repeated for a picture */
	json *first_reply; /* to a check of nodes, before any narrowing down */
	struct list unchecked;
	size_t lost_pages;
};

/* Take the faults of a reply that no check can repeat. False if the page was lost. */
bool checks_take(struct checks *checks, json *reply);
/* Only add each node and draw it once, all in one graph. */
void checks_of_adding(struct checks *checks, const struct list *types);
/* Add, draw, change, copy, remove, save, reload and put in a subgraph. */
void checks_of_nodes(struct checks *checks, const struct list *types);
/* With what saveCoreNodes gave in a page without the pack. */
void checks_of_core_nodes(struct checks *checks, json *saved);
/* One of scenes.h. */
void checks_of_scene(struct checks *checks, json *scene, json *own_types);
/* Repeat without the pack's scripts each fault that no line of theirs explains. */
void checks_without_pack(struct checks *checks);

#endif
