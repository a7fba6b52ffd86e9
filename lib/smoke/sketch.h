/* The graph for one node, while it is being built. */
#ifndef CT_SMOKE_SKETCH_H
#define CT_SMOKE_SKETCH_H

#include "smoke/recipe.h"

struct sketch {
	const json *object_info;
	struct recipe recipe;
	json *prompt;
	const char *id;          /* of the node */
	const char *lack;        /* the first thing that could not be had; the prompt is then of no use */
	const char *lacked_type; /* of a socket that nothing could feed */
	struct buf inputs;       /* each struct input of the node, with those that a choice brings */
	int pictures;            /* how many have been handed out */
	bool has_sizes;          /* a picture, mask or latent of the recipe's size */
	bool has_models;
	bool shares_model; /* from a loader of ComfyUI's, whose result the next prompt finds in the cache */
	bool has_guess;    /* a value for a socket that takes any type */
};

/* Note a lack. Returns NULL. */
json *sketch_lack(struct sketch *sketch, const char *lack);
/* Whether a loader's list has this file. */
bool sketch_offers(const struct sketch *sketch, const char *node, const char *input, const char *file);
/* Returns the id. A node that is already there with the same inputs serves again. Takes over inputs. */
const char *sketch_add(struct sketch *sketch, const char *type, json *inputs);
/* A link to a node of ComfyUI's. Pairs of name and value follow, up to NULL; other widgets get defaults. */
json *sketch_core(struct sketch *sketch, const char *type, size_t slot, ...) __attribute__((sentinel));
void sketch_free(struct sketch *sketch);

#endif
