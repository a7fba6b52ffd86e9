#include "judge/missing_pack.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* Authors, git and the registry write one name in different ways. */
static char *
folded(const char *text)
{
	char *copy = copy_string(text);

	for (char *at = copy; *at; at++)
		*at = (char)(*at == '_' ? '-' : tolower((unsigned char)*at));
	return copy;
}

static bool
looks_like_pack(const char *word)
{
	return !strpbrk(word, "/\\") &&
	       (starts_with(word, "comfyui-") || ends_with(word, "-comfyui") || ends_with(word, "-comfy"));
}

static bool
is_installed(const char *name, const char *pack, const json *modules)
{
	const char *module = strf("custom-nodes.%s", name);
	bool found = same(name, folded(pack));

	JSON_EACH (each, modules) {
		char *owner = folded(json_as_string(each) ? json_as_string(each) : "");
		found |= same(owner, module);
		free(owner);
	}
	return found;
}

bool
blames_missing_pack(const char *message, const char *pack, const json *modules)
{
	const char *text = folded(message ? message : "");
	struct list words = text_split(text, " \t\n'\"`.,;:!?()[]");
	/* No Python package has a hyphen in the name that imports it. */
	bool asks = contains(text, "require") || contains(text, "install") || contains(text, "need") ||
	            (starts_with(text, "no module named") && contains(message, "-"));
	bool names_installed = false;

	if (!asks || list_has(&words, "pip"))
		return false;
	LIST_EACH (word, words) {
		if (looks_like_pack(word) && !is_installed(word, pack, modules))
			return true;
		names_installed |= looks_like_pack(word);
	}
	/* "This custom node needs ..." speaks of itself. */
	return !names_installed && !contains(text, "this custom node") && !contains(text, "this node pack") &&
	       (contains(text, "custom node") || contains(text, "node pack"));
}
