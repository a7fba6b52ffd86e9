#include "smoke/sources.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "graph/links.h"
#include "smoke/model_choices.h"
#include "supply/families.h"
#include "supply/templates.h"

#define NUMBER json_object_new_int
#define TEXT json_new_string
/* It comes with ComfyUI, and is 768 pixels a side. */
#define EXAMPLE "example.png"
#define CROP 512
#define CROP_ROOM 256
/* Its latent has no two axes of one length, so that mixing them up shows. */
#define SAMPLED_WIDTH 192
#define SAMPLED_HEIGHT 64
#define REFERENCE_WIDTH 64
#define REFERENCE_HEIGHT 112
#define SIGMAS_STEPS 4
#define SOUND_FRAMES 9
#define LATENT_SECONDS 2
#define NUMBERS_PER_FRAME 7
#define FIGURE_RED 0.75
#define SMALL_MASK_SIDE 64
#define CORNER_WIDTH 8
#define CORNER_HEIGHT 24
#define SOFT_MASK_PEAK 0.7

static json *
frame(struct case_graph *graph, int position)
{
	int number = graph->pictures + (graph->settings.first_frame + position) * NUMBERS_PER_FRAME;
	int width = graph->settings.width, height = graph->settings.height;

	if (!case_graph_offers(graph, "LoadImage", "image", EXAMPLE))
		return case_graph_core(graph, "EmptyImage", 0, "width", NUMBER(width), "height",
		                       NUMBER(height), "color", NUMBER(0x336699 + number % 64 * 0x30201),
		                       NULL);
	json *part =
	    case_graph_core(graph, "ImageCrop", 0, "image",
	                    case_graph_core(graph, "LoadImage", 0, "image", TEXT(EXAMPLE), NULL), "width",
	                    NUMBER(CROP), "height", NUMBER(CROP), "x", NUMBER((64 + number * 97) % CROP_ROOM),
	                    "y", NUMBER((32 + number * 61) % CROP_ROOM), NULL);
	return case_graph_core(graph, "ImageScale", 0, "image", part, "upscale_method", TEXT("bilinear"),
	                       "width", NUMBER(width), "height", NUMBER(height), NULL);
}

static json *
frames(struct case_graph *graph, int count)
{
	json *batch = frame(graph, 0);

	graph->has_sizes = true;
	for (int position = 1; position < count; position++)
		batch = case_graph_core(graph, "ImageBatch", 0, "image1", batch, "image2",
		                        frame(graph, position), NULL);
	graph->pictures++;
	return batch;
}

/* Where the picture is redder than that. */
static json *
figure(struct case_graph *graph, int count, double threshold)
{
	json *red = case_graph_core(graph, "ImageToMask", 0, "image", frames(graph, count), "channel",
	                            TEXT("red"), NULL);

	return case_graph_core(graph, "ThresholdMask", 0, "mask", red, "value",
	                       json_object_new_double(threshold), NULL);
}

static json *
solid(struct case_graph *graph, double value, int width, int height)
{
	graph->has_sizes = true;
	return case_graph_core(graph, "SolidMask", 0, "value", json_object_new_double(value), "width",
	                       NUMBER(width), "height", NUMBER(height), NULL);
}

static json *
placed(struct case_graph *graph, json *part, int x, int y)
{
	return case_graph_core(graph, "MaskComposite", 0, "destination",
	                       solid(graph, 0, graph->settings.width, graph->settings.height), "source", part,
	                       "x", NUMBER(x), "y", NUMBER(y), "operation", TEXT("add"), NULL);
}

/* A dab of a soft brush, off the centre. */
static json *
dab(struct case_graph *graph, int width, int height)
{
	int edge = height / 8;
	json *feathered = case_graph_core(
	    graph, "FeatherMask", 0, "mask", solid(graph, SOFT_MASK_PEAK, width / 4, height / 2), "left",
	    NUMBER(edge), "top", NUMBER(edge), "right", NUMBER(edge), "bottom", NUMBER(edge), NULL);

	return placed(graph, feathered, width / 8, edge);
}

