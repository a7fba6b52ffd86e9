#include "smoke/fallbacks.h"

#include "base/text.h"
#include "smoke/node_families.h"

#define FULL_SIDE 512
/* Video models take 4n + 1. */
#define SEVERAL_FRAMES 5
#define MOST_OTHER_MAKERS 2

static struct case_settings
at_full_size(struct case_settings settings)
{
	settings.width = settings.height = FULL_SIDE;
	settings.keeps_sizes = true;
	return settings;
}

struct settings_list
settings_more_ample(const struct generator *generator, const char *node, struct case_settings failed)
{
	struct varying varying = varying_open(generator, node, failed);
	struct case_settings unabridged = failed;

	unabridged.steps = plain_settings.steps;
	unabridged.is_abridged = false;
	varying_add(&varying, unabridged, NULL);
	ADD_CHANGED(&varying, avoids_zero, true, NULL);
	ADD_CHANGED(&varying, frames, SEVERAL_FRAMES, NULL);
	varying_add(&varying, at_full_size(failed), NULL);
	return varying_close(&varying);
}

/* A node may take what only one of the makers of a type gives. */
static void
add_other_makers(struct varying *varying)
{
	struct generator generator = *varying->generator;
	struct case_settings settings = varying->base.settings;

	while (!varying->base.lack && settings.makers_passed++ < MOST_OTHER_MAKERS) {
		struct generator next = generator_with_next_makers(&generator, varying->node);
		if (next.nodes == generator.nodes)
			return;
		settings_add(&varying->list, settings, "with an input from another of the pack's nodes");
		generator = next;
	}
}

struct settings_list
settings_to_start(const struct generator *generator, const char *node)
{
	struct case_settings plain = plain_settings;
	struct family_guess family = node_family(generator->object_info, node);

	if (family.name)
		plain.family = family.name;
	plain.lacked_family = family.unknown;
	struct varying varying = varying_open(generator, node, plain);
	/* A picture of that size would take a stand-in many seconds. */
	struct case_settings rich = varying.base.has_models ? plain : at_full_size(plain);

	settings_add(&varying.list, plain, NULL);
	for (size_t rank = 1; rank < MOST_MODEL_CHOICES; rank++)
		ADD_CHANGED(&varying, model_rank, rank, "with another file of its list");
	ADD_CHANGED(&varying, connects_all, true, "with its optional inputs connected");
	JSON_EACH_KEY (id, feeder, varying.base.prompt) {
		const char *type = copy_string(json_string(feeder, "class_type"));
		if (varying.base.has_own_loader && !same(id, varying.base.id))
			ADD_CHANGED(&varying, loader_on_next_file, type,
			            strf("with another file in %s", type));
	}
	add_other_makers(&varying);
	ADD_CHANGED(&varying, frames, SEVERAL_FRAMES, strf("with %d frames", SEVERAL_FRAMES));
	ADD_CHANGED(&varying, fills_texts, true, "with words in its blank texts");
	varying_add(&varying, rich, strf("at %d pixels, with its default sizes", FULL_SIDE));
	rich.connects_all = true;
	rich.frames = SEVERAL_FRAMES;
	varying_add(&varying, rich,
	            strf("with its optional inputs connected, and %d frames", SEVERAL_FRAMES));
	ADD_CHANGED(&varying, avoids_zero, true, "with no number at 0 and no count at 1");
	/* A family with each kind of network: two U-Nets, a transformer, and one for video. */
	for (const char *const *other = WORDS("sd15", "sdxl", "flux", "wan2");
	     *other && varying.base.has_models && !family.is_named; other++) {
		if (same(*other, plain.family))
			continue;
		ADD_CHANGED(&varying, family, *other, NULL);
		/* An adapter is for one family, and often takes its encoder through an optional input. */
		struct case_settings adapted = plain;
		adapted.family = *other;
		adapted.connects_all = true;
		if (varying.base.has_own_loader && !varying.base.lack)
			varying_add(&varying, adapted, "with its optional inputs connected");
	}
	return varying_close(&varying);
}
