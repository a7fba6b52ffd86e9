#include "supply/files.h"

#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/filename.h"
#include "base/text.h"
#include "graph/editor_file.h"
#include "graph/links.h"
#include "graph/loaders.h"
#include "graph/schema.h"
#include "run/installation.h"
#include "run/need.h"
#include "run/pack_files.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "supply/media.h"
#include "supply/stub.h"

#define PICTURES_IN_A_FOLDER 3
#define NAME_BYTES 200
/* Long enough for examples that skip its start. */
#define VIDEO_SECONDS 12

/* The input that lacks its file. */
struct slot {
	struct supply_draft *draft;
	json *need;
	const char *id, *input;
	const char *name; /* the file's own, made safe */
	const struct input *schema;
};

static const char *
comfyui_path(const char *relative)
{
	static const char *tree;

	if (!tree)
		tree = installation_need()->comfyui_dir;
	return strf("%s/%s", tree, relative);
}

/* Git LFS leaves a small text in place of a file that it has not fetched. */
static bool
is_whole(const char *path)
{
	struct buf text = {0};

	return !is_folder(path) && file_size(path) &&
	       !(file_read(path, KIB, &text) && starts_with(text.data, "version https://git-lfs"));
}

/* An exact match beats one in another letter case, which is the same file where the author saved it. */
static const char *
find_in_pack(const char *name)
{
	static struct list files;
	const char *found = NULL;

	if (!files.count)
		files = pack_files(plan()->pack.dir);
	LIST_EACH (file, files) {
		if (strcasecmp(path_base(file), name) != 0 || (found && !same(path_base(file), name)))
			continue;
		const char *path = strf("%s/%s", plan()->pack.dir, file);
		if (is_whole(path) && !(found && same(path_base(found), name)))
			found = path;
	}
	return found;
}

/* ComfyUI calls a second upload of "a.png" "a (1).png". */
static const char *
without_copy_number(const char *name)
{
	const char *open = strrchr(name, '(');
	size_t digits = open ? strspn(open + 1, "0123456789") : 0;

	if (!digits || open == name || open[-1] != ' ' || !starts_with(open + 1 + digits, ")."))
		return name;
	return strf("%.*s%s", (int)(open - 1 - name), name, open + 2 + digits);
}

static void
set_value(const struct slot *slot, const char *value)
{
	json_set_string(prompt_inputs(slot->draft->prompt, slot->id), slot->input, value);
}

static const char *
job_file(const struct slot *slot, const char *name)
{
	return strf("jobs/%s/stand_ins/%s", slot->draft->name, name);
}

static json *
add_file(const struct slot *slot, const char *source, const char *target)
{
	json *file = json_add(slot->draft->files, json_new_object());

	json_set_string(file, "source", source);
	json_set_string(file, "target", target);
	return file;
}

static void
stand_in(const struct slot *slot, const char *how)
{
	json_set_flag(slot->draft->made_up, slot->id, true);
	/* A loader of ours is already on record, as standing in for a node. */
	if (!json_has(slot->draft->added, slot->id))
		stand_in_add(slot->draft->stand_ins, slot->need, how);
}

static bool
use_listed(const struct slot *slot)
{
	JSON_EACH (choice, slot->schema ? slot->schema->choices : NULL) {
		if (!json_as_string(choice) ||
		    strcasecmp(file_name_in(json_as_string(choice)), slot->name) != 0)
			continue;
		set_value(slot, json_as_string(choice));
		return true;
	}
	return false;
}

/* A list offers what is in input/. A text is a path, which a node may resolve from anywhere. */
static void
point_at_input(const struct slot *slot, const char *name)
{
	set_value(slot, slot->schema && same(slot->schema->type, "STRING")
	                    ? comfyui_path(strf("input/%s", name))
	                    : name);
}

/* The page asks for the file by the name that the workflow has. */
static void
supply_input(const struct slot *slot, const char *name)
{
	const char *wanted = json_string(slot->need, "name"), *slash = strrchr(wanted, '/');
	json *view =
	    json_set(add_file(slot, job_file(slot, name), strf("input/%s", name)), "view", json_new_object());

	json_set_string(view, "filename", file_name_in(wanted));
	json_set_string(view, "subfolder", slash ? copy_bytes(wanted, (size_t)(slash - wanted)) : "");
	json_set_string(view, "type", "input");
	json_set_string(view, "path", job_file(slot, name));
	point_at_input(slot, name);
}

static const char *
with_extension(const char *name, const char *extension)
{
	return ends_with(name, extension) ? name : strf("%s%s", name, extension);
}

static bool
is_used_as_mask(const struct slot *slot)
{
	const json *schema = draft_schema(slot->draft, slot->id);

	for (size_t output = 0; schema_output_type(schema, output); output++)
		if (same(schema_output_type(schema, output), "MASK") &&
		    prompt_uses(slot->draft->prompt, slot->id, (long)output))
			return true;
	return false;
}

