#include "supply/family.h"

#include <ctype.h>
#include <string.h>

#include "base/filename.h"
#include "base/home.h"
#include "base/text.h"
#include "graph/editor_file.h"
#include "graph/links.h"
#include "run/witness.h"

/* The widget's default, which ComfyUI overrules when the weights say otherwise. */
#define DEFAULT_ENCODER_TYPE "stable_diffusion"

/* How much each kind of sign counts. */
enum weight {
	WEAK = 1, /* a latent that several families share, a word in a node's name, a lesser file's name */
	NODE = 3,
	MAIN_FILE = 4,
	ENCODER_TYPE = 6,
};

struct signs_seen {
	json *scores, *in_node_names;
	const char *unknown_encoder, *unknown_latent, *unknown_file;
};

static json *
part_of_file(const char *key)
{
	static json *parts;
	struct buf text = {0};

	if (!parts) {
		home_read("server/" WITNESS_PACK "/stand_ins/families.json", &text);
		parts = json_parse(text.data, text.length, NULL);
	}
	if (!json_count(json_get(parts, key)))
		die(EXIT_TOOL, "families.json is damaged; install ct again");
	return json_get(parts, key);
}

json *
families(void)
{
	return part_of_file("families");
}

static json *
signs(const json *row, const char *kind)
{
	return json_get(json_get(row, "signs"), kind);
}

static bool
starts_word(const char *name, const char *at)
{
	const unsigned char *letter = (const unsigned char *)at;

	return at == name || !isalpha(letter[-1]) ||
	       (isupper(*letter) && (!isupper(letter[-1]) || islower(letter[1])));
}

/* "FLUX.2" and "flux-2" are one name, and "Wand" is not "Wan". "ltxvideo" is two words. */
static bool
has_word(const char *name, const char *word)
{
	for (const char *start = name; *start; start++) {
		const char *at = start, *due = word;
		for (; *due && *at; at++)
			if (tolower((unsigned char)*at) == tolower((unsigned char)*due))
				due++;
			else if (at == start || !strchr("-_. ", *at))
				break;
		if (!*due && starts_word(name, start) &&
		    (!islower((unsigned char)*at) || *at == 'v' || starts_with(at, "image")))
			return true;
	}
	return false;
}

static const char *
word_in(const char *name, const json *words)
{
	JSON_EACH (word, words)
		if (has_word(name, json_as_string(word)))
			return json_as_string(word);
	return NULL;
}

static const char *
family_without_stand_in(const char *name)
{
	return word_in(name, part_of_file("names_without_stand_in"));
}

/* The longest word wins: "Flux2" also has "Flux" in it. */
static struct family_guess
family_in(const char *name)
{
	struct family_guess guess = {.unknown = family_without_stand_in(name)};
	size_t longest = 0;

	JSON_EACH_KEY (family, row, guess.unknown ? NULL : families()) {
		const char *word = word_in(name, signs(row, "node_words"));
		if (word && strlen(word) > longest) {
			guess.name = family;
			longest = strlen(word);
		}
	}
	return guess;
}

struct family_guess
family_of_node(const json *object_info, const char *type)
{
	const json *schema = json_get(object_info, type);
	struct family_guess guess = family_in(type),
	                    of_pack = family_in(json_string_or(schema, "python_module", ""));

	if (!guess.name && !guess.unknown)
		guess = family_in(json_string_or(schema, "category", ""));
	/* In a pack for Flux 2, a node that says "Flux" means that. */
	if (guess.name && starts_with(of_pack.name, guess.name))
		return of_pack;
	return guess.name || guess.unknown ? guess : of_pack;
}

/* The longest sign wins: "flux_xlabs" also has "xl" in it. */
const char *
family_of_file(const char *name)
{
	char *lower = text_lower(name);
	const char *found = NULL;
	size_t longest = 0;

	JSON_EACH_KEY (family, row, families()) {
		JSON_EACH (sign, signs(row, "names")) {
			if (!contains(lower, json_as_string(sign)) || strlen(json_as_string(sign)) <= longest)
				continue;
			found = family;
			longest = strlen(json_as_string(sign));
		}
	}
	return found;
}

