/* Which input each of a saved node's widget values belongs to. */
#ifndef CT_GRAPH_WIDGETS_H
#define CT_GRAPH_WIDGETS_H

#include "graph/schema.h"

enum widgets_form {
	WIDGETS_NONE,
	WIDGETS_BY_POSITION,
	WIDGETS_BY_BOTH,   /* with widgets_values_named; which of the two is loaded depends on the frontend */
	WIDGETS_BY_SCRIPT, /* widgets_values is an object, which only the pack's own script can load */
};

struct widget {
	struct input input;
	json *value;
	bool saved;
};

struct widgets {
	struct widget *items; /* in the editor's order, with the branches that the values choose */
	size_t count;
	enum widgets_form form;
	bool certain; /* the values are named, or the inputs account for exactly those that were saved */
};

/* Free items. */
struct widgets widgets_read(const json *node, const struct inputs *inputs);
const struct widget *widgets_find(const struct widgets *widgets, const char *name);
/* {name: value}, or NULL when the node is saved by position alone. */
const json *widgets_by_name(const json *node);
/* The owner of each position of widgets_values in a node that is saved today, but for branches. */
struct list widgets_layout(const struct inputs *inputs);

#endif
