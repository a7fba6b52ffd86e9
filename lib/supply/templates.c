#include "supply/templates.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/filename.h"
#include "base/text.h"
#include "graph/editor_file.h"
#include "graph/registered.h"
#include "graph/widgets.h"
#include "run/installation.h"
#include "supply/families.h"

#define TEMPLATES "lib/python3*/site-packages/comfyui_workflow_templates*/templates/*.json"
#define PARTNER_PREFIX "api_"
#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789"
/* A template may load a second model of a type, which rewrites the prompt or decodes the sound. */
#define MAIN_USE_VOTES 4

struct template
{
	const json *nodes, *object_info;
	const char *family;
	json *row;
};

/* The entry of properties.models for a widget's value. */
static json *
model_named(const json *node, const char *value)
{
	JSON_EACH (model, json_get(json_get(node, "properties"), "models"))
		if (value && same(json_string(model, "name"), file_name_in(value)))
			return model;
	return NULL;
}

static const char *
family_of_main_file(const json *model)
{
	const char *name = json_string(model, "name"), *family = family_of_file(name).name;
	char *word = text_lower(name);

	word[strspn(word, WORD_LETTERS)] = '\0';
	if (family || !*word || family_of_file(name).unknown)
		return family;
	json *row = json_set(families(), word, json_new_with("title", word));
	json_add_string(json_set(row, "words", json_new_array()), word);
	json_set_flag(row, "is_learned", true);
	return word;
}

static bool
is_main_file(const json *model)
{
	return any_word(same, json_string(model, "directory"), WORDS("checkpoints", "diffusion_models"));
}

/* NULL if it has several. */
static const char *
only_family(const json *nodes)
{
	const char *found = NULL;
	bool has_several = false;

	JSON_EACH (node, nodes) {
		JSON_EACH (value, json_get(node, "widgets_values")) {
			const json *model = model_named(node, json_as_string(value));
			const char *family = is_main_file(model) ? family_of_main_file(model) : NULL;
			has_several |= family && found && !same(found, family);
			found = text_or(family, found);
		}
	}
	return has_several ? NULL : found;
}

static json *
member(json *object, const char *key, json *(*make)(void))
{
	return json_has(object, key) ? json_get(object, key) : json_set(object, key, make());
}

static void
note_sign(json *row, const char *field, const char *sign)
{
	json *signs = member(row, field, json_new_array);

	if (sign && !json_includes(signs, sign))
		json_add_string(signs, sign);
}

static bool
gives(const struct template *template, const json *node, const char *type)
{
	return json_includes(
	    json_get(json_get(template->object_info, json_string_or(node, "type", "")), "output"), type);
}

static bool
feeds_maker_of(const struct template *template, const json *links, const char *type)
{
	JSON_EACH (node, template->nodes)
		JSON_EACH (input, gives(template, node, type) ? json_get(node, "inputs") : NULL)
			JSON_EACH (link, links)
				if (json_object_equal(link, json_get(input, "link")))
					return true;
	return false;
}

/* Takes over the source. */
static void
vote(const struct template *template, const char *type, json *source, int votes)
{
	json *sources = member(member(template->row, "sources", json_new_object), type, json_new_object);
	char *key = strf("%s %s", json_string(source, "class_type"), json_text(json_get(source, "inputs")));

	if (json_has(sources, key))
		json_free(source);
	else
		json_set(sources, key, source);
	json_set_number(json_get(sources, key), "votes",
	                json_number(json_get(sources, key), "votes") + votes);
	free(key);
}

static json *
source_new(const char *class_type, size_t slot)
{
	json *source = json_new_with("class_type", class_type);

	json_set_number(source, "slot", (double)slot);
	json_set(source, "inputs", json_new_object());
	json_set(source, "files", json_new_object());
	return source;
}

static void
learn_loader(const struct template *template, const json *node, const struct widgets *widgets, size_t slot)
{
	const json *output = json_at(json_get(node, "outputs"), slot), *links = json_get(output, "links");
	const char *type = json_string(output, "type");

	if (!any_word(same, type, WORDS("MODEL", "CLIP", "VAE")) || !json_count(links))
		return;
	json *source = source_new(json_string(node, "type"), slot);
	for (const struct widget *widget = widgets->items; widget < widgets->items + widgets->count;
	     widget++) {
		const char *value = json_as_string(widget->value), *input = widget->input.name;
		json *model = model_named(node, value);
		if (file_kind_of(value) == FILE_MODEL &&
		    (!model || (is_main_file(model) && !family_of_main_file(model))))
			return;
		if (model)
			json_set(json_get(source, "files"), input, json_share(model));
		if (value)
			json_set_string(json_get(source, "inputs"), input, value);
	}
	note_sign(template->row, "encoder_types", json_string(json_get(source, "inputs"), "type"));
	if (same(type, "VAE") && feeds_maker_of(template, links, "AUDIO"))
		vote(template, SOUND_VAE, json_copy(source), 1);
	vote(template, type, source,
	     feeds_maker_of(template, links, same(type, "CLIP") ? "CONDITIONING" : "IMAGE") ? MAIN_USE_VOTES
	                                                                                    : 1);
}

