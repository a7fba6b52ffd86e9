#include "supply/sizes.h"

#include <math.h>

#include "base/filename.h"
#include "base/text.h"
#include "graph/links.h"
#include "graph/loaders.h"
#include "graph/registered.h"
#include "graph/schema.h"
#include "run/plan.h"
#include "run/simulated_gpu.h"
#include "run/stand_in_files.h"

#define STEPS 2
#define FRAMES 5
#define SHRINKING 8
#define SIDE_UNIT 32

static bool
is_loader_of_stand_in(const struct supply_draft *draft, const char *id)
{
	JSON_EACH_KEY (input, value, prompt_inputs(draft->prompt, id)) {
		const char *name = json_as_string(value);
		if (file_kind_of(name) == FILE_MODEL && !choice_is_real_model(name) &&
		    !model_kind_of(draft_schema(draft, id), input) &&
		    (json_has(draft->made_up, id) || choice_is_outline(name)))
			return is_pack_node(prompt_type(draft->prompt, id));
	}
	return false;
}

/* Sides that were equal stay so. */
static double
smaller(const char *input, double value)
{
	if (ends_with(input, "width") || ends_with(input, "height"))
		return fmax(2, round(value / SHRINKING / SIDE_UNIT)) * SIDE_UNIT;
	if (any_word(same, input, WORDS("frames", "num_frames", "video_frames", "frame_count", "length")))
		return FRAMES;
	return same(input, "steps") ? STEPS : value;
}

static void
cut_node(struct supply_draft *draft, const char *id)
{
	struct inputs inputs = schema_inputs(draft_schema(draft, id));
	json *values = prompt_inputs(draft->prompt, id);

	for (const struct input *input = inputs.items; input < inputs.items + inputs.count; input++) {
		double value = json_number(values, input->name);
		double small = fmax(smaller(input->name, value), json_number(input->options, "min"));
		if (!same(input->widget, "INT") || small >= value)
			continue;
		json_set_number(values, input->name, small);
		json_set_flag(draft->made_up, id, true);
		json_add_string(draft->cuts, strf("%s ran with %s = %g, not %g",
		                                  prompt_type(draft->prompt, id), input->name, small, value));
	}
}

static void
widen_precision(struct supply_draft *draft, const char *id)
{
	struct inputs inputs = schema_inputs(draft_schema(draft, id));
	json *values = prompt_inputs(draft->prompt, id);

	for (const struct input *input = inputs.items; input < inputs.items + inputs.count; input++) {
		const char *value = json_string(values, input->name),
		           *full = json_as_string(full_precision_in(input));
		if (!full || !contains(value, "16"))
			continue;
		json_add_string(draft->cuts, strf("%s ran with %s = %s, not %s",
		                                  prompt_type(draft->prompt, id), input->name, full, value));
		json_set_string(values, input->name, full);
	}
}

void
sizes_cut_for_own_samplers(struct supply_draft *draft)
{
	json *loaders = json_new_object(), *samplers = json_new_object();

	JSON_EACH_KEY (id, node, draft->prompt)
		if (is_loader_of_stand_in(draft, id))
			json_set_flag(loaders, id, true);
	JSON_EACH_KEY (id, flag, prompt_downstream(draft->prompt, loaders)) {
		const json *values = prompt_inputs(draft->prompt, id);
		bool takes_core_model = false;
		struct inputs inputs = schema_inputs(draft_schema(draft, id));
		for (size_t i = 0; i < inputs.count; i++)
			takes_core_model |= same(inputs.items[i].type, "MODEL");
		if (is_pack_node(prompt_type(draft->prompt, id)) && json_has(values, "steps") &&
		    !takes_core_model)
			json_set_flag(samplers, id, true);
	}
	JSON_EACH_KEY (id, flag, prompt_upstream(draft->prompt, samplers)) {
		cut_node(draft, id);
		if (json_has(loaders, id) && !plan()->cuda && !simulated_gpu_is_due())
			widen_precision(draft, id);
	}
}
