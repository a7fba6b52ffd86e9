#include "plan/own_nodes.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/text.h"
#include "graph/editor_file.h"
#include "graph/provider.h"

#define MAX_SOURCE_BYTES (4 * MIB)
#define MAX_TYPE_BYTES 100

/* ComfyUI's own, which packs often mention, and whose words mark no pack. */
static const char *common_types[] = {"BasicScheduler",
                                     "CFGGuider",
                                     "CheckpointLoaderSimple",
                                     "CLIPLoader",
                                     "CLIPSetLastLayer",
                                     "CLIPTextEncode",
                                     "ConditioningCombine",
                                     "ControlNetApplyAdvanced",
                                     "ControlNetLoader",
                                     "DualCLIPLoader",
                                     "EmptyImage",
                                     "EmptyLatentImage",
                                     "EmptySD3LatentImage",
                                     "FluxGuidance",
                                     "ImageInvert",
                                     "ImageScale",
                                     "ImageToMask",
                                     "KSampler",
                                     "KSamplerAdvanced",
                                     "KSamplerSelect",
                                     "LatentUpscale",
                                     "LoadImage",
                                     "LoraLoader",
                                     "MarkdownNote",
                                     "MaskToImage",
                                     "ModelSamplingFlux",
                                     "Note",
                                     "PreviewImage",
                                     "PrimitiveNode",
                                     "RandomNoise",
                                     "Reroute",
                                     "SamplerCustom",
                                     "SamplerCustomAdvanced",
                                     "SaveImage",
                                     "UNETLoader",
                                     "VAEDecode",
                                     "VAEEncode",
                                     "VAELoader",
                                     NULL};

static void
note_word(struct own_nodes *own, const char *start, size_t length)
{
	char *word = copy_bytes(start, length);

	json_set_flag(own->words, word, true);
	free(word);
}

static void
read_source(struct own_nodes *own, const char *text)
{
	bool defines_nodes = contains(text, "INPUT_TYPES") || contains(text, "define_schema");

	for (const char *at = text; (at = strpbrk(at, "\"'")); at++) {
		size_t length = strcspn(at + 1, "\"'\n");
		if (at[length + 1] == *at && length <= MAX_TYPE_BYTES)
			note_word(own, at + 1, length);
	}
	for (const char *at = text; defines_nodes && at; at = strchr(at + 1, '\n')) {
		const char *line = at + (*at == '\n');
		if (!*line)
			break;
		if (strncmp(line, "class ", strlen("class ")) != 0)
			continue;
		const char *name = line + strlen("class ");
		size_t length = strcspn(name, "(: \n");
		note_word(own, name, length);
		list_add(&own->classes, copy_bytes(name, length));
	}
}

struct own_nodes
own_nodes_read(const char *pack, const char *project, const struct list *files)
{
	struct own_nodes own = {.words = json_new_object()};

	list_extend(&own.pack_names, WORDS(path_base(pack), project));
	LIST_EACH (file, *files) {
		struct buf text = {0};
		if (ends_with(file, ".py") && file_read(strf("%s/%s", pack, file), MAX_SOURCE_BYTES, &text))
			read_source(&own, buf_text(&text));
		buf_free(&text);
	}
	return own;
}

static bool
names_pack(const struct own_nodes *own, const char *id)
{
	LIST_EACH (name, own->pack_names)
		if (id && !strcasecmp(path_base(id), name))
			return true;
	return false;
}

/* The editor saves in a node's properties which pack it came from. */
static bool
is_own(const struct own_nodes *own, const char *type, const json *properties)
{
	const struct list common = {common_types, COUNT(common_types) - 1};
	const char *registry_id = json_string(properties, "cnr_id"),
	           *github = json_string(properties, "aux_id");

	if (names_pack(own, registry_id) || names_pack(own, github))
		return true;
	if (!type || same(registry_id, "comfy-core") || list_has(&common, type))
		return false;
	return json_has(own->words, type) || (!registry_id && !github && strlen(type) <= MAX_TYPE_BYTES &&
	                                      name_resembles(type, &own->classes, &common));
}

bool
own_nodes_are_used(const struct own_nodes *own, const json *workflow, bool is_api)
{
	json *drawn = editor_active_nodes(workflow);
	bool found = false;

	JSON_EACH (node, drawn)
		found = found || is_own(own, json_string(node, "type"), json_get(node, "properties"));
	JSON_EACH_KEY (id, node, is_api ? workflow : NULL)
		found = found || is_own(own, json_string(node, "class_type"), NULL);
	json_free(drawn);
	return found;
}
