#include "supply/family.h"

#include <ctype.h>
#include <string.h>

#include "base/home.h"
#include "base/text.h"
#include "graph/editor_file.h"
#include "graph/filename.h"
#include "graph/links.h"
#include "run/witness.h"

/* How much each kind of sign counts. */
enum weight {
	WEAK = 1, /* a latent that several families share, or the name of a lesser file */
	NODE = 3,
	MAIN_FILE = 4,
	ENCODER_TYPE = 6,
};

struct ballot {
	const json *rows;
	json *scores;
	const char *unknown_encoder, *unknown_latent;
};

json *
families(void)
{
	static json *rows;
	struct buf text = {0};

	if (rows)
		return rows;
	home_read("server/" WITNESS_PACK "/stand_ins/families.json", &text);
	rows = json_parse(text.data, text.length, NULL);
	if (!json_count(rows))
		die(EXIT_TOOL, "families.json is damaged; install ct again");
	return rows;
}

static json *
signs(const json *row, const char *kind)
{
	return json_get(json_get(row, "signs"), kind);
}

/* The longest sign wins: "flux_xlabs" also has "xl" in it. */
const char *
family_of_file(const json *rows, const char *name)
{
	char *lower = copy_string(name);
	const char *found = NULL;
	size_t longest = 0;

	for (char *at = lower; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	JSON_EACH_KEY (family, row, rows) {
		JSON_EACH (sign, signs(row, "names")) {
			if (!contains(lower, json_as_string(sign)) || strlen(json_as_string(sign)) <= longest)
				continue;
			found = family;
			longest = strlen(json_as_string(sign));
		}
	}
	return found;
}

static void
vote(struct ballot *ballot, const char *family, enum weight weight)
{
	if (family)
		json_set_number(ballot->scores, family, json_number(ballot->scores, family) + weight);
}

/* Returns whether any family has it. */
static bool
vote_for_all_with(struct ballot *ballot, const char *kind, const char *sign, enum weight weight)
{
	bool is_known = false;

	JSON_EACH_KEY (family, row, ballot->rows) {
		if (!json_includes(signs(row, kind), sign))
			continue;
		vote(ballot, family, weight);
		is_known = true;
	}
	return is_known;
}

static void
weigh_type(struct ballot *ballot, const char *type)
{
	JSON_EACH_KEY (family, row, ballot->rows)
		JSON_EACH (prefix, signs(row, "nodes"))
			if (starts_with(type, json_as_string(prefix)))
				vote(ballot, family, NODE);
	if (!vote_for_all_with(ballot, "latents", type, WEAK) && starts_with(type, "Empty") &&
	    contains(type, "Latent"))
		ballot->unknown_latent = type;
}

static void
weigh_value(struct ballot *ballot, const char *type, const char *input, const char *value)
{
	bool is_main = contains(type, "Checkpoint") || contains(type, "UNET") || contains(type, "Unet");

	if (file_kind_of(value) == FILE_MODEL)
		vote(ballot, family_of_file(ballot->rows, value), is_main ? MAIN_FILE : WEAK);
	if (!value || !contains(type, "CLIPLoader"))
		return;
	/* That is the widget's default, which ComfyUI overrules when the weights say otherwise. */
	enum weight weight = same(value, "stable_diffusion") ? WEAK : ENCODER_TYPE;
	if (!vote_for_all_with(ballot, "encoder_types", value, weight) && same(input, "type"))
		ballot->unknown_encoder = value;
}

static void
weigh_node(struct ballot *ballot, const json *node, const json *saved)
{
	const char *type = json_string(node, "class_type");

	weigh_type(ballot, type);
	JSON_EACH (value, json_get(saved, "widgets_values"))
		weigh_value(ballot, type, NULL, json_as_string(value));
	JSON_EACH_KEY (input, value, json_get(node, "inputs"))
		if (!json_is_array(json_get(saved, "widgets_values")) || same(input, "type"))
			weigh_value(ballot, type, input, json_as_string(value));
	JSON_EACH (model, json_get(json_get(saved, "properties"), "models"))
		vote(ballot, family_of_file(ballot->rows, json_string_or(model, "url", "")), WEAK);
}

struct family_guess
family_of_workflow(const json *rows, const json *prompt, const json *saved)
{
	struct ballot ballot = {rows, json_new_object(), NULL, NULL};
	struct family_guess guess = {0};

	JSON_EACH_KEY (id, node, prompt)
		weigh_node(&ballot, node, editor_node_at(saved, id));
	JSON_EACH_KEY (family, row, rows)
		if (!guess.name ||
		    json_number(ballot.scores, family) > json_number(ballot.scores, guess.name))
			guess.name = family;
	guess.unknown = ballot.unknown_encoder;
	if (!guess.unknown && json_number(ballot.scores, guess.name) < NODE)
		guess.unknown = ballot.unknown_latent;
	if (guess.unknown)
		guess.unknown = copy_string(guess.unknown);
	return guess;
}
