#include "supply/replacement.h"

#include "base/text.h"
#include "graph/links.h"
#include "graph/registered.h"
#include "run/need.h"
#include "supply/sockets.h"
#include "supply/templates.h"

#define MAX_DEPTH 64
#define MAX_SUBSTITUTE_INPUTS 6
/* Stand for "what the node was given, unchanged", and for the empty latent of the workflow's family. */
#define PASS_THROUGH "pass-through"
#define EMPTY_LATENT "empty latent"

/* Core nodes that give a type. The first whose sockets can be fed is taken. */
static const struct substitute {
	const char *type, *node;
	size_t slot;
	/* Its sockets, which get the links of their type that the missing node had. */
	const char *sockets[MAX_SUBSTITUTE_INPUTS + 1];
	const char *made_socket; /* this one may also get a value from nothing */
	const char *file_input, *extension;
	bool samples; /* so that the pack's patches, samplers and conditioning are used */
} substitutes[] = {
    {"LATENT", "SamplerCustom",
     .sockets = {"model", "positive", "negative", "sampler", "sigmas", "latent_image"},
     .made_socket = "latent_image", .samples = true},
    {"LATENT", "KSampler", .sockets = {"model", "positive", "negative", "latent_image"},
     .made_socket = "latent_image", .samples = true},
    {"IMAGE", "VAEDecode", .sockets = {"vae", "samples"}, .samples = true},
    {NULL, PASS_THROUGH, .slot = 0},
    {"IMAGE", "VAEDecode", .sockets = {"samples", "vae"}},
    {"IMAGE", "MaskToImage", .sockets = {"mask"}},
    {"MASK", "ImageToMask", .sockets = {"image"}},
    {"LATENT", "VAEEncode", .sockets = {"pixels", "vae"}},
    {"GUIDER", "BasicGuider", .sockets = {"model", "conditioning"}},
    {"VIDEO", "CreateVideo", .sockets = {"images"}},
    {"CONDITIONING", "CLIPTextEncode", .sockets = {"clip"}, .made_socket = "clip"},
    {"SIGMAS", "BasicScheduler", .sockets = {"model"}, .made_socket = "model"},
    {"MODEL", "UNETLoader", .file_input = "unet_name", .extension = "safetensors"},
    {"CLIP", "CheckpointLoaderSimple", 1, .file_input = "ckpt_name", .extension = "safetensors"},
    {"VAE", "VAELoader", .file_input = "vae_name", .extension = "safetensors"},
    {"CONTROL_NET", "ControlNetLoader", .file_input = "control_net_name", .extension = "safetensors"},
    {"CLIP_VISION", "CLIPVisionLoader", .file_input = "clip_name", .extension = "safetensors"},
    {"UPSCALE_MODEL", "UpscaleModelLoader", .file_input = "model_name", .extension = "safetensors"},
    {"IMAGE", "LoadImage", .file_input = "image", .extension = "png"},
    {"MASK", "LoadImage", 1, .file_input = "image", .extension = "png"},
    {"AUDIO", "LoadAudio", .file_input = "audio", .extension = "wav"},
    {"VIDEO", "LoadVideo", .file_input = "file", .extension = "mp4"},
    {"LATENT", EMPTY_LATENT, .slot = 0},
    {"SAMPLER", "KSamplerSelect", .slot = 0},
    {"NOISE", "RandomNoise", .slot = 0},
};

struct request {
	struct supply_draft *draft;
	const char *id; /* of the missing node */
	const char *type, *output_name;
	enum {
		BY_ANY_SUBSTITUTE,
		BY_SAMPLING,
		FROM_NOTHING, /* by neither sampling nor passing through */
	} way;
	int depth;
};

static json *replace(struct request request);

/* Another value for the same missing node. */
static json *
derive(struct request request, const char *type, bool by_sampling)
{
	request.type = type;
	request.output_name = NULL;
	request.way = by_sampling ? BY_SAMPLING : FROM_NOTHING;
	request.depth++;
	return replace(request);
}

/* What the missing node was given of a type: on the socket of this name if there is one, else on the first.
 */
static json *
given(const struct request *request, const char *type, const char *name)
{
	struct supply_draft *draft = request->draft;
	struct list linked = sockets_linked(draft, request->id);
	json *link = NULL;

	LIST_EACH (input, linked)
		if (same(socket_input_type(draft, request->id, input), type) && (!link || same(input, name)))
			link = json_get(prompt_inputs(draft->prompt, request->id), input);
	if (!link || !draft_is_foreign(draft, link_source(link)))
		return json_share(link);
	return replace((struct request){draft, link_source(link), type, socket_output_name(draft, link),
	                                BY_ANY_SUBSTITUTE, request->depth + 1});
}

static json *
add_substitute(const struct request *request, const struct substitute *substitute, const char *node)
{
	struct supply_draft *draft = request->draft;
	struct inputs inputs = schema_inputs(registered_schema(node));
	json *links = json_new_object();

	for (const char *const *socket = substitute->sockets; *socket; socket++) {
		const struct input *input = schema_find(&inputs, *socket);
		if (!input)
			return NULL;
		json *link = substitute->samples && same(*socket, "samples")
		                 ? derive(*request, input->type, true)
		                 : given(request, input->type, *socket);
		if (!link && same(*socket, substitute->made_socket))
			link = derive(*request, input->type, false);
		if (!link)
			return NULL;
		json_set(links, *socket, link);
	}
	const char *id = draft_add_node(draft, NULL, node, draft_need_of(draft, request->id));
	JSON_EACH_KEY (socket, link, links)
		json_set(prompt_inputs(draft->prompt, id), socket, json_share(link));
	if (substitute->file_input)
		json_set_string(prompt_inputs(draft->prompt, id), substitute->file_input,
		                strf("stand-in-%s.%s", id, substitute->extension));
	return link_new(id, substitute->slot);
}

