/* Values of ComfyUI's own types, from its own nodes, so that the workflow runs in any ComfyUI. */
#ifndef CT_SMOKE_SOURCES_H
#define CT_SMOKE_SOURCES_H

#include "smoke/case_graph.h"

/* The types that this ComfyUI can make with the files that it has, as keys. */
json *source_types(const json *object_info);
/* A link to a value of one of those. Each picture and mask differs from the last. */
json *source_link(struct case_graph *graph, const char *type);
/* Guidance goes by the differences between prompts, so a negative or empty one has its own text. */
json *source_conditioning(struct case_graph *graph, const char *socket);
/* A family may have a VAE for pictures and one for sound. */
json *source_vae(struct case_graph *graph, const char *node, const char *socket);
/* Add a sampling with these links, by type, and with sources for the rest. Returns the sampler's id. */
const char *source_sampling(struct case_graph *graph, const json *links);

#endif
