/* What ComfyUI's own example workflows show of each family. It goes into the rows of families(). */
#ifndef CT_SUPPLY_TEMPLATES_H
#define CT_SUPPLY_TEMPLATES_H

#include "base/json.h"

#define REFERENCE_NODE "ReferenceLatent"
/* Not ComfyUI's types: what decodes a template's sound, makes its empty latent, and joins that to the
 * video's. */
#define SOUND_VAE "sound VAE"
#define SOUND_LATENT "sound latent"
#define JOINT_LATENT "joint latent"

/* From those in the run's environment, once. */
void templates_learn(void);
/* From one, in the editor's format. A main file that no row knows adds a family, by its first word. */
void template_learn(const json *template, const json *object_info);
/*
 * How the family's templates most often make a MODEL, CLIP, VAE, CONDITIONING, LATENT, SAMPLER or one of
 * those above: {class_type, slot, inputs: {name: value}, files: {input: {name, url, directory}}}. NULL if
 * none does.
 */
json *template_source(const char *family, const char *type);
/* The name of the family's usual text encoder in this position of a loader, or NULL. */
const char *template_encoder(const char *family, size_t position);
/* The type of the node that makes its empty latent. */
const char *template_latent(const char *family);
/* Whether it takes a prompt, and so has a text encoder. */
bool template_has_text(const char *family);
/* Whether most of its templates edit a picture, which REFERENCE_NODE adds to the prompt. */
bool template_has_reference(const char *family);

#endif
