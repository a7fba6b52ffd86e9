/* The outputs that an author accepted, as they lie in the pack. ct-expect(1) has the layout. */
#ifndef CT_EXPECT_REFERENCE_H
#define CT_EXPECT_REFERENCE_H

#include "base/json.h"

struct references {
	const char *folder; /* absolute; the paths of the images are relative to it */
	json *outputs;      /* NULL when there are none, or they cannot be read */
	const char *error;  /* then: why, with the remedy */
	bool are_for_other_lanes;
};

/* The lane's own if that is asked for or exists; else the one that the lanes share. */
const char *references_folder(const char *pack, const char *workflow, bool for_lane);
struct references references_load(const char *pack, const char *workflow);
/* Replace them by a run's outputs, in one step. NULL, or why nothing was stored. */
const char *references_store(const char *folder, const json *outputs);

#endif