static json *
mask(struct case_graph *graph)
{
	const struct case_settings *settings = &graph->settings;

	graph->has_mask = true;
	if (settings->mask == MASK_SMALL)
		return solid(graph, 0, SMALL_MASK_SIDE, SMALL_MASK_SIDE);
	if (settings->mask == MASK_IN_CORNER)
		return placed(graph, solid(graph, 1, CORNER_WIDTH, CORNER_HEIGHT),
		              settings->width - CORNER_WIDTH, settings->height - CORNER_HEIGHT);
	if (settings->mask == MASK_SOFT)
		return dab(graph, settings->width, settings->height);
	return figure(graph, settings->mask_frames ? settings->mask_frames : settings->frames,
	              settings->mask == MASK_EMPTY ? 1 : FIGURE_RED);
}

static json *
image(struct case_graph *graph)
{
	json *colours = frames(graph, graph->settings.frames);

	graph->has_image = true;
	if (!graph->settings.alpha)
		return colours;
	return case_graph_core(graph, "JoinImageWithAlpha", 0, "image", colours, "alpha",
	                       figure(graph, graph->settings.frames, FIGURE_RED), NULL);
}

static double
in_steps(const struct input *input, int value)
{
	double step = fmax(1, json_number(input ? input->options : NULL, "step"));

	return floor(value / step) * step;
}

/* Those of its widgets that the node has. */
static json *
empty_latent(struct case_graph *graph, int width, int height, int count)
{
	const char *node = template_latent(graph->settings.family);
	struct inputs inputs = schema_inputs(json_get(graph->object_info, node));
	const struct input *length = schema_find(&inputs, "length");
	json *values = json_new_object();
	const struct {
		const char *name;
		double value;
	} sizes[] = {
	    {"width", in_steps(schema_find(&inputs, "width"), width)},
	    {"height", in_steps(schema_find(&inputs, "height"), height)},
	    {"length",
	     length ? json_number(length->options, "min") + count * json_number(length->options, "step") : 0},
	    {"batch_size", length ? 1 : count},
	    {"seconds", LATENT_SECONDS}};

	for (size_t i = 0; i < COUNT(sizes); i++) {
		const struct input *input = schema_find(&inputs, sizes[i].name);
		if (input)
			json_set_number(values, input->name,
			                fmax(sizes[i].value, json_number(input->options, "min")));
	}
	free(inputs.items);
	return case_graph_core_with(graph, node, 0, values);
}

static json *
latent(struct case_graph *graph)
{
	const struct case_settings *settings = &graph->settings;

	graph->has_sizes = graph->has_latent = case_graph_takes_family(graph);
	return empty_latent(graph, settings->width, settings->height, settings->frames);
}

static json *
audio(struct case_graph *graph)
{
	if (case_graph_offers(graph, "LoadAudio", "audio", SMOKE_SOUND))
		return case_graph_core(graph, "LoadAudio", 0, "audio", TEXT(SMOKE_SOUND), NULL);
	return case_graph_core(graph, "EmptyAudio", 0, "duration", json_object_new_double(1), NULL);
}

static json *
video(struct case_graph *graph)
{
	if (case_graph_offers(graph, "LoadVideo", "file", SMOKE_VIDEO))
		return case_graph_core(graph, "LoadVideo", 0, "file", TEXT(SMOKE_VIDEO), NULL);
	return case_graph_core(graph, "CreateVideo", 0, "images", frames(graph, graph->settings.frames),
	                       NULL);
}

static json *
encoded(struct case_graph *graph, const char *text)
{
	const char *node = json_string_or(template_source(graph->settings.family, "CONDITIONING"),
	                                  "class_type", "CLIPTextEncode");
	struct inputs inputs = schema_inputs(json_get(graph->object_info, node));
	json *values = json_new_object();

	json_set(values, "clip", source_link(graph, "CLIP"));
	for (const struct input *input = inputs.items; input < inputs.items + inputs.count; input++)
		if (input->required && same(input->widget, "STRING"))
			json_set_string(values, input->name, text);
	free(inputs.items);
	return case_graph_core_with(graph, node, 0, values);
}

