#include "lint/callers.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "lint/imports.h"

#define MAX_DEPTH 200

struct search {
	const struct source *source;
	const char *barrier;
	json *tried; /* names */
	int depth;
};

struct definition {
	const char *line; /* NULL at the top of a file */
	const char *name;
	bool is_class;
};

static bool
is_word(char letter)
{
	return isalnum((unsigned char)letter) || letter == '_' || (letter & 0x80);
}

static const char *
line_start(const char *text, const char *at)
{
	while (at > text && at[-1] != '\n')
		at--;
	return at;
}

static struct definition
definition_on(const char *line)
{
	const char *code = line + strspn(line, " \t");
	size_t length = 0;

	code += starts_with(code, "async ") ? strlen("async ") : 0;
	if (!starts_with(code, "def ") && !starts_with(code, "class "))
		return (struct definition){0};
	const char *name = strchr(code, ' ') + 1;
	while (is_word(name[length]))
		length++;
	return (struct definition){line, copy_bytes(name, length), *code == 'c'};
}

static struct definition
definition_around(const char *text, const char *at)
{
	const char *line = line_start(text, at);

	for (size_t depth = strspn(line, " \t"); depth && line > text;) {
		line = line_start(text, line - 1);
		size_t indent = strspn(line, " \t");
		if (indent >= depth || strchr("#)\r\n", line[indent]))
			continue;
		if (definition_on(line).line)
			return definition_on(line);
		depth = indent;
	}
	return (struct definition){0};
}

/* A decorator such as a route's may be the caller. */
static bool
is_registered(const char *text, const char *line)
{
	const char *above = line_start(text, line - (line > text));

	above += strspn(above, " \t");
	return *above == '@' && !starts_with(above, "@staticmethod") && !starts_with(above, "@classmethod") &&
	       !starts_with(above, "@torch.");
}

static bool
is_use(const char *text, const char *at, const char *name)
{
	if ((at > text && is_word(at[-1])) || is_word(at[strlen(name)]))
		return false;
	const char *line = line_start(text, at), *code = line + strspn(line, " \t");
	bool imports = starts_with(code, "from ") && !starts_with(at + strlen(name), " as ");
	return *code != '#' && !imports && !starts_with(code, "__all__") &&
	       !same(definition_on(line).name, name);
}

static bool runs(struct search *search, const char *file, const char *at);

static bool
is_used(struct search *search, const char *name)
{
	if (json_has(search->tried, name))
		return json_flag(search->tried, name);
	json_set_flag(search->tried, name, false);
	JSON_EACH_KEY (file, flag, search->source->imported) {
		const char *text = source_text(search->source, file);
		for (const char *at = text; (at = strstr(at, name)); at++) {
			if (!is_use(text, at, name) || !runs(search, file, at))
				continue;
			json_set_flag(search->tried, name, true);
			return true;
		}
	}
	return false;
}

static bool
is_called(struct search *search, const char *file, struct definition definition)
{
	const char *text = source_text(search->source, file), *name = definition.name;

	/* Some packs collect their node classes by inspection. */
	if (is_registered(text, definition.line) ||
	    (definition.is_class && fact_named(search->source->facts, file, "entry")))
		return true;
	return !*name || starts_with(name, "__") || same(name, "forward") || same(name, "execute") ||
	       same(name, "INPUT_TYPES") || same(name, "define_schema") || same(name, "comfy_entrypoint") ||
	       same(name, "IS_CHANGED") || same(name, "VALIDATE_INPUTS") || is_used(search, name);
}

static bool
runs(struct search *search, const char *file, const char *at)
{
	const char *text = source_text(search->source, file);
	const json *facts = search->source->facts;
	double offset = (double)(at - text);

	if (fact_covers(facts, file, "script", offset) || fact_covers(facts, file, search->barrier, offset))
		return false;
	struct definition around = definition_around(text, at);
	if (!around.line || search->depth == MAX_DEPTH)
		return true;
	search->depth++;
	bool reached = runs(search, file, around.line) && is_called(search, file, around);
	search->depth--;
	return reached;
}

bool
callers_reach(const struct source *source, const json *match, const char *barrier)
{
	struct search search = {source, barrier, json_new_object(), 0};
	const char *file = json_string(match, "file"), *text = source_text(source, file);
	size_t offset = (size_t)json_number(match, "start");
	bool reached =
	    json_has(source->imported, file) && (offset > strlen(text) || runs(&search, file, text + offset));

	json_free(search.tried);
	return reached;
}
