#include "smoke/model_choices.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/filename.h"
#include "base/text.h"
#include "run/stand_in_files.h"
#include "smoke/settings.h"
#include "supply/families.h"

#define BLANK SMOKE_FILE "-blank"

/* What a choice is counts before how well its name fits. */
enum tier {
	TIER_NONE,
	TIER_LARGE_FILE, /* the user's own, in one of ComfyUI's folders */
	TIER_MADE_UP,
	TIER_NAMED, /* by the pack, or by Manager's list */
	TIER_OUTLINE,
	TIER_REAL,
};
#define TIER_WEIGHT 100
#define FAMILY_WEIGHT 10

const char *
stand_in_model_name(const char *family)
{
	return family ? strf(SMOKE_FILE "-%s.safetensors", family) : BLANK ".safetensors";
}

const char *
stand_in_for_template_file(const char *family, const json *file)
{
	return same(json_string(file, "directory"), "text_encoders") ||
	               contains(json_string(file, "name"), "audio_vae")
	           ? strf(SMOKE_FILE "-%s", path_safe_name(json_string(file, "name")))
	           : stand_in_model_name(family);
}

bool
is_stand_in_model_name(const char *name)
{
	return file_kind_of(name) == FILE_MODEL &&
	       (starts_with(name, SMOKE_FILE "-") || choice_is_outline(name));
}

/* A list that takes any ending has one of each. */
static bool
is_best_blank(const struct input *input, const char *choice)
{
	for (const char *const *ending =
	         WORDS(".safetensors", ".pth", ".pt", ".ckpt", ".bin", ".gguf", ".onnx");
	     *ending; ending++)
		if (json_includes(input->choices, strf(BLANK "%s", *ending)))
			return same(choice, strf(BLANK "%s", *ending));
	return false;
}

static enum tier
tier_of(const struct input *input, const char *choice, const char *stand_in)
{
	if (file_kind_of(choice) != FILE_MODEL)
		return TIER_NONE;
	if (starts_with(choice, SMOKE_FILE))
		return (json_includes(input->choices, stand_in) ? same(choice, stand_in)
		                                                : is_best_blank(input, choice))
		           ? TIER_MADE_UP
		           : TIER_NONE;
	if (choice_is_outline(choice))
		return TIER_OUTLINE;
	if (json_includes(input->choices, stand_in_model_name("sd15")))
		return TIER_LARGE_FILE;
	return choice_is_real_model(choice) ? TIER_REAL : TIER_NAMED;
}

/* How many words of a name such as "LoadT5Encoder model_name" it has. */
static int
shared_words(const char *names, const char *choice)
{
	char *lower = text_lower(choice);
	int count = 0;

	for (const char *word = names; *word;) {
		size_t length = 1;
		while (isalnum((unsigned char)word[length]) &&
		       (!isupper((unsigned char)word[length]) || (isupper((unsigned char)word[length - 1]) &&
		                                                  !islower((unsigned char)word[length + 1]))))
			length++;
		count += length > 1 && contains(lower, text_lower(copy_bytes(word, length)));
		word += length + strspn(word + length, " _");
	}
	free(lower);
	return count;
}

static int
score_of(const struct input *input, const char *choice, const char *node, const char *family)
{
	enum tier tier = tier_of(input, choice, stand_in_model_name(family));
	const char *its_family = tier > TIER_MADE_UP ? family_of_file(choice).name : NULL;
	int fit = its_family ? same(its_family, family) ? FAMILY_WEIGHT : -FAMILY_WEIGHT : 0;

	/* The order of names that the pack spells out is the author's. */
	if (tier == TIER_OUTLINE)
		fit += shared_words(strf("%s %s", node, input->name), choice);
	return tier ? (int)tier * TIER_WEIGHT + fit : 0;
}

json *
model_choice(const struct input *input, const char *node, const char *family, size_t rank)
{
	json *best[MOST_MODEL_CHOICES] = {0};
	const char *preferred = json_string(input->options, "default");
	int scores[MOST_MODEL_CHOICES] = {0};

	/* A first choice such as "None" is the author's default. */
	if (input_takes_several(input) ||
	    (json_includes(input->choices, preferred) && !starts_with(preferred, SMOKE_FILE)) ||
	    !names_a_file(json_as_string(json_at(input->choices, 0))))
		return NULL;
	JSON_EACH (choice, input->choices) {
		int score = score_of(input, json_as_string(choice), node, family);
		for (size_t i = MOST_MODEL_CHOICES; i-- > 0 && score > scores[i];) {
			if (i + 1 < MOST_MODEL_CHOICES) {
				best[i + 1] = best[i];
				scores[i + 1] = scores[i];
			}
			best[i] = choice;
			scores[i] = score;
		}
	}
	return json_share(rank < MOST_MODEL_CHOICES && best[rank] ? best[rank] : best[0]);
}

bool
model_choice_is_worth_varying(const struct input *input, const char *choice, const char *family)
{
	enum tier tier = tier_of(input, choice, stand_in_model_name(family));

	return tier == TIER_MADE_UP || tier == TIER_NAMED || tier == TIER_OUTLINE;
}