/* The same in each case, whatever pictures its node gets. */
static json *
reference(struct case_graph *graph)
{
	json *picture =
	    case_graph_core(graph, "ImageScale", 0, "image",
	                    case_graph_core(graph, "LoadImage", 0, "image", TEXT(EXAMPLE), NULL), "width",
	                    NUMBER(REFERENCE_WIDTH), "height", NUMBER(REFERENCE_HEIGHT), NULL);

	return case_graph_core(graph, "VAEEncode", 0, "pixels", picture, "vae", source_link(graph, "VAE"),
	                       NULL);
}

/* Many patches for a model that edits pictures act only on the reference. */
static json *
conditioning(struct case_graph *graph)
{
	json *prompt = encoded(graph, "a red house");

	graph->has_reference = template_has_reference(graph->settings.family) &&
	                       !graph->settings.without_reference &&
	                       case_graph_offers(graph, "LoadImage", "image", EXAMPLE);
	if (!graph->has_reference)
		return prompt;
	return case_graph_core(graph, REFERENCE_NODE, 0, "conditioning", prompt, "latent", reference(graph),
	                       NULL);
}

json *
source_conditioning(struct case_graph *graph, const char *socket)
{
	if (contains(socket, "empty"))
		return encoded(graph, "");
	return any_word(contains, socket, WORDS("neg", "uncond")) ? encoded(graph, "fog")
	                                                          : conditioning(graph);
}

static json *
link_or_source(struct case_graph *graph, const json *links, const char *type)
{
	return json_has(links, type) ? json_share(json_get(links, type)) : source_link(graph, type);
}

static json *
guider_of(struct case_graph *graph, const json *links)
{
	return case_graph_core(graph, "CFGGuider", 0, "model", link_or_source(graph, links, "MODEL"),
	                       "positive", link_or_source(graph, links, "CONDITIONING"), "negative",
	                       source_conditioning(graph, "negative"), NULL);
}

static json *
guider(struct case_graph *graph)
{
	return guider_of(graph, NULL);
}

static json *
sigmas(struct case_graph *graph)
{
	return case_graph_core(graph, "KarrasScheduler", 0, "steps", NUMBER(SIGMAS_STEPS), NULL);
}

static json *
seen_picture(struct case_graph *graph)
{
	return case_graph_core(graph, "CLIPVisionEncode", 0, "clip_vision", source_link(graph, "CLIP_VISION"),
	                       "image", frames(graph, graph->settings.frames), NULL);
}

