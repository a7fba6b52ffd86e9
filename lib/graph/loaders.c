#include "graph/loaders.h"

#include "base/text.h"

const struct model_kind model_kinds[] = {
    {"checkpoint", "checkpoint", "checkpoints", "ckpt_name", "MODEL"},
    {"diffusion_model", "diffusion model", "diffusion_models", "unet_name", "MODEL"},
    {"text_encoder", "text encoder", "text_encoders", "clip_name", "CLIP"},
    {"clip_vision", "vision encoder", "clip_vision", "clip_name", "CLIP_VISION"},
    {"vae", "VAE", "vae", "vae_name", "VAE"},
    {"lora", "LoRA", "loras", "lora_", "MODEL"},
    {"controlnet", "ControlNet", "controlnet", "control_net_name", "CONTROL_NET"},
    {"style_model", "style model", "style_models", "style_model_name", "STYLE_MODEL"},
    {"upscaler", "upscaler", "upscale_models", "model_name", "UPSCALE_MODEL"},
    {0},
};

/* Packs also give these two names to fixed choices. */
bool
input_names_model(const char *input)
{
	if (same(input, "model_name") || (starts_with(input, "lora_") && !starts_with(input, "lora_name")))
		return false;
	for (const struct model_kind *kind = model_kinds; kind->name; kind++)
		if (starts_with(input, kind->input))
			return true;
	return false;
}

json *
full_precision_in(const struct input *input)
{
	JSON_EACH (choice, input->choices)
		if (any_word(same, json_as_string(choice), WORDS("fp32", "float32", "FP32")) &&
		    !contains(input->name, "quant"))
			return choice;
	return NULL;
}

const struct model_kind *
model_kind_in(const char *folder)
{
	for (const struct model_kind *kind = model_kinds; kind->name; kind++)
		if (same(folder, kind->folder))
			return kind;
	return NULL;
}

const struct model_kind *
model_kind_of(const json *schema, const char *input)
{
	for (const struct model_kind *kind = model_kinds; kind->name; kind++)
		if (starts_with(input, kind->input) && json_includes(json_get(schema, "output"), kind->type))
			return kind;
	return NULL;
}
