#include "smoke/sources.h"

#include "base/text.h"
#include "graph/links.h"
#include "smoke/widget_values.h"
#include "supply/family.h"

#define NUMBER json_object_new_int
#define TEXT json_new_string
/* It comes with ComfyUI, and is 768 pixels a side. */
#define EXAMPLE "example.png"
#define CROP 512
#define CROP_ROOM 256
#define SAMPLED_SIDE 64
#define SIGMAS_STEPS 4
#define LATENT_UNIT 8
#define FRAMES_PER_LATENT 4

static json *
frame(struct sketch *sketch)
{
	int number = sketch->pictures++, width = sketch->recipe.width, height = sketch->recipe.height;

	if (!sketch_offers(sketch, "LoadImage", "image", EXAMPLE))
		return sketch_core(sketch, "EmptyImage", 0, "width", NUMBER(width), "height", NUMBER(height),
		                   "color", NUMBER(0x336699 + number % 64 * 0x30201), NULL);
	json *part =
	    sketch_core(sketch, "ImageCrop", 0, "image",
	                sketch_core(sketch, "LoadImage", 0, "image", TEXT(EXAMPLE), NULL), "width",
	                NUMBER(CROP), "height", NUMBER(CROP), "x", NUMBER((64 + number * 97) % CROP_ROOM),
	                "y", NUMBER((32 + number * 61) % CROP_ROOM), NULL);
	return sketch_core(sketch, "ImageScale", 0, "image", part, "upscale_method", TEXT("bilinear"),
	                   "width", NUMBER(width), "height", NUMBER(height), NULL);
}

static json *
frames(struct sketch *sketch)
{
	json *batch = frame(sketch);

	sketch->has_sizes = true;
	for (int count = 1; count < sketch->recipe.frames; count++)
		batch = sketch_core(sketch, "ImageBatch", 0, "image1", batch, "image2", frame(sketch), NULL);
	return batch;
}

/* The figure in the picture. */
static json *
mask(struct sketch *sketch)
{
	json *red =
	    sketch_core(sketch, "ImageToMask", 0, "image", frames(sketch), "channel", TEXT("red"), NULL);

	return sketch_core(sketch, "ThresholdMask", 0, "mask", red, "value", json_object_new_double(0.75),
	                   NULL);
}

static json *
image(struct sketch *sketch)
{
	json *colours = frames(sketch);

	if (!sketch->recipe.alpha)
		return colours;
	return sketch_core(sketch, "JoinImageWithAlpha", 0, "image", colours, "alpha", mask(sketch), NULL);
}

static json *
empty_latent(struct sketch *sketch, int width, int height, int count)
{
	const json *signs = json_get(json_get(families(), sketch->recipe.family), "signs");
	const char *node = json_as_string(json_at(json_get(signs, "latents"), 0));

	if (contains(node, "Video"))
		return sketch_core(sketch, node, 0, "width", NUMBER(width), "height", NUMBER(height),
		                   "length", NUMBER(1 + count * FRAMES_PER_LATENT), NULL);
	return sketch_core(sketch, node, 0, "width", NUMBER(width), "height", NUMBER(height), "batch_size",
	                   NUMBER(count), NULL);
}

static json *
latent(struct sketch *sketch)
{
	const struct recipe *recipe = &sketch->recipe;

	sketch->has_sizes = true;
	return empty_latent(sketch, recipe->width / LATENT_UNIT * LATENT_UNIT,
	                    recipe->height / LATENT_UNIT * LATENT_UNIT, recipe->frames);
}

static json *
audio(struct sketch *sketch)
{
	if (sketch_offers(sketch, "LoadAudio", "audio", SMOKE_SOUND))
		return sketch_core(sketch, "LoadAudio", 0, "audio", TEXT(SMOKE_SOUND), NULL);
	return sketch_core(sketch, "EmptyAudio", 0, "duration", json_object_new_double(1), NULL);
}

static json *
video(struct sketch *sketch)
{
	if (sketch_offers(sketch, "LoadVideo", "file", SMOKE_VIDEO))
		return sketch_core(sketch, "LoadVideo", 0, "file", TEXT(SMOKE_VIDEO), NULL);
	return sketch_core(sketch, "CreateVideo", 0, "images", frames(sketch), NULL);
}

static json *
conditioning(struct sketch *sketch)
{
	return sketch_core(sketch, "CLIPTextEncode", 0, "clip", source_link(sketch, "CLIP"), "text",
	                   TEXT("a red house"), NULL);
}

static json *
link_or_source(struct sketch *sketch, const json *links, const char *type)
{
	return json_has(links, type) ? json_share(json_get(links, type)) : source_link(sketch, type);
}

