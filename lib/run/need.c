#include "run/need.h"

#include "base/text.h"

#define NAME_BYTES 200
#define INPUT_REMEDY "Put it in the pack, and name its folder in [test] inputs"

static const struct {
	const char *name, *noun, *remedy;
} kinds[] = {
    [NEED_MODEL] = {"model", "model",
                    "Give --models DIR, a folder laid out like ComfyUI's models/ that has it"},
    [NEED_PICTURE] = {"picture", "picture", INPUT_REMEDY},
    [NEED_SOUND] = {"sound", "sound", INPUT_REMEDY},
    [NEED_VIDEO] = {"video", "video", INPUT_REMEDY},
    [NEED_FOLDER] = {"folder", "folder", "Put it in a folder that [test] inputs names"},
    [NEED_FILE] = {"file", "file", INPUT_REMEDY},
    [NEED_NODE] = {"node", "node",
                   "Name the pack that provides it under [node_packs] in comfy-env-root.toml"},
    [NEED_PARTNER_NODE] = {"partner_node", "partner node",
                           "It calls a paid service, which ct never does; run it with --server-url on a "
                           "ComfyUI of your own"},
    [NEED_NETWORK] = {"network", "network:", "Run it where that can be reached"},
    [NEED_GPU] = {"gpu", "GPU of the lane", "Run it with --cuda"},
    [NEED_SOFTWARE] = {"software", "software", "Run it where that is there"},
};

json *
need_add(json *needs, enum need_kind kind, const char *name, const char *noun)
{
	json *need = json_add(needs, json_new_object());

	json_set_string(need, "kind", kinds[kind].name);
	json_set_string(need, "name", name);
	json_set(need, "pack", NULL);
	json_set(need, "url", NULL);
	need_locate(need, NULL, NULL, NULL);
	json_set_string(need, "description",
	                strf("the %s %s", noun ? noun : kinds[kind].noun, text_shorten(name, NAME_BYTES)));
	json_set_string(need, "remedy", kinds[kind].remedy);
	json_set(need, "met_by", NULL);
	return need;
}

json *
need_add_node(json *needs, const char *type, const json *provider)
{
	bool is_partner = json_flag(provider, "partner");
	json *need = need_add(needs, is_partner ? NEED_PARTNER_NODE : NEED_NODE, type, NULL);

	json_carry(need, provider, "pack");
	json_carry(need, provider, "url");
	if (!is_partner)
		json_set_string(need, "description",
		                strf("%s of %s", json_string(need, "description"),
		                     json_string_or(provider, "pack", "another pack")));
	return need;
}

void
need_locate(json *need, const char *node_id, const char *node_type, const char *input)
{
	json_set_string(need, "node_id", node_id);
	json_set_string(need, "node_type", node_type);
	json_set_string(need, "input", input);
}

bool
need_is(const json *need, enum need_kind kind)
{
	return same(json_string(need, "kind"), kinds[kind].name);
}

bool
need_is_unmet(const json *need)
{
	return !json_string(need, "met_by");
}

char *
need_explain(const json *need)
{
	const char *url = json_string(need, "url");

	return strf("%s%s. %s.", json_string_or(need, "description", ""), url ? strf(" (%s)", url) : "",
	            json_string_or(need, "remedy", ""));
}

const char *
needs_sum_up(const json *needs)
{
	struct list lines = {0};

	JSON_EACH (need, needs) {
		const char *line = strf("it needs %s", need_explain(need));
		if (need_is_unmet(need) && !list_has(&lines, line))
			list_add(&lines, line);
	}
	return lines.count ? list_join(&lines, "\n") : NULL;
}

json *
stand_in_add(json *stand_ins, json *need, const char *how)
{
	json *stand_in = json_new_object();

	json_set_string(need, "met_by", MET_BY_STAND_IN);
	for (const char *const *field = WORDS("kind", "name", "node_id"); *field; field++)
		json_carry(stand_in, need, *field);
	json_set_string(stand_in, "how", how);
	JSON_EACH (earlier, stand_ins)
		if (json_object_equal(earlier, stand_in))
			return earlier;
	return json_add(stand_ins, stand_in);
}

const char *
stand_ins_name(const json *stand_ins)
{
	struct list names = {0};

	JSON_EACH (stand_in, stand_ins) {
		const char *name = text_shorten(json_string_or(stand_in, "name", ""), NAME_BYTES);
		if (!list_has(&names, name))
			list_add(&names, name);
	}
	return list_abridge(&names);
}