static const char *
node_of(const struct supply_draft *draft, const struct substitute *substitute)
{
	return same(substitute->node, EMPTY_LATENT) ? template_latent(draft->family.name) : substitute->node;
}

static void
note(const struct request *request, const char *how)
{
	stand_in_add(request->draft->stand_ins, draft_need_of(request->draft, request->id),
	             strf("for its %s, %s", request->type, how));
}

static bool
applies(const struct request *request, const struct substitute *substitute, const char *node)
{
	if (same(node, PASS_THROUGH))
		return request->way == BY_ANY_SUBSTITUTE;
	if (request->way != BY_ANY_SUBSTITUTE && substitute->samples != (request->way == BY_SAMPLING))
		return false;
	return same(substitute->type, request->type) && registered_schema(node);
}

static json *
replace(struct request request)
{
	struct supply_draft *draft = request.draft;
	const char *key = strf("%s/%s/%s/%d", request.id, request.type,
	                       request.output_name ? request.output_name : "", request.way);

	if (request.depth > MAX_DEPTH || need_is(draft_need_of(draft, request.id), NEED_PARTNER_NODE))
		return NULL;
	if (json_has(draft->replacements, key))
		return json_share(json_get(draft->replacements, key));
	/* So that a circle of missing nodes ends here. */
	json_set(draft->replacements, key, NULL);
	for (const struct substitute *substitute = substitutes; substitute < substitutes + COUNT(substitutes);
	     substitute++) {
		const char *node = node_of(draft, substitute);
		bool passes = same(node, PASS_THROUGH);
		if (!applies(&request, substitute, node))
			continue;
		json *link = passes ? given(&request, request.type, request.output_name)
		                    : add_substitute(&request, substitute, node);
		if (!link)
			continue;
		note(&request, passes ? "what it was given" : strf("ComfyUI's %s", node));
		return json_share(json_set(draft->replacements, key, link));
	}
	return NULL;
}

static bool
suits(json *value, const char *type, const struct input *input)
{
	const json *options = input ? input->options : NULL;
	double number = json_object_get_double(value);

	if (same(type, "COMBO"))
		return input && json_includes(input->choices, json_as_string(value));
	if (same(type, "STRING"))
		return json_object_get_string_len(value) > 0;
	if (same(type, "BOOLEAN"))
		return json_object_is_type(value, json_type_boolean);
	return (same(type, "INT") ? json_object_is_type(value, json_type_int) : json_is_number(value)) &&
	       (!json_has(options, "min") || number >= json_number(options, "min")) &&
	       (!json_has(options, "max") || number <= json_number(options, "max"));
}

static bool
is_plain(const char *type)
{
	return same(type, "STRING") || same(type, "INT") || same(type, "FLOAT") || same(type, "BOOLEAN") ||
	       same(type, "COMBO");
}

/* A node with no links holds its values in its widgets. Any other works them out, so they are guessed. */
static json *
constant(const struct request *request, size_t slot, const struct input *input)
{
	json *candidates = json_new_array(), *widgets = draft_widget_values(request->draft, request->id);
	const json *options = input ? input->options : NULL;

	if (!sockets_linked(request->draft, request->id).count) {
		json_add(candidates, json_share(json_at(widgets, slot)));
		JSON_EACH (value, widgets)
			json_add(candidates, json_share(value));
	}
	if (same(request->output_name, "width"))
		json_add(candidates, json_object_new_int64(draft_picture_size(request->draft).width));
	if (same(request->output_name, "height"))
		json_add(candidates, json_object_new_int64(draft_picture_size(request->draft).height));
	json_add(candidates, json_share(json_get(options, "default")));
	json_add(candidates, json_share(json_at(input ? input->choices : NULL, 0)));
	json_add(candidates, json_object_new_int(1));
	json_add(candidates, json_share(json_get(options, "min")));
	json_add(candidates, json_share(json_get(options, "max")));
	json_add(candidates, json_new_string("text"));
	json_add(candidates, json_object_new_boolean(true));
	JSON_EACH (value, candidates) {
		if (!suits(value, request->type, input))
			continue;
		note(request, "a constant");
		return value;
	}
	return NULL;
}

json *
replacement_for(struct supply_draft *draft, json *link, const struct input *input)
{
	struct request request = {draft,
	                          link_source(link),
	                          socket_output_type(draft, link),
	                          socket_output_name(draft, link),
	                          BY_ANY_SUBSTITUTE,
	                          0};

	if (input && input->choices && !input_is_dynamic(input))
		request.type = "COMBO";
	else if (!request.type && input && !input_is_dynamic(input) && !same(input_link_type(input), "*"))
		request.type = schema_types(input_link_type(input)).items[0];
	if (!request.type) {
		struct list linked = sockets_linked(draft, request.id);
		request.type = linked.count ? socket_input_type(draft, request.id, linked.items[0]) : NULL;
	}
	if (!request.type)
		request.type = "STRING";
	json *value = replace(request);
	if (value || !is_plain(request.type) || need_is(draft_need_of(draft, request.id), NEED_PARTNER_NODE))
		return value;
	return constant(&request, link_slot(link), input);
}
