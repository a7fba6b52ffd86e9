/* Which file to give a loader, of those in its list. */
#ifndef CT_SMOKE_MODEL_CHOICES_H
#define CT_SMOKE_MODEL_CHOICES_H

#include "graph/schema.h"

/* No more than this many are tried for a node's start. */
#define MOST_MODEL_CHOICES 4

/* Of the stub that each of ComfyUI's folders has for this family. That for NULL has blank weights. */
const char *stand_in_model_name(const char *family);
/* Of the stub for one of the files of a template_source. Encoders of text and sound go by name. */
const char *stand_in_for_template_file(const char *family, const json *file);
/* Those, the blank in a folder of the pack's, or an outline. */
bool is_stand_in_model_name(const char *name);
/* The best for 0, and so on; the best again past the last. NULL if it is no list of models, or has a default.
 */
json *model_choice(const struct input *input, const char *node, const char *family, size_t rank);
/* Whether trying it costs little, and may reach other code than the rest. */
bool model_choice_is_worth_varying(const struct input *input, const char *choice, const char *family);

#endif
