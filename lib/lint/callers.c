#include "lint/callers.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "lint/imports.h"

#define MAX_DEPTH 200

struct search {
	const struct source *source;
	enum reach reach;
	json *tried; /* names */
	int depth;
};

struct definition {
	const char *line; /* NULL at the top of a file */
	const char *name;
	bool is_class;
	bool branches; /* the way from it to the code in question */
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
	return (struct definition){line, copy_bytes(name, length), *code == 'c', false};
}

static bool
starts_branch(const char *code)
{
	return starts_with(code, "if ") || starts_with(code, "elif ") || starts_with(code, "else:") ||
	       starts_with(code, "except") || starts_with(code, "case ");
}

static struct definition
definition_around(const char *text, const char *at)
{
	const char *line = line_start(text, at);
	struct definition found = at > line ? definition_on(line) : (struct definition){0};
	bool branches = false;

	for (size_t depth = strspn(line, " \t"); !found.line && depth && line > text;) {
		line = line_start(text, line - 1);
		size_t indent = strspn(line, " \t");
		branches |= starts_with(line + indent, "return");
		if (indent >= depth || strchr("#)\r\n", line[indent]))
			continue;
		branches |= starts_branch(line + indent);
		found = definition_on(line);
		depth = indent;
	}
	found.branches = branches && !found.is_class;
	return found;
}

/* A decorator such as a route's may be the caller. */
static bool
is_decorated(const char *text, const char *line)
{
	const char *above = line_start(text, line - (line > text));

	above += strspn(above, " \t");
	return *above == '@' && !starts_with(above, "@staticmethod") && !starts_with(above, "@classmethod") &&
	       !starts_with(above, "@torch.");
}

/* Its definition, an import, an export, a comment and a part of a path are no use of a name. */
static bool
is_use(const struct source *source, const char *file, const char *at, const char *name)
{
	const char *text = source_text(source, file), *after = at + strlen(name);
	double offset = (double)(at - text);

	if ((at > text && is_word(at[-1])) || is_word(*after) || *after == '/')
		return false;
	if (fact_covers(source->facts, file, "import", offset))
		return starts_with(after, " as ");
	const char *line = line_start(text, at);
	return line[strspn(line, " \t")] != '#' && !same(definition_on(line).name, name) &&
	       !fact_covers(source->facts, file, "export", offset);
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
			if (!is_use(search->source, file, at, name) || !runs(search, file, at))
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
	const char *header = copy_bytes(definition.line, strcspn(definition.line, "\n"));
	/* Some packs collect their node classes by inspection. */
	bool collected =
	    definition.is_class ? !contains(header, "Module)") : is_decorated(text, definition.line);

	if (collected && fact_exists(search->source->facts, file, "entry"))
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
	bool without_cuda = search->reach == REACH_WITHOUT_CUDA;

	if (fact_covers(facts, file, "script", offset) ||
	    (without_cuda && fact_covers(facts, file, "guard", offset)))
		return false;
	struct definition around = definition_around(text, at);
	if (without_cuda && around.branches && callers_is_library(search->source, file))
		return false;
	if (!around.line || search->depth == MAX_DEPTH)
		return true;
	search->depth++;
	bool reached = runs(search, file, around.line) && is_called(search, file, around);
	search->depth--;
	return reached;
}

bool
callers_reach(const struct source *source, const json *match, enum reach reach)
{
	struct search search = {source, reach, json_new_object(), 0};
	const char *file = json_string(match, "file"), *text = source_text(source, file);
	size_t offset = (size_t)json_number(match, "start");
	bool reached =
	    json_has(source->imported, file) && (offset > strlen(text) || runs(&search, file, text + offset));

	json_free(search.tried);
	return reached;
}

bool
callers_is_library(const struct source *source, const char *file)
{
	return strchr(file, '/') && !fact_exists(source->facts, file, "entry");
}
