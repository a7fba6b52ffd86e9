#include "smoke/awkward_inputs.h"

#include "base/text.h"
#include "supply/family.h"

/* Upright, unlike the plain ones. */
#define ODD_WIDTH 75
#define ODD_HEIGHT 107
#define VIDEO_FAMILY "wan2"

unsigned
awkwardness_of(struct case_settings settings, struct case_settings others)
{
	return (settings.frames != others.frames ? AWKWARD_BATCH : 0) |
	       (settings.width != others.width ? AWKWARD_SIZE : 0) | (settings.alpha ? AWKWARD_ALPHA : 0) |
	       (settings.in_half_precision ? AWKWARD_PRECISION : 0);
}

static void
add_at_once(struct settings_list *list, const struct case_graph *base, unsigned kinds)
{
	struct case_settings settings = base->settings;
	struct list words = {0};

	if (kinds & AWKWARD_BATCH && settings.frames == 1) {
		settings.frames = 2;
		list_add(&words, "with a batch of two");
	}
	if (kinds & AWKWARD_SIZE) {
		settings.width = ODD_WIDTH;
		settings.height = ODD_HEIGHT;
		list_add(&words, strf("at %d x %d pixels", ODD_WIDTH, ODD_HEIGHT));
	}
	if (kinds & AWKWARD_ALPHA && base->has_image && json_has(base->object_info, "JoinImageWithAlpha")) {
		settings.alpha = true;
		list_add(&words, "with an alpha channel");
	}
	if (kinds & AWKWARD_PRECISION) {
		settings.in_half_precision = true;
		list_add(&words, "in half precision, as under --fp16-intermediates");
	}
	for (unsigned kind = 1; words.count > 1 && kind <= kinds; kind <<= 1)
		add_at_once(&settings.parts, base, kinds & kind);
	settings.counts_whole = true;
	if (words.count && base->has_sizes)
		settings_add(list, settings, list_join(&words, ", "));
}

void
awkward_add(struct varying *varying, unsigned kinds)
{
	add_at_once(&varying->list, &varying->base, kinds);
}

void
awkward_add_context(struct varying *varying)
{
	const json *schema = json_get(varying->generator->object_info, varying->node);
	const char *hidden = json_text(json_get(json_get(schema, "input"), "hidden"));
	struct case_settings bare = varying->base.settings;

	if (contains(hidden, "\"UNIQUE_ID\""))
		ADD_CHANGED(varying, in_subgraph, true, "with an id as inside a subgraph");
	if (varying->base.has_reference)
		ADD_CHANGED(varying, without_reference, true, "without a reference picture in the prompt");
	bare.without_pnginfo = true;
	if (contains(hidden, "\"EXTRA_PNGINFO\""))
		settings_add(&varying->list, bare,
		             "without extra_pnginfo, as when it is queued through the API");
}

void
awkward_add_masks(struct varying *varying)
{
	struct case_settings one_mask = varying->base.settings;

	ADD_CHANGED(varying, mask, MASK_EMPTY, "with an empty mask");
	ADD_CHANGED(varying, mask, MASK_SOFT, "with a soft mask");
	if (!varying->base.has_image || !varying->base.has_mask)
		return;
	ADD_CHANGED(varying, mask, MASK_SMALL,
	            "with the 64 x 64 mask that LoadImage gives for a picture without alpha");
	ADD_CHANGED(varying, mask, MASK_IN_CORNER, "with a mask in the corner");
	if (one_mask.frames == 1)
		ADD_CHANGED(varying, mask_frames, 2, "with two masks for one picture");
	one_mask.frames += one_mask.frames == 1;
	one_mask.mask_frames = 1;
	varying_add(varying, one_mask, "with one mask for a batch of pictures");
}

/* A node that is for one family, or has a model, gets only latents that fit. */
void
awkward_add_video_latent(struct varying *varying)
{
	if (!varying->base.has_models && !family_of_node(varying->generator->object_info, varying->node).name)
		ADD_CHANGED(varying, family, VIDEO_FAMILY,
		            "with a video model's latent, which has five axes");
}
