/*
 * The outputs that an author accepted, in comfy-test-references/WORKFLOW, or WORKFLOW/LANE for one lane.
 * Packs commit these, so the format must stay readable. references.json is {format: 1, outputs}. Each output
 * has a node, key, index and kind; a text has values, an image the path of a PNG without metadata, and any
 * other file or an animated image has content. Files are named node-ID-KEY-INDEX.DIGEST.ENDING.
 */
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