const char *
family_of_encoder(const json *loader_inputs, const char *file, const char *of_workflow)
{
	if (same(family_of_file(file), of_workflow))
		return of_workflow;
	JSON_EACH_KEY (input, value, loader_inputs)
		JSON_EACH_KEY (family, row, families())
			if (contains(input, "type") && !same(json_as_string(value), DEFAULT_ENCODER_TYPE) &&
			    json_includes(signs(row, "encoder_types"), json_as_string(value)))
				return family;
	return of_workflow;
}

static void
score(struct signs_seen *signs_seen, const char *family, enum weight weight)
{
	if (family)
		json_set_number(signs_seen->scores, family, json_number(signs_seen->scores, family) + weight);
}

/* Returns whether any family has it. */
static bool
score_all_with(struct signs_seen *signs_seen, const char *kind, const char *sign, enum weight weight)
{
	bool is_known = false;

	JSON_EACH_KEY (family, row, families()) {
		if (!json_includes(signs(row, kind), sign))
			continue;
		score(signs_seen, family, weight);
		is_known = true;
	}
	return is_known;
}

static bool
is_node_of(const json *row, const char *type)
{
	JSON_EACH (prefix, signs(row, "nodes"))
		if (starts_with(type, json_as_string(prefix)))
			return true;
	return false;
}

static void
weigh_type(struct signs_seen *signs_seen, const char *type)
{
	const char *family = family_of_node(NULL, type).name;

	if (family && is_node_of(json_get(families(), family), type)) {
		score(signs_seen, family, NODE);
	} else if (family && !json_has(signs_seen->in_node_names, family)) {
		/* Only once, or a few nodes that caption with Qwen would outweigh the checkpoint. */
		json_set_flag(signs_seen->in_node_names, family, true);
		score(signs_seen, family, WEAK);
	}
	if (!score_all_with(signs_seen, "latents", type, WEAK) && starts_with(type, "Empty") &&
	    contains(type, "Latent"))
		signs_seen->unknown_latent = type;
}

static void
weigh_value(struct signs_seen *signs_seen, const char *type, const char *input, const char *value)
{
	bool is_main = contains(type, "Checkpoint") || contains(type, "UNET") || contains(type, "Unet");

	if (file_kind_of(value) == FILE_MODEL && is_main && family_without_stand_in(file_name_in(value)))
		signs_seen->unknown_file = family_without_stand_in(file_name_in(value));
	if (file_kind_of(value) == FILE_MODEL)
		score(signs_seen, family_of_file(value), is_main ? MAIN_FILE : WEAK);
	if (!value || !contains(type, "CLIPLoader"))
		return;
	enum weight weight = same(value, DEFAULT_ENCODER_TYPE) ? WEAK : ENCODER_TYPE;
	if (!score_all_with(signs_seen, "encoder_types", value, weight) && same(input, "type"))
		signs_seen->unknown_encoder = value;
}

static void
weigh_node(struct signs_seen *signs_seen, const json *node, const json *saved)
{
	const char *type = json_string(node, "class_type");

	weigh_type(signs_seen, type);
	JSON_EACH (value, json_get(saved, "widgets_values"))
		weigh_value(signs_seen, type, NULL, json_as_string(value));
	JSON_EACH_KEY (input, value, json_get(node, "inputs"))
		if (!json_is_array(json_get(saved, "widgets_values")) || same(input, "type"))
			weigh_value(signs_seen, type, input, json_as_string(value));
	JSON_EACH (model, json_get(json_get(saved, "properties"), "models"))
		score(signs_seen, family_of_file(json_string_or(model, "url", "")), WEAK);
}

struct family_guess
family_of_workflow(const json *prompt, const json *saved)
{
	struct signs_seen signs_seen = {json_new_object(), json_new_object(), .unknown_file = NULL};
	struct family_guess guess = {0};

	JSON_EACH_KEY (id, node, prompt)
		weigh_node(&signs_seen, node, editor_node_at(saved, id));
	JSON_EACH_KEY (family, row, families())
		if (!guess.name ||
		    json_number(signs_seen.scores, family) > json_number(signs_seen.scores, guess.name))
			guess.name = family;
	guess.unknown = text_or(signs_seen.unknown_encoder, signs_seen.unknown_file);
	guess.is_named = json_number(signs_seen.scores, guess.name) >= MAIN_FILE;
	if (!guess.unknown && json_number(signs_seen.scores, guess.name) < NODE)
		guess.unknown = signs_seen.unknown_latent;
	if (guess.unknown)
		guess.unknown = copy_string(guess.unknown);
	return guess;
}