static bool
make_folder(const struct slot *slot)
{
	const char *folder = strf("stand-in-%s", slot->name);

	for (int number = 1; number <= PICTURES_IN_A_FOLDER; number++) {
		const char *name = strf("%s/%d.png", folder, number);
		media_make_picture(run_path("%s", job_file(slot, name)), name,
		                   draft_picture_size(slot->draft), false);
		add_file(slot, job_file(slot, name), strf("input/%s", name));
	}
	point_at_input(slot, folder);
	stand_in(slot, strf("%d made-up pictures", PICTURES_IN_A_FOLDER));
	return true;
}

static bool
make_medium(const struct slot *slot)
{
	bool is_picture = need_is(slot->need, NEED_PICTURE), is_sound = need_is(slot->need, NEED_SOUND);
	bool with_mask = is_picture && is_used_as_mask(slot);
	const char *name = with_extension(slot->name, with_mask    ? ".masked.png"
	                                              : is_picture ? ".png"
	                                              : is_sound   ? ".wav"
	                                                           : ".mp4");
	const char *path = run_path("%s", job_file(slot, name));

	if (is_picture)
		media_make_picture(path, slot->name, draft_picture_size(slot->draft), with_mask);
	else if (is_sound)
		media_make_sound(path, slot->name);
	else if (!need_is(slot->need, NEED_VIDEO))
		return false;
	else if (!file_exists(path) && !media_make_video(path, slot->name, VIDEO_SECONDS)) {
		json_set_string(slot->need, "remedy",
		                strf("%s; or install ffmpeg, with which ct makes one up",
		                     json_string(slot->need, "remedy")));
		return false;
	}
	supply_input(slot, name);
	stand_in(slot,
	         strf("a made-up %s%s", json_string(slot->need, "kind"), with_mask ? " with a mask" : ""));
	return true;
}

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
make_model(const struct slot *slot, const struct model_kind *kind)
{
	const struct family_guess *guess = &slot->draft->family;
	bool has_family = !same(kind->name, "upscaler") && !same(kind->name, "clip_vision") &&
	                  !same(kind->name, "style_model");
	const char *family = family_for(slot, kind), *name = listable(slot->name);

	/* Loaders of two types may name the same file, such as clip_l.safetensors. */
	if (same(kind->name, "text_encoder") && !same(family, guess->name))
		name = strf("%s-%s", family, name);
	const char *source = job_file(slot, strf("%s/%s", kind->folder, name));

	if (has_family && guess->unknown) {
		json_set_string(slot->need, "remedy",
		                strf("ct has no stand-in for its family (%s). %s", guess->unknown,
		                     json_string(slot->need, "remedy")));
		return false;
	}
	stub_write(run_path("%s", source), kind->name, family, name);
	add_file(slot, source, strf("models/%s/%s", kind->folder, name));
	set_value(slot, name);
	stand_in(slot, has_family ? strf("the %s of %s, without weights", kind->noun,
	                                 json_string(json_get(families(), family), "title"))
	                          : strf("a real %s's network, without weights", kind->noun));
	return true;
}

static bool
use_real_file(const struct slot *slot, const struct model_kind *model)
{
	if (use_listed(slot))
		return true;
	const char *shipped = find_in_pack(slot->name);
	if (!shipped)
		shipped = find_in_pack(without_copy_number(slot->name));
	if (!shipped || (!model && need_is(slot->need, NEED_MODEL)))
		return false;
	if (model) {
		add_file(slot, shipped, strf("models/%s/%s", model->folder, slot->name));
		set_value(slot, slot->name);
	} else {
		file_copy(shipped, run_path("%s", job_file(slot, slot->name)));
		supply_input(slot, slot->name);
	}
	return true;
}

bool
files_meet(struct supply_draft *draft, json *need)
{
	const char *id = json_string(need, "node_id"), *input = json_string(need, "input");
	const char *name = file_name_in(json_string(need, "name"));
	struct inputs inputs = schema_inputs(draft_schema(draft, id));
	const struct model_kind *model = model_kind_of(draft_schema(draft, id), input);
	struct slot slot = {draft, need, id, input, NULL, schema_find(&inputs, input)};

	/* The end of a name has its extension. */
	slot.name = path_safe_name(strlen(name) > NAME_BYTES ? name + strlen(name) - NAME_BYTES : name);
	if (use_real_file(&slot, model)) {
		json_set_string(need, "met_by", MET_BY_FILE);
		return true;
	}
	if (model)
		return make_model(&slot, model);
	return need_is(need, NEED_FOLDER) ? make_folder(&slot) : make_medium(&slot);
}

void
files_note_url(const struct supply_draft *draft, json *need)
{
	const json *node = editor_node_at(draft->saved, json_string_or(need, "node_id", ""));
	const json *lists[] = {json_get(draft->saved, "models"),
	                       json_get(json_get(node, "properties"), "models")};

	for (size_t i = 0; i < COUNT(lists); i++)
		JSON_EACH (model, lists[i])
			if (same(json_string(model, "name"), file_name_in(json_string(need, "name"))))
				json_set_string(need, "url", json_string(model, "url"));
}