static void
learn_node(const struct template *template, const json *node)
{
	const char *type = json_string_or(node, "type", "");
	struct inputs inputs = schema_inputs(json_get(template->object_info, type));
	struct widgets widgets = widgets_read(node, &inputs);
	const struct widget *sampler = widgets_find(&widgets, "sampler_name");
	size_t sockets = 0;

	for (size_t i = 0; i < inputs.count; i++)
		sockets += inputs.items[i].required && !inputs.items[i].widget;
	if (family_of_name(type).name && json_has(template->object_info, type))
		note_sign(template->row, "nodes", type);
	for (size_t slot = 0; !sockets && inputs.count && slot < json_count(json_get(node, "outputs"));
	     slot++)
		learn_loader(template, node, &widgets, slot);
	if (!sockets && gives(template, node, "LATENT") && starts_with(type, "Empty")) {
		note_sign(template->row, "latents", type);
		vote(template, "LATENT", source_new(type, 0), 1);
	}
	if (sockets == 1 && schema_find(&inputs, "audio_vae") && gives(template, node, "LATENT"))
		vote(template, SOUND_LATENT, source_new(type, 0), 1);
	if (sockets == 2 && schema_find(&inputs, "video_latent") && schema_find(&inputs, "audio_latent"))
		vote(template, JOINT_LATENT, source_new(type, 0), 1);
	if (sockets == 1 && schema_find(&inputs, "clip") &&
	    same(schema_output_type(json_get(template->object_info, type), 0), "CONDITIONING"))
		vote(template, "CONDITIONING", source_new(type, 0), 1);
	if (sampler && json_as_string(sampler->value)) {
		json *source = source_new("KSamplerSelect", 0);
		json_set(json_get(source, "inputs"), "sampler_name", json_share(sampler->value));
		vote(template, "SAMPLER", source, 1);
	}
	free(widgets.items);
	free(inputs.items);
}

static bool
has_node(const json *nodes, const char *type)
{
	JSON_EACH (node, nodes)
		if (same(json_string(node, "type"), type))
			return true;
	return false;
}

void
template_learn(const json *saved, const json *object_info)
{
	json *nodes = editor_active_nodes(saved);
	struct template template = {nodes, object_info, only_family(nodes), NULL};

	template.row = template.family ? json_get(families(), template.family) : NULL;
	JSON_EACH (node, template.row ? nodes : NULL)
		learn_node(&template, node);
	if (template.row) {
		json_set_number(template.row, "templates", json_number(template.row, "templates") + 1);
		json_set_number(template.row, "with_reference",
		                json_number(template.row, "with_reference") +
		                    has_node(nodes, REFERENCE_NODE));
	}
	json_free(nodes);
}

void
templates_learn(void)
{
	static bool is_done;
	const char *python = is_done ? NULL : installation_need()->python;
	glob_t found;

	is_done = true;
	JSON_EACH_KEY (type, schema, python ? registered_schemas() : NULL)
		if (starts_with(type, "Empty") && contains(type, "Latent") && family_of_name(type).name &&
		    !starts_with(json_string(schema, "python_module"), "custom_nodes"))
			note_sign(json_get(families(), family_of_name(type).name), "latents", type);
	if (!python || glob(strf("%s/" TEMPLATES, path_parent(path_parent(python))), 0, NULL, &found) != 0)
		return;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *name = path_base(found.gl_pathv[i]);
		json *saved = starts_with(name, PARTNER_PREFIX) || starts_with(name, "index")
		                  ? NULL
		                  : json_load(found.gl_pathv[i]);
		template_learn(saved, registered_schemas());
		json_free(saved);
	}
	globfree(&found);
}

json *
template_source(const char *family, const char *type)
{
	json *best = NULL;

	JSON_EACH_KEY (key, source, json_get(json_get(json_get(families(), family), "sources"), type))
		if (json_number(source, "votes") > json_number(best, "votes"))
			best = source;
	return best;
}

const char *
template_encoder(const char *family, size_t position)
{
	size_t count = 0;

	JSON_EACH_KEY (input, file, json_get(template_source(family, "CLIP"), "files"))
		if (same(json_string(file, "directory"), "text_encoders") && count++ == position)
			return json_string(file, "name");
	return json_as_string(json_at(json_get(json_get(families(), family), "encoders"), position));
}

const char *
template_latent(const char *family)
{
	const char *listed = json_as_string(json_at(json_get(json_get(families(), family), "latents"), 0));

	/* A sampler gives this one the channels and dimensions of its model. */
	return json_string_or(template_source(family, "LATENT"), "class_type",
	                      text_or(listed, "EmptyLatentImage"));
}

bool
template_has_text(const char *family)
{
	const json *row = json_get(families(), family);

	return template_source(family, "CLIP") ||
	       (json_has(row, "encoders") ? json_count(json_get(row, "encoders")) > 0
	                                  : !template_source(family, "MODEL"));
}

bool
template_has_reference(const char *family)
{
	const json *row = json_get(families(), family);

	return 2 * json_number(row, "with_reference") > json_number(row, "templates");
}
