/* The graph for one node, while it is being built. */
#ifndef CT_SMOKE_CASE_GRAPH_H
#define CT_SMOKE_CASE_GRAPH_H

#include "judge/case_file.h"
#include "smoke/settings.h"

struct case_graph {
	const json *object_info;
	struct case_settings settings;
	json *prompt;
	const char *id;          /* of the node */
	const char *lack;        /* the first thing that could not be had; the prompt is then of no use */
	const char *lacked_type; /* of a socket that nothing could feed */
	struct buf inputs;       /* each struct input of the node, with those that a choice brings */
	json *optional_inputs;   /* the names of some of those */
	int pictures;            /* how many sockets have had one, or a mask */
	bool has_image, has_mask;
	bool has_patch; /* the node returns a model, a guider or a sampler */
	bool has_sizes; /* a picture, mask or latent of the settings's size */
	bool has_models, has_reference;
	bool shares_model; /* from a loader of ComfyUI's, whose result the next prompt finds in the cache */
	bool has_made_up_text, has_latent, names_stand_in, is_sampled; /* as in a case_record */
	bool has_own_loader; /* a node of the pack has a list of models */
	bool has_guess;      /* a value for a socket that takes any type */
};

/* Note a lack. Returns NULL. */
json *case_graph_lack(struct case_graph *graph, const char *lack);
/* Whether the node may have a model or a latent of the settings' family. Otherwise that is a lack. */
bool case_graph_takes_family(struct case_graph *graph);
/* Whether a loader's list has this file. */
bool case_graph_offers(const struct case_graph *graph, const char *node, const char *input, const char *file);
/* Returns the id. A node that is already there with the same inputs serves again. Takes over inputs. */
const char *case_graph_add(struct case_graph *graph, const char *type, json *inputs);
/* A link to a node of ComfyUI's. Pairs of name and value follow, up to NULL; other widgets get defaults. */
json *case_graph_core(struct case_graph *graph, const char *type, size_t slot, ...) __attribute__((sentinel));
/* The same, with the values in an object, which it takes over. */
json *case_graph_core_with(struct case_graph *graph, const char *type, size_t slot, json *values);
/* The case that it is, yet to be run. The record points into the graph. */
struct case_record case_graph_record(struct case_graph *graph, enum case_role role, const char *control_of);
void case_graph_free(struct case_graph *graph);

#endif
