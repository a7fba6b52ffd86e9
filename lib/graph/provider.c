#include "graph/provider.h"

#include <ctype.h>
#include <regex.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/text.h"
#include "graph/registered.h"
#include "run/installation.h"
#include "run/plan.h"
#include "run/rundir.h"

#define CORE_ID "comfy-core"
#define MAX_SOURCE_DEPTH 4
/* Of the pack's nodes, as many as this make a common beginning or ending its mark; so does half of them. */
#define MARKED_NODES 3
#define SHORTEST_WORD 2

static const struct installation *
installed(void)
{
	static const struct installation *install;

	return install ? install : (install = installation_of(rundir()));
}

static json *
other_pack(const char *pack, const char *url)
{
	json *provider = json_new_object();

	json_set_flag(provider, "partner", false);
	json_set_string(provider, "pack", pack);
	json_set_string(provider, "url", url);
	return provider;
}

/* Whether Python in this folder registers the name, in V1's way or in V3's. */
static bool
source_declares(const char *folder, const char *type, int depth)
{
	struct list names = folder && depth ? folder_names(folder) : (struct list){0};
	bool found = false;

	LIST_EACH (name, names) {
		const char *path = strf("%s/%s", folder, name);
		struct buf text = {0};
		if (found || *name == '.')
			continue;
		if (is_folder(path))
			found = source_declares(path, type, depth - 1);
		else if (ends_with(name, ".py") && file_read(path, 16 * MIB, &text))
			found = contains(text.data, strf("node_id=\"%s\"", type)) ||
			        (contains(text.data, "NODE_CLASS_MAPPINGS") &&
			         contains(text.data, strf("\"%s\":", type)));
		buf_free(&text);
	}
	return found;
}

static bool
matches(const char *type, const char *pattern)
{
	regex_t compiled;

	if (!pattern || regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
		return false;
	bool found = regexec(&compiled, type, 0, NULL, 0) == 0;
	regfree(&compiled);
	return found;
}

/* A fork, or this pack under another name. What it lists says nothing about who else has the node. */
static bool
lists_our_nodes(const json *listed)
{
	size_t shared = 0;

	JSON_EACH (name, listed)
		shared += is_pack_node(json_as_string(name));
	return 2 * shared > json_count(listed);
}

/* ComfyUI-Manager's map has [node names, details] for each repository. Returns the likeliest one, or NULL. */
static const char *
repository_of(const char *type)
{
	static const json *map;
	const char *best = NULL;
	int best_claim = 0;

	if (!map && installed()->node_map)
		map = json_load(installed()->node_map);
	JSON_EACH_KEY (url, entry, map) {
		const json *listed = json_at(entry, 0), *details = json_at(entry, 1);
		int claim = json_includes(json_get(details, "preemptions"), type)     ? 3
		            : json_includes(listed, type)                             ? 2
		            : matches(type, json_string(details, "nodename_pattern")) ? 1
		                                                                      : 0;
		if (claim > 1 && plan_names_pack(path_base(url)))
			return url;
		if (claim > best_claim && !lists_our_nodes(listed)) {
			best = url;
			best_claim = claim;
		}
	}
	return best;
}

static bool
starts_word(const char *name, size_t at)
{
	unsigned char before = (unsigned char)name[at - 1], here = (unsigned char)name[at];

	return !isalnum(before) || !isalnum(here) || isdigit(here) ||
	       (isupper(here) && (!isupper(before) || islower((unsigned char)name[at + 1])));
}

static size_t
count_marked(const struct list *names, const char *mark, bool (*has)(const char *, const char *))
{
	size_t count = 0;

	LIST_EACH (name, *names)
		count += has(name, mark);
	return count;
}

static bool
is_mark(const char *mark, bool (*has)(const char *, const char *), const struct list *own,
        const struct list *others)
{
	size_t marked = count_marked(own, mark, has);

	if (strlen(mark) < SHORTEST_WORD && isalnum((unsigned char)*mark))
		return false;
	return marked && (marked >= MARKED_NODES || 2 * marked >= own->count) &&
	       !count_marked(others, mark, has);
}

bool
name_resembles(const char *type, const struct list *own, const struct list *others)
{
	for (size_t at = 1; at < strlen(type); at++)
		if (starts_word(type, at) && (is_mark(copy_bytes(type, at), starts_with, own, others) ||
		                              is_mark(type + at, ends_with, own, others)))
			return true;
	return text_nearest(type, own) != NULL;
}

static bool
seems_ours(const char *type)
{
	struct list own = {0}, others = {0};

	JSON_EACH_KEY (name, schema, registered_schemas())
		list_add(is_pack_node(name) ? &own : &others, name);
	return name_resembles(type, &own, &others) ||
	       source_declares(installed()->pack_dir, type, MAX_SOURCE_DEPTH);
}

json *
provider_of(const char *type, const json *saved)
{
	const json *properties = json_get(saved, "properties");
	const char *registry_id = json_string(properties, "cnr_id"),
	           *github = json_string(properties, "aux_id");
	const char *comfyui = installed()->comfyui_dir;

	if ((registry_id && plan_names_pack(path_base(registry_id))) ||
	    (github && plan_names_pack(path_base(github))))
		return NULL;
	if (comfyui && source_declares(strf("%s/comfy_api_nodes", comfyui), type, 1)) {
		json *provider = other_pack(NULL, NULL);
		json_set_flag(provider, "partner", true);
		return provider;
	}
	if (same(registry_id, CORE_ID))
		return other_pack("another version of ComfyUI", NULL);
	const char *url = repository_of(type);
	if (url && plan_names_pack(path_base(url)) && !registry_id && !github)
		return NULL;
	if (github)
		return other_pack(registry_id ? registry_id : path_base(github),
		                  strf("https://github.com/%s", github));
	if (registry_id)
		return other_pack(registry_id,
		                  url && strcasecmp(path_base(url), registry_id) == 0 ? url : NULL);
	if (url)
		return other_pack(path_base(url), url);
	return seems_ours(type) ? NULL : other_pack(NULL, NULL);
}
