#include "javascript/selector.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

#define BLANKS " \t\r\n"
#define SELECTOR_PUNCTUATION BLANKS ".#:>+~,()"

static bool
is_frontends(const char *name)
{
	static const char *const names[] = {"vue-app",
	                                    "graph-canvas",
	                                    "graph-canvas-container",
	                                    "lgraphcanvas",
	                                    "litegraph",
	                                    "litecontextmenu",
	                                    "litemenu-entry",
	                                    "litemenu-title",
	                                    "lite-search-item",
	                                    "litesearchbox",
	                                    "graphdialog",
	                                    "comfy-menu",
	                                    "comfy-modal",
	                                    "comfy-modal-content",
	                                    "comfy-multiline-input",
	                                    "comfy-context-menu-filter",
	                                    "comfyui-menu",
	                                    "comfyui-button",
	                                    "dark-theme",
	                                    "dom-widget",
	                                    "side-tool-bar-container"};

	for (size_t i = 0; i < COUNT(names); i++)
		if (same(names[i], name))
			return true;
	/* PrimeVue's, and the parts of the page's grid. */
	return starts_with(name, "p-") || starts_with(name, "comfyui-body-");
}

/* Any class, id, attribute or custom element that is not known as the frontend's is taken for the pack's. */
static bool
is_global(const char *selector)
{
	if (!*selector || strpbrk(selector, "[$\\") || contains(selector, ":host"))
		return false;
	for (const char *at = selector; *at;) {
		const char *before = at == selector ? " " : at - 1;
		size_t length = strcspn(at, SELECTOR_PUNCTUATION);
		const char *name = copy_bytes(at, length);
		if (length &&
		    (strchr(".#", *before) ? !is_frontends(name) : *before != ':' && strchr(name, '-')))
			return false;
		at += length ? length : 1;
	}
	return true;
}

/* Blank the comments and the strings, and keep the lines. */
static char *
structure_of(const char *css)
{
	char *text = copy_string(css);

	for (char *at = text; *at; at++) {
		char *end = starts_with(at, "/*") ? strstr(at + 2, "*/")
		            : strchr("\"'", *at)  ? strchr(at + 1, *at)
		                                  : NULL;
		if (!end)
			continue;
		for (end += *at == '/'; at <= end; at++)
			*at = *at == '\n' ? '\n' : ' ';
		at--;
	}
	return text;
}

/* Just past the brace that closes this one. */
static const char *
block_end(const char *at)
{
	for (int depth = 0; *at; at++) {
		depth += (*at == '{') - (*at == '}');
		if (!depth)
			return at + 1;
	}
	return at;
}

static bool
sets_only_variables(const char *block, const char *end)
{
	struct list declarations = text_split(copy_bytes(block, (size_t)(end - block)), ";");

	LIST_EACH (declaration, declarations)
		if (isalpha((unsigned char)declaration[strspn(declaration, BLANKS "{")]))
			return false;
	return true;
}

static void
add_global(json *found, const char *prelude, long line)
{
	for (const char *start = prelude, *at = prelude; *start; at++) {
		if (*at == '(' && strchr(at, ')'))
			at = strchr(at, ')');
		if (*at && *at != ',')
			continue;
		const char *selector = text_trim(copy_bytes(start, (size_t)(at - start)));
		if (is_global(selector)) {
			json *entry = json_add(found, json_new_object());
			json_set_string(entry, "text", selector);
			json_set_number(entry, "line", (double)line);
		}
		start = *at ? at + 1 : at;
	}
}

json *
selectors_global(const char *css)
{
	const char *at = structure_of(css), *counted = at;
	json *found = json_new_array();
	long line = 1;

	while (*(at += strspn(at, BLANKS ";}"))) {
		const char *open = at + strcspn(at, "{;");
		while (*open == '{' && open > at && open[-1] == '$')
			open = block_end(open) + strcspn(block_end(open), "{;");
		for (; counted < at; counted++)
			line += *counted == '\n';
		bool groups =
		    starts_with(at, "@media") || starts_with(at, "@supports") || starts_with(at, "@layer");
		if (*open == '{' && *at != '@' && !sets_only_variables(open, block_end(open)))
			add_global(found, copy_bytes(at, (size_t)(open - at)), line);
		at = *open != '{' ? open : groups ? open + 1 : block_end(open);
	}
	return found;
}
