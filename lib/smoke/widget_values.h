/* Values for a node's widgets, as a prompt has them. Each is a new reference. */
#ifndef CT_SMOKE_WIDGET_VALUES_H
#define CT_SMOKE_WIDGET_VALUES_H

#include "graph/schema.h"

/* A bare list would be taken for a link. */
json *widget_literal(json *value);
/* What the editor puts there; NULL when there is no telling, or nothing to choose from. */
json *widget_default(const struct input *input);
/* A smaller value for a width, a height or a count of frames whose default is large; or NULL. */
json *widget_small_size(const struct input *input);
/* The made-up file that suits a list of files; or NULL. */
json *widget_listed_file(const struct input *input, const char *node);
/* The path of a made-up file, for a blank text that asks for one; or NULL. */
json *widget_path(const struct input *input, const char *node);
/* The number, or the end of the input's range that it lies beyond. */
json *widget_within_range(const struct input *input, json *number);

#endif
