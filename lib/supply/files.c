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
#include "run/placed_files.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "supply/media.h"
#include "supply/models.h"

#define PICTURES_IN_A_FOLDER 3
#define NAME_BYTES 200
/* Long enough for examples that skip its start. */
#define VIDEO_SECONDS 12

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

static const char *
job_file(const struct slot *slot, const char *name)
{
	return strf("jobs/%s/stand_ins/%s", slot->draft->name, name);
}

static json *
add_file(const struct slot *slot, const char *source, const char *target)
{
	json *file = placed_files_add(slot->draft->files, target);

	json_set_string(file, "source", source);
	return file;
}

static bool
use_listed(const struct slot *slot)
{
	JSON_EACH (choice, slot->schema ? slot->schema->choices : NULL) {
		if (!json_as_string(choice) ||
		    strcasecmp(file_name_in(json_as_string(choice)), slot->name) != 0)
			continue;
		slot_set_value(slot, json_as_string(choice));
		return true;
	}
	return false;
}

/* A list offers what is in input/. A text is a path, which a node may resolve from anywhere. */
static void
point_at_input(const struct slot *slot, const char *name)
{
	slot_set_value(slot, slot->schema && same(slot->schema->type, "STRING")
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
	slot_stand_in(slot, strf("%d made-up pictures", PICTURES_IN_A_FOLDER));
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
	slot_stand_in(
	    slot, strf("a made-up %s%s", json_string(slot->need, "kind"), with_mask ? " with a mask" : ""));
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
		slot_set_value(slot, slot->name);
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
	if (model || need_is(need, NEED_MODEL))
		return models_meet(&slot, model);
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
