/* What one run of a node is given. */
#ifndef CT_SMOKE_SETTINGS_H
#define CT_SMOKE_SETTINGS_H

#include "judge/case_file.h"

/* How the names of the made-up files begin. */
#define SMOKE_FILE "ct-smoke"
#define SMOKE_PICTURE SMOKE_FILE ".png"
#define SMOKE_SOUND SMOKE_FILE ".wav"
#define SMOKE_VIDEO SMOKE_FILE ".mp4"
#define SMOKE_TEXT SMOKE_FILE ".txt"
#define SMOKE_FOLDER SMOKE_FILE "-pictures"

/* Enough for a patch that works in the middle of a sampling. */
#define ABRIDGED_STEPS 6

enum mask_kind {
	MASK_FIGURE,
	MASK_EMPTY,
	MASK_SMALL, /* as LoadImage gives for a picture without alpha */
	MASK_SOFT,
	MASK_IN_CORNER,
};

struct settings_list {
	struct case_settings *items;
	size_t count;
};

struct case_settings {
	const char *family;        /* of the models: a key of families.json */
	const char *lacked_family; /* the one that the node is for, if it has no stand-in */
	int width, height, frames;
	int first_frame; /* 1 for the second of a batch, alone */
	int mask_frames; /* 0 for as many as the pictures have */
	enum mask_kind mask;
	int steps; /* of sampling with its results */
	bool alpha, in_half_precision;
	bool connects_all; /* the optional sockets, which are otherwise open */
	bool fills_texts;  /* that have no default, and are otherwise blank */
	bool avoids_zero;  /* for numbers, where that is the default; and 1 for whole ones */
	bool keeps_sizes;  /* the large defaults of widgets for a width, a height or a count of frames */
	bool skips_sampling, is_abridged;
	bool in_subgraph, without_pnginfo, without_reference;
	size_t model_rank; /* which of the files in its list of models */
	int makers_passed; /* how many of the pack's makers of each of its inputs */
	const char *loader_on_next_file;
	json *toggled;       /* as keys, the optional sockets that are not as the others are */
	json *values;        /* for the node's inputs, by name */
	json *loader_values; /* for those of the nodes that feed it, by type and name */
	const char *varied;  /* the last of either that was set */
	bool varies_text;
	bool is_from_long_list;     /* and may be left out, if others of it have reached no new line */
	bool is_further;            /* it builds on a variation that reached new lines */
	bool is_untested;           /* by any line that ran, so that it may share a case with others */
	struct settings_list parts; /* of one that tries several things at once; they run if it does not */
	bool counts_whole;          /* it comes again after them, as it may fail only so */
	enum law law;
	json *compared;
	const char *words; /* how it differs from the plain one: "with a batch of two" */
};

extern const struct case_settings plain_settings;

#endif
