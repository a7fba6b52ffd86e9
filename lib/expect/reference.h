/* The outputs that an author accepted, as they lie in the pack. ct-expect(1) has the layout. */
#ifndef CT_EXPECT_REFERENCE_H
#define CT_EXPECT_REFERENCE_H

#include "base/json.h"

struct references {
	const char *folder; /* absolute; the paths of the images are relative to it */
	json *outputs;      /* NULL when there are none, or they cannot be read */
	const char *error;  /* then: why, with the remedy */
};

struct references references_load(const char *pack, const char *workflow);
/* Replace them by a run's outputs, in one step. NULL, or why nothing was stored. */
const char *references_store(const char *pack, const char *workflow, const json *outputs);

#endif