static json *
guider_of(struct sketch *sketch, const json *links)
{
	return sketch_core(sketch, "CFGGuider", 0, "model", link_or_source(sketch, links, "MODEL"),
	                   "positive", link_or_source(sketch, links, "CONDITIONING"), "negative",
	                   conditioning(sketch), NULL);
}

static json *
guider(struct sketch *sketch)
{
	return guider_of(sketch, NULL);
}

static json *
sigmas(struct sketch *sketch)
{
	return sketch_core(sketch, "KarrasScheduler", 0, "steps", NUMBER(SIGMAS_STEPS), NULL);
}

static json *
seen_picture(struct sketch *sketch)
{
	return sketch_core(sketch, "CLIPVisionEncode", 0, "clip_vision", source_link(sketch, "CLIP_VISION"),
	                   "image", frames(sketch), NULL);
}

/* A type comes from a function, or from a node: a loader of a stand-in if it has an input. */
static const struct source {
	const char *type;
	json *(*make)(struct sketch *sketch);
	const char *node, *input;
	size_t slot;
} sources[] = {
    {"IMAGE", .make = image},
    {"MASK", .make = mask},
    {"LATENT", .make = latent},
    {"AUDIO", .make = audio},
    {"VIDEO", .make = video},
    {"CONDITIONING", .make = conditioning},
    {"GUIDER", .make = guider},
    {"SIGMAS", .make = sigmas},
    {"CLIP_VISION_OUTPUT", .make = seen_picture},
    {"SAMPLER", .node = "KSamplerSelect"},
    {"NOISE", .node = "RandomNoise"},
    {"MODEL", .node = "CheckpointLoaderSimple", .input = "ckpt_name"},
    {"CLIP", .node = "CheckpointLoaderSimple", .input = "ckpt_name", .slot = 1},
    {"VAE", .node = "CheckpointLoaderSimple", .input = "ckpt_name", .slot = 2},
    {"CONTROL_NET", .node = "ControlNetLoader", .input = "control_net_name"},
    {"CLIP_VISION", .node = "CLIPVisionLoader", .input = "clip_name"},
    {"STYLE_MODEL", .node = "StyleModelLoader", .input = "style_model_name"},
    {"UPSCALE_MODEL", .node = "UpscaleModelLoader", .input = "model_name"},
};

json *
source_link(struct sketch *sketch, const char *type)
{
	const struct source *source = sources;

	while (source < sources + COUNT(sources) - 1 && !same(source->type, type))
		source++;
	if (source->make)
		return source->make(sketch);
	if (!source->input)
		return sketch_core(sketch, source->node, 0, NULL);
	const char *file = stand_in_model_name(sketch->recipe.family);
	if (!sketch_offers(sketch, source->node, source->input, file))
		return sketch_lack(sketch, "there is no model");
	sketch->has_models = sketch->shares_model = true;
	return sketch_core(sketch, source->node, source->slot, source->input, TEXT(file), NULL);
}

json *
source_types(const json *object_info)
{
	json *types = json_new_object();

	for (size_t i = 0; i < COUNT(sources); i++) {
		struct sketch trial = {object_info, recipe_plain, .prompt = json_new_object()};
		json_free(source_link(&trial, sources[i].type));
		if (!trial.lack)
			json_set_flag(types, sources[i].type, true);
		json_free(trial.prompt);
	}
	return types;
}

/* A node that prepares a sampling may go by the size of its pictures, or of the latent that it returns. */
static json *
latent_to_sample(struct sketch *sketch, const json *links)
{
	if (json_has(links, "LATENT") || sketch->has_sizes)
		return link_or_source(sketch, links, "LATENT");
	return empty_latent(sketch, SAMPLED_SIDE, SAMPLED_SIDE, 1);
}

json *
source_sampling(struct sketch *sketch, const json *links)
{
	json *steps =
	    sketch_core(sketch, "BasicScheduler", 0, "model", link_or_source(sketch, links, "MODEL"),
	                "scheduler", TEXT("simple"), "steps", NUMBER(sketch->recipe.steps), NULL);
	json *guide =
	    json_has(links, "GUIDER") ? json_share(json_get(links, "GUIDER")) : guider_of(sketch, links);
	json *noise = link_or_source(sketch, links, "NOISE");
	json *sampler = link_or_source(sketch, links, "SAMPLER");

	return sketch_core(sketch, "SamplerCustomAdvanced", 0, "noise", noise, "guider", guide, "sampler",
	                   sampler, "sigmas", steps, "latent_image", latent_to_sample(sketch, links), NULL);
}