/* A type comes from a function, or from a node: a loader of a stand-in if it has an input. */
static const struct source {
	const char *type;
	json *(*make)(struct case_graph *graph);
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

static json *
as_in_templates(struct case_graph *graph, const json *source)
{
	const char *node = json_string(source, "class_type");
	json *values = json_copy(json_get(source, "inputs"));

	JSON_EACH_KEY (input, file, json_get(source, "files")) {
		const char *name = stand_in_for_template_file(graph->settings.family, file);
		if (!case_graph_offers(graph, node, input, name))
			return case_graph_lack(graph, "there is no model");
		json_set_string(values, input, name);
		graph->has_models = graph->shares_model = case_graph_takes_family(graph);
	}
	return case_graph_core_with(graph, node, (size_t)json_number(source, "slot"), values);
}

json *
source_link(struct case_graph *graph, const char *type)
{
	const struct source *source = sources;

	while (source < sources + COUNT(sources) - 1 && !same(source->type, type))
		source++;
	if (source->make)
		return source->make(graph);
	if (same(type, "CLIP") && !template_has_text(graph->settings.family))
		return case_graph_lack(graph,
		                       strf("%s has no text encoder", family_title(graph->settings.family)));
	if (template_source(graph->settings.family, type))
		return as_in_templates(graph, template_source(graph->settings.family, type));
	if (!source->input)
		return case_graph_core(graph, source->node, 0, NULL);
	const char *file = stand_in_model_name(graph->settings.family);
	if (!case_graph_offers(graph, source->node, source->input, file))
		return case_graph_lack(graph, "there is no model");
	graph->has_models = graph->shares_model = case_graph_takes_family(graph);
	return case_graph_core(graph, source->node, source->slot, source->input, TEXT(file), NULL);
}

/* By the socket's name or, if the node has no other, by what the node works on. */
static bool
is_for_sound(const json *schema, const char *socket)
{
	struct inputs inputs = schema_inputs(schema);
	json *types = json_new_array();
	size_t vaes = 0;

	JSON_EACH (type, json_get(schema, "output"))
		json_add(types, json_share(type));
	for (size_t i = 0; i < inputs.count; i++) {
		json_add_string(types, inputs.items[i].type);
		vaes += same(inputs.items[i].type, "VAE");
	}
	bool has_only_sound = vaes == 1 && json_includes(types, "AUDIO") && !json_includes(types, "IMAGE") &&
	                      !json_includes(types, "VIDEO");
	json_free(types);
	free(inputs.items);
	return has_only_sound || contains(socket, "audio");
}

json *
source_vae(struct case_graph *graph, const char *node, const char *socket)
{
	const json *source = template_source(graph->settings.family, SOUND_VAE);

	if (!is_for_sound(json_get(graph->object_info, node), socket))
		return source_link(graph, "VAE");
	return source ? as_in_templates(graph, source)
	              : case_graph_lack(
	                    graph, strf("%s has no VAE for sound", family_title(graph->settings.family)));
}

json *
source_types(const json *object_info)
{
	json *types = json_new_object();

	for (size_t i = 0; i < COUNT(sources); i++) {
		struct case_graph probe = {object_info, plain_settings, .prompt = json_new_object()};
		json_free(source_link(&probe, sources[i].type));
		if (!probe.lack)
			json_set_flag(types, sources[i].type, true);
		json_free(probe.prompt);
	}
	return types;
}

static json *
with_sound(struct case_graph *graph, json *video)
{
	const char *family = graph->settings.family;
	const char *empty = json_string(template_source(family, SOUND_LATENT), "class_type"),
	           *join = json_string(template_source(family, JOINT_LATENT), "class_type");

	if (!empty || !join || !template_source(family, SOUND_VAE))
		return video;
	json *vae = as_in_templates(graph, template_source(family, SOUND_VAE));
	json *sound =
	    case_graph_core(graph, empty, 0, "audio_vae", vae, "frames_number", NUMBER(SOUND_FRAMES), NULL);
	return case_graph_core(graph, join, 0, "video_latent", video, "audio_latent", sound, NULL);
}

/* A node that prepares a sampling may go by the size of its pictures, or of the latent that it returns. */
static json *
latent_to_sample(struct case_graph *graph, const json *links)
{
	if (graph->settings.law != LAW_MODEL && (json_has(links, "LATENT") || graph->has_sizes))
		return link_or_source(graph, links, "LATENT");
	return with_sound(graph, empty_latent(graph, SAMPLED_WIDTH, SAMPLED_HEIGHT, 1));
}

static json *
sample(struct case_graph *graph, const json *links, json *start)
{
	json *steps =
	    case_graph_core(graph, "BasicScheduler", 0, "model", link_or_source(graph, links, "MODEL"),
	                    "scheduler", TEXT("simple"), "steps", NUMBER(graph->settings.steps), NULL);
	json *guide =
	    json_has(links, "GUIDER") ? json_share(json_get(links, "GUIDER")) : guider_of(graph, links);
	json *noise = link_or_source(graph, links, "NOISE");
	json *sampler = link_or_source(graph, links, "SAMPLER");

	return case_graph_core(graph, "SamplerCustomAdvanced", 0, "noise", noise, "guider", guide, "sampler",
	                       sampler, "sigmas", steps, "latent_image", start, NULL);
}

/* An empty latent that makes one sampling wait for another. */
static json *
after(struct case_graph *graph, json *sampled)
{
	return case_graph_core(graph, "LatentMultiply", 0, "samples", sampled, "multiplier",
	                       json_object_new_double(0), NULL);
}

const char *
source_sampling(struct case_graph *graph, const json *links)
{
	json *sampled = sample(graph, links, latent_to_sample(graph, links));

	if (graph->settings.law == LAW_MODEL)
		sampled = sample(graph, NULL, after(graph, sample(graph, links, after(graph, sampled))));
	const char *id = copy_string(link_source(sampled));

	json_free(case_graph_core(graph, "PreviewAny", 0, "source", sampled, NULL));
	graph->is_sampled = true;
	return id;
}
