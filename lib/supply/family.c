#include "supply/family.h"

#include "base/filename.h"
#include "base/text.h"
#include "graph/editor_file.h"

enum sign {
	SIGN_LATENT,
	SIGN_NODE_NAME,
	SIGN_LESSER_FILE,
	SIGN_NODE, /* one that is named for some family, and is in this one's templates */
	SIGN_MAIN_FILE,
	SIGN_ENCODER_TYPE,
};

static const int weights[] = {1, 1, 1, [SIGN_NODE] = 2, [SIGN_MAIN_FILE] = 5, [SIGN_ENCODER_TYPE] = 6};

struct signs_seen {
	json *by_family; /* a bit for each sign */
	const char *unknown_encoder, *unknown_latent, *unknown_file;
};

struct family_guess
family_of_node(const json *object_info, const char *type)
{
	const json *schema = json_get(object_info, type);
	struct family_guess guess = family_of_name(type),
	                    of_pack = family_of_name(json_string_or(schema, "python_module", ""));

	if (!guess.name && !guess.unknown)
		guess = family_of_name(json_string_or(schema, "category", ""));
	/* In a pack for Flux 2, a node that says "Flux" means that. */
	if (guess.name && starts_with(of_pack.name, guess.name))
		return of_pack;
	return guess.name || guess.unknown ? guess : of_pack;
}

static bool
has_encoder_type(const char *family, const char *type)
{
	return json_includes(json_get(json_get(families(), family), "encoder_types"), type) ||
	       same(family_of_name(type).name, family);
}

const char *
family_of_encoder(const json *loader_inputs, const char *of_workflow)
{
	JSON_EACH_KEY (input, value, loader_inputs) {
		const char *type = contains(input, "type") ? json_as_string(value) : NULL;
		if (!type || same(type, DEFAULT_ENCODER_TYPE) || has_encoder_type(of_workflow, type))
			continue;
		JSON_EACH_KEY (family, row, families())
			if (has_encoder_type(family, type))
				return family;
	}
	return of_workflow;
}

/* Each kind counts once, or a few nodes that caption with Qwen would outweigh the checkpoint. */
static void
score(struct signs_seen *signs_seen, const char *family, enum sign sign)
{
	if (family)
		json_set_number(signs_seen->by_family, family,
		                (unsigned)json_number(signs_seen->by_family, family) | 1u << sign);
}

static int
score_of(const struct signs_seen *signs_seen, const char *family)
{
	int sum = 0;

	for (unsigned sign = 0; sign < COUNT(weights); sign++)
		sum += (unsigned)json_number(signs_seen->by_family, family) >> sign & 1 ? weights[sign] : 0;
	return sum;
}

/* Returns whether any family has it. */
static bool
score_all_with(struct signs_seen *signs_seen, const char *field, const char *value, enum sign sign)
{
	bool is_known = false;

	JSON_EACH_KEY (family, row, families()) {
		if (!json_includes(json_get(row, field), value))
			continue;
		score(signs_seen, family, sign);
		is_known = true;
	}
	return is_known;
}

static void
weigh_type(struct signs_seen *signs_seen, const char *type)
{
	const char *named = family_of_name(type).name;

	if (!score_all_with(signs_seen, "nodes", type, SIGN_NODE))
		score(signs_seen, named, SIGN_NODE_NAME);
	if (starts_with(type, "Empty") && contains(type, "Latent") &&
	    !score_all_with(signs_seen, "latents", type, SIGN_LATENT) && !named)
		signs_seen->unknown_latent = type;
}

static void
weigh_encoder_type(struct signs_seen *signs_seen, const char *input, const char *type)
{
	const char *named = family_of_name(type).name;

	if (same(type, DEFAULT_ENCODER_TYPE))
		return;
	score(signs_seen, named, SIGN_ENCODER_TYPE);
	if (!score_all_with(signs_seen, "encoder_types", type, SIGN_ENCODER_TYPE) && !named &&
	    same(input, "type"))
		signs_seen->unknown_encoder = type;
}

static void
weigh_value(struct signs_seen *signs_seen, const char *type, const char *input, const char *value)
{
	bool is_main = contains(type, "Checkpoint") || contains(type, "UNET") || contains(type, "Unet");

	if (file_kind_of(value) == FILE_MODEL) {
		struct family_guess named = family_of_file(value);
		score(signs_seen, named.name, is_main ? SIGN_MAIN_FILE : SIGN_LESSER_FILE);
		if (is_main)
			signs_seen->unknown_file = text_or(named.unknown, signs_seen->unknown_file);
	} else if (value && contains(type, "CLIPLoader")) {
		weigh_encoder_type(signs_seen, input, value);
	}
}

static void
weigh_node(struct signs_seen *signs_seen, const char *type, const json *inputs, const json *saved)
{
	weigh_type(signs_seen, type);
	JSON_EACH (value, json_get(saved, "widgets_values"))
		weigh_value(signs_seen, type, NULL, json_as_string(value));
	JSON_EACH_KEY (input, value, inputs)
		if (!json_is_array(json_get(saved, "widgets_values")) || same(input, "type"))
			weigh_value(signs_seen, type, input, json_as_string(value));
	JSON_EACH (model, json_get(json_get(saved, "properties"), "models"))
		score(signs_seen, family_of_file(json_string_or(model, "url", "")).name, SIGN_LESSER_FILE);
}

struct family_guess
family_of_workflow(const json *prompt, const json *saved)
{
	struct signs_seen signs_seen = {json_new_object(), .unknown_file = NULL};
	struct family_guess guess = {0};

	JSON_EACH_KEY (id, node, prompt)
		weigh_node(&signs_seen, json_string_or(node, "class_type", ""), json_get(node, "inputs"),
		           editor_node_at(saved, id));
	JSON_EACH (node, prompt ? NULL : editor_active_nodes(saved))
		weigh_node(&signs_seen, json_string_or(node, "type", ""), NULL, node);
	JSON_EACH_KEY (family, row, families())
		if (!guess.name || score_of(&signs_seen, family) > score_of(&signs_seen, guess.name))
			guess.name = family;
	guess.unknown = text_or(signs_seen.unknown_encoder, signs_seen.unknown_file);
	guess.is_named = score_of(&signs_seen, guess.name) >= weights[SIGN_MAIN_FILE];
	if (!guess.unknown && score_of(&signs_seen, guess.name) < weights[SIGN_NODE])
		guess.unknown = signs_seen.unknown_latent;
	if (guess.unknown)
		guess.unknown = copy_string(guess.unknown);
	return guess;
}
