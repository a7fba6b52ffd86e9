#include "supply/models.h"

#include "base/file.h"
#include "base/text.h"
#include "graph/links.h"
#include "graph/registered.h"
#include "run/placed_files.h"
#include "run/plan.h"
#include "run/stub.h"
#include "server/witness_query.h"

#define URL_BYTES 1000

/* ComfyUI lists only these in a folder of models. */
static const char *
listable(const char *name)
{
	return any_word(ends_with, name, WORDS(".ckpt", ".pt", ".pth", ".bin", ".sft"))
	           ? name
	           : with_extension(name, ".safetensors");
}

/* One workflow may have checkpoints and text encoders of two families. */
static const char *
family_for(const struct slot *slot, const struct model_kind *kind)
{
	const struct supply_draft *draft = slot->draft;
	const char *file = json_string(slot->need, "name");

	if (same(kind->name, "text_encoder"))
		return family_of_encoder(prompt_inputs(draft->prompt, slot->id), file, draft->family.name);
	if (same(kind->name, "checkpoint") && draft->checkpoints > 1 && family_of_file(file))
		return family_of_file(file);
	return draft->family.name;
}

static bool
has_family(const struct model_kind *kind)
{
	return !any_word(same, kind->name, WORDS("upscaler", "clip_vision", "style_model"));
}

static bool
fits_family(const struct slot *slot, const struct model_kind *kind)
{
	return kind && !(has_family(kind) && slot->draft->family.unknown);
}

/* kind is NULL if no family stands in for it. */
static json *
add_stub(const struct slot *slot, const struct model_kind *kind, const char *target)
{
	json *file = placed_files_add(slot->draft->files, target);
	json *stub = json_set(
	    file, "stub",
	    stub_new(kind ? kind->name : STUB_OWN, kind ? family_for(slot, kind) : NULL, path_base(target)));

	json_set_string(stub, "url", text_shorten(json_string_or(slot->need, "url", ""), URL_BYTES));
	slot_set_value(slot, path_base(target));
	return file;
}

static void
note_stand_in(const struct slot *slot, const struct model_kind *kind)
{
	const char *title = kind ? json_string(json_get(families(), family_for(slot, kind)), "title") : NULL;
	json *stand_in = slot_stand_in(slot, !kind ? "its outline if there is one, or blank weights"
	                                     : has_family(kind)
	                                         ? strf("the %s of %s, without weights", kind->noun, title)
	                                         : strf("a real %s's network, without weights", kind->noun));

	if (stand_in)
		json_set_string(stand_in, "source", kind ? "family" : "blank");
}

static bool
meet_with_family(const struct slot *slot, const struct model_kind *kind)
{
	const struct family_guess *guess = &slot->draft->family;
	const char *family = family_for(slot, kind), *name = listable(slot->name);

	if (!fits_family(slot, kind)) {
		json_set_string(slot->need, "remedy",
		                strf("ct has no stand-in for its family (%s). %s", guess->unknown,
		                     json_string(slot->need, "remedy")));
		return false;
	}
	/* Loaders of two types may name the same file, such as clip_l.safetensors. */
	if (same(kind->name, "text_encoder") && !same(family, guess->name))
		name = strf("%s-%s", family, name);
	add_stub(slot, kind, strf("models/%s/%s", kind->folder, name));
	note_stand_in(slot, kind);
	return true;
}

static const struct model_kind *
kind_in(const struct slot *slot, const char *folder)
{
	const struct model_kind *kind = model_kind_in(path_within(folder, "models"));

	return fits_family(slot, kind) && same(listable(slot->name), slot->name) ? kind : NULL;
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

bool
models_meet(const struct slot *slot, const struct model_kind *kind)
{
	const char *type = prompt_type(slot->draft->prompt, slot->id);

	if (!is_pack_node(type))
		return kind && meet_with_family(slot, kind);
	const json *folders = witness_query("/ct/folders", json_text(json_new_string(type)),
	                                    (struct patience){plan()->timeout, "[test.workflows] timeout"});
	const json *listed = json_get(folders, "listed");
	const char *usual = kind ? strf("models/%s", kind->folder) : NULL;
	/* With no list of its own, it has that of one of ComfyUI's loaders. */
	bool is_usual = kind && (json_count(listed) ? json_includes(listed, usual) && kind_in(slot, usual)
	                                            : !json_count(json_get(folders, "at_import")));

	return is_usual ? meet_with_family(slot, kind) : meet_in_folders(slot, type, folders);
}
