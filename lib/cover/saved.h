/* Whether a workflow saves a value for an input. */
#ifndef CT_COVER_SAVED_H
#define CT_COVER_SAVED_H

#include "base/json.h"

/* The better answer is the greater. */
enum saved {
	SAVED_NOT,
	SAVED_PERHAPS, /* the value is there, and which input it belongs to cannot be told */
	SAVED_SURELY,
};

/* uses are those of one type, from uses.h. schema is that type's entry in /object_info, or NULL. */
enum saved saved_in(const json *uses, const json *schema, const char *input, json *value);

#endif
