#include "javascript/namespace.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "base/toml.h"
#include "lint/lint.h"
#include "run/plan.h"

static char *
folded(const char *name)
{
	char *letters = copy_string(name), *end = letters;

	for (const unsigned char *at = (const unsigned char *)name; *at; at++)
		if (isalnum(*at) || *at > 127)
			*end++ = (char)tolower(*at);
	*end = '\0';
	return letters;
}

static char *
without_comfy(char *name)
{
	return name + (starts_with(name, "comfyui") ? strlen("comfyui")
	               : starts_with(name, "comfy") ? strlen("comfy")
	                                            : 0);
}

/* ComfyUI-Impact-Pack owns "impact". */
static void
add_name(struct list *prefixes, const char *name)
{
	static const char *const fillers[] = {"comfyui", "comfy", "pack", "suite", "nodes", "node"};

	if (!name || !*folded(name))
		return;
	char *core = without_comfy(folded(name));
	for (size_t i = 0; i < COUNT(fillers); i++)
		if (ends_with(core, fillers[i]) && strlen(core) > strlen(fillers[i]) + 1)
			core[strlen(core) - strlen(fillers[i])] = '\0';
	list_add(prefixes, *core ? core : folded(name));
}

struct namespaces
namespaces_of_pack(void)
{
	struct list configured = json_strings(plan()->javascript_namespaces);
	struct namespaces namespaces = {0};
	char *error;

	LIST_EACH (prefix, configured)
		if (*folded(prefix))
			list_add(&namespaces.prefixes, folded(prefix));
	add_name(&namespaces.prefixes, plan()->pack.project_name);
	namespaces.guessed = !namespaces.prefixes.count;
	const json *comfy =
	    json_get(json_get(toml_load(lint_path("pyproject.toml"), &error), "tool"), "comfy");
	add_name(&namespaces.prefixes, json_string(comfy, "DisplayName"));
	add_name(&namespaces.prefixes, json_string(comfy, "PublisherId"));
	if (namespaces.guessed)
		add_name(&namespaces.prefixes, plan()->pack.name);
	if (!namespaces.prefixes.count)
		list_add(&namespaces.prefixes, plan()->pack.name);
	return namespaces;
}

bool
namespaces_cover(const struct namespaces *namespaces, const char *name)
{
	char *letters = folded(name);

	LIST_EACH (prefix, namespaces->prefixes)
		if (starts_with(letters, prefix) || starts_with(without_comfy(letters), prefix))
			return true;
	return false;
}
