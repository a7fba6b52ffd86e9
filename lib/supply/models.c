#include "supply/models.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "graph/links.h"
#include "graph/registered.h"
#include "run/placed_files.h"
#include "run/plan.h"
#include "run/stub.h"
#include "server/witness_query.h"
#include "supply/templates.h"

#define URL_BYTES 1000

/* ComfyUI lists only these in a folder of models. */
static const char *
listable(const char *name)
{
	return any_word(ends_with, name, WORDS(".ckpt", ".pt", ".pth", ".bin", ".sft"))
	           ? name
	           : with_extension(name, ".safetensors");
}

static bool
is_main(const struct model_kind *kind)
{
	return any_word(same, kind->name, WORDS("checkpoint", "diffusion_model"));
}

static bool
has_other_main_file(const struct slot *slot)
{
	JSON_EACH_KEY (id, node, slot->draft->prompt) {
		JSON_EACH_KEY (input, value, same(id, slot->id) ? NULL : json_get(node, "inputs")) {
			const struct model_kind *kind = model_kind_of(draft_schema(slot->draft, id), input);
			if (kind && is_main(kind))
				return true;
		}
	}
	return false;
}

static bool
has_family(const struct model_kind *kind)
{
	return !any_word(same, kind->name, WORDS("upscaler", "clip_vision", "style_model"));
}

/* One workflow may have models of two families. NULL if ct knows nothing of this one. */
static const char *
family_for(const struct slot *slot, const struct model_kind *kind)
{
	const struct family_guess *guess = &slot->draft->family;
	const char *named = family_of_file(json_string(slot->need, "name")).name;

	if (is_main(kind) && named && (guess->unknown || has_other_main_file(slot)))
		return named;
	if (guess->unknown && has_family(kind))
		return NULL;
	if (same(kind->name, "text_encoder"))
		return family_of_encoder(prompt_inputs(slot->draft->prompt, slot->id), guess->name);
	return guess->name;
}

/* Of a loader's text encoders: "clip_name2" is the second. */
static size_t
position_of(const char *input)
{
	char last = input[strlen(input) - 1];

	return last > '1' && last <= '9' ? (size_t)(last - '1') : 0;
}

/* kind is NULL for a file that only the pack's own loader reads. */
static json *
add_stub(const struct slot *slot, const struct model_kind *kind, const char *target)
{
	const char *family = kind ? family_for(slot, kind) : NULL;
	json *file = placed_files_add(slot->draft->files, target);
	json *stub =
	    json_set(file, "stub", stub_new(kind ? kind->name : STUB_OWN, family, path_base(target)));

	json_set_string(stub, "url", text_shorten(json_string_or(slot->need, "url", ""), URL_BYTES));
	if (family && same(kind->name, "text_encoder"))
		json_set_string(stub, "like",
		                text_or(template_encoder(family, position_of(slot->input)), ""));
	slot_set_value(slot, path_base(target));
	return file;
}

static void
note_stand_in(const struct slot *slot, const struct model_kind *kind)
{
	const char *title = kind && has_family(kind) ? family_title(family_for(slot, kind)) : NULL;
	json *stand_in =
	    slot_stand_in(slot, !kind   ? "its outline if there is one, or blank weights"
	                        : title ? strf("the %s of %s, without weights", kind->noun, title)
	                                : strf("a real %s's network, without weights", kind->noun));

	if (stand_in)
		json_set_string(stand_in, "source", kind ? "family" : "blank");
}

/* Without a family, only the file's own outline can stand in. */
static bool
meet_with_family(const struct slot *slot, const struct model_kind *kind)
{
	const struct family_guess *guess = &slot->draft->family;
	const char *family = family_for(slot, kind), *name = listable(slot->name);

	if (!family && is_main(kind) && !json_string(slot->need, "url")) {
		json_set_string(slot->need, "remedy",
		                strf("ct has no stand-in for its family (%s). %s", guess->unknown,
		                     json_string(slot->need, "remedy")));
		return false;
	}
	/* Loaders of two types may name the same file, such as encoder.safetensors. */
	if (family && same(kind->name, "text_encoder") && !same(family, guess->name))
		name = strf("%s-%s", family, name);
	add_stub(slot, kind, strf("models/%s/%s", kind->folder, name));
	note_stand_in(slot, kind);
	return true;
}

static const struct model_kind *
kind_in(const struct slot *slot, const char *folder)
{
	const struct model_kind *kind = model_kind_in(path_within(folder, "models"));

	return kind && family_for(slot, kind) && same(listable(slot->name), slot->name) ? kind : NULL;
}

/* Nothing tells which of a node's lists is this input's, so each gets the file. */
static bool
meet_in_folders(const struct slot *slot, const char *type, const json *folders)
{
	const struct model_kind *first = NULL;

	for (const char *const *when = WORDS("listed", "at_import"); *when; when++) {
		JSON_EACH (folder, json_get(folders, *when)) {
			const struct model_kind *kind = kind_in(slot, json_as_string(folder));
			json *file = add_stub(slot, kind, strf("%s/%s", json_as_string(folder), slot->name));
			if (same(*when, "at_import"))
				json_set_string(file, "listed_at_import_by", type);
			first = first ? first : kind;
		}
	}
	if (!json_count(json_get(folders, "listed")) && !json_count(json_get(folders, "at_import")))
		return false;
	note_stand_in(slot, first);
	return true;
}

/* The stand-ins in the server know the other kinds by their folders. */
static bool
meet_for_comfyui(const struct slot *slot, const json *folders)
{
	bool is_met = false;

	JSON_EACH (listed, folders) {
		const char *folder = path_base(json_as_string(listed));
		const struct model_kind other = {folder, "model", folder, NULL, NULL},
		                        *kind = model_kind_in(folder);
		if (json_count(folders) == 1 || (kind && starts_with(slot->input, kind->input)) ||
		    starts_with(folder, slot->input))
			is_met |= meet_with_family(slot, kind ? kind : &other);
	}
	return is_met;
}

bool
models_meet(const struct slot *slot, const struct model_kind *kind)
{
	const char *type = prompt_type(slot->draft->prompt, slot->id);

	if (kind && !is_pack_node(type))
		return meet_with_family(slot, kind);
	const json *folders = witness_query("/ct/folders", json_text(json_new_string(type)),
	                                    (struct patience){plan()->timeout, "[test.workflows] timeout"});
	if (!is_pack_node(type))
		return meet_for_comfyui(slot, json_get(folders, "by_comfyui"));
	const json *listed = json_get(folders, "listed");
	const char *usual = kind ? strf("models/%s", kind->folder) : NULL;
	/* With no list of its own, it has that of one of ComfyUI's loaders. */
	bool is_usual = kind && (json_count(listed) ? json_includes(listed, usual) && kind_in(slot, usual)
	                                            : !json_count(json_get(folders, "at_import")));

	return is_usual ? meet_with_family(slot, kind) : meet_in_folders(slot, type, folders);
}
