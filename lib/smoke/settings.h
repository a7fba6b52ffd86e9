/* What one run of a node is given. */
#ifndef CT_SMOKE_SETTINGS_H
#define CT_SMOKE_SETTINGS_H

#include "base/json.h"

/* How the names of the made-up files begin. */
#define SMOKE_FILE "ct-smoke"
#define SMOKE_PICTURE SMOKE_FILE ".png"
#define SMOKE_SOUND SMOKE_FILE ".wav"
#define SMOKE_VIDEO SMOKE_FILE ".mp4"
#define SMOKE_TEXT SMOKE_FILE ".txt"
#define SMOKE_FOLDER SMOKE_FILE "-pictures"

struct case_settings {
	const char *family;        /* of the models: a key of families.json */
	const char *lacked_family; /* the one that the node is for, if it has no stand-in */
	int width, height, frames;
	int steps; /* of sampling with its results */
	bool alpha;
	bool connects_all; /* the optional sockets, which are otherwise open */
	bool fills_texts;  /* that have no default, and are otherwise blank */
	bool avoids_zero;  /* for numbers, where that is the default; and 1 for whole ones */
	bool keeps_sizes;  /* the large defaults of widgets for a width, a height or a count of frames */
	bool skips_sampling;
	bool in_subgraph, without_pnginfo;
	size_t model_rank; /* which of the files in its list of models */
	int makers_passed; /* how many of the pack's makers of each of its inputs */
	const char *loader_on_next_file;
	const char *toggled;       /* an optional socket that is not as the others are */
	const char *varied;        /* an input that gets this value */
	const char *varied_loader; /* the type of the node that has it, if that is not the tested one */
	json *value;
	const char *words; /* how it differs from the plain one: "with a batch of two" */
};

extern const struct case_settings plain_settings;

#endif
