#include "api/history.h"

#include <string.h>

#include "base/git.h"
#include "base/text.h"

#define TIMEOUT_SECONDS 10
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static struct list
git_lines(const char *repository, const char *const *arguments)
{
	struct capture said = {0};

	return text_split(
	    git_run(repository, NULL, arguments, TIMEOUT_SECONDS, &said) == 0 ? buf_text(&said.out) : "",
	    "\n");
}

static const char *
git_line(const char *repository, const char *const *arguments)
{
	struct list lines = git_lines(repository, arguments);

	return lines.count ? lines.items[0] : NULL;
}

static char *
module_of(const char *file)
{
	return text_replace(text_replace(text_replace(copy_string(file), "/__init__.py", ""), ".py", ""), "/",
	                    ".");
}

static const char *
definition_of(const char *name)
{
	return strf("^ *(async def|def|class) %s[(:]|^%s *=", name, name);
}

/* A file that git saw move, in lines such as "R098\told\tnew". */
static const char *
moved_module(const char *repository, const char *change, const char *file)
{
	LIST_EACH (line, git_lines(repository, WORDS("show", "--format=", "--name-status", "-M",
	                                             "--diff-filter=R", change))) {
		struct list fields = text_split(line, "\t");
		if (fields.count == 3 && same(fields.items[1], file))
			return module_of(fields.items[2]);
	}
	return NULL;
}

/* The same name in one other file, or else the only definition that the change added beside it. */
static const char *
successor(const char *repository, const char *commit, const char *change, const char *file, const char *name)
{
	struct list places =
	    git_lines(repository, WORDS("grep", "-lE", strf("^(async def|def|class) %s[(:]", name), commit,
	                                "--", "*.py"));
	struct list added = {0};
	size_t removed = 0;

	if (places.count == 1)
		return strf("%s.%s", module_of(strchr(places.items[0], ':') + 1), name);
	LIST_EACH (line,
	           git_lines(repository, WORDS("show", "--format=", "--unified=0", change, "--", file))) {
		removed += starts_with(line, "-def ") || starts_with(line, "-class ");
		const char *word =
		    starts_with(line, "+def ") || starts_with(line, "+class ") ? strchr(line, ' ') + 1 : NULL;
		if (word)
			list_add(&added, copy_bytes(word, strspn(word, LETTERS)));
	}
	return added.count == 1 && removed == 1 ? strf("%s.%s", module_of(file), added.items[0]) : NULL;
}

/* The last commit that touched the head of the function, which may span lines. */
static const char *
change_of_signature(const char *repository, const char *commit, const struct api_fact *fact)
{
	struct list parts = text_split(fact->name, ".");
	const char *name = parts.items[parts.count - 1],
	           *holder = parts.count > 1 ? parts.items[parts.count - 2] : "";
	bool is_class = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") > 0;
	const char *owner = is_class ? name : holder, *head = strf("def %s(", is_class ? "__init__" : name);
	struct capture said = {0};

	if (fact->parameter)
		return git_line(repository,
		                WORDS("log", "--reverse", "--format=%h", strf("-S%s", fact->parameter),
		                      commit, "--", fact->defined_in));
	if (git_run(repository, NULL, WORDS("show", strf("%s:%s", commit, fact->defined_in)), TIMEOUT_SECONDS,
	            &said) != 0)
		return NULL;
	const char *text = buf_text(&said.out),
	           *start = strstr(text_or(strstr(text, strf("class %s", owner)), text), head);
	const char *end = start ? strstr(start, ":\n") : NULL;
	if (!end)
		return NULL;
	size_t first = text_line_count(copy_bytes(text, (size_t)(start - text) + 1)),
	       last = text_line_count(copy_bytes(text, (size_t)(end - text) + 1));
	struct list changes =
	    git_lines(repository, WORDS("log", "--format=%h", "--no-patch",
	                                strf("-L%zu,%zu:%s", first, last, fact->defined_in), commit));
	/* The oldest only added it. */
	return changes.count > 1 ? changes.items[0] : NULL;
}

static const char *
with_release(const char *repository, const char *change)
{
	const char *tag =
	    git_line(repository, WORDS("tag", "--list", "v[0-9]*", "--sort=v:refname", "--contains", change));

	return tag ? strf("%s (%s)", change, tag) : change;
}

const char *
history_of(const char *repository, const char *commit, const struct api_fact *fact)
{
	/* In a repository of one commit, that has added everything. */
	if (!fact->defined_in || !fact->name ||
	    !git_line(repository, WORDS("rev-parse", "--verify", "--quiet", strf("%s^", commit))))
		return NULL;
	if (fact->kind != API_MISSING) {
		const char *change = change_of_signature(repository, commit, fact);
		bool has_parent = change && git_line(repository, WORDS("rev-parse", "--verify", "--quiet",
		                                                       strf("%s^", change)));
		return has_parent ? strf("ComfyUI changed it in %s", with_release(repository, change)) : NULL;
	}
	const char *name = strrchr(fact->name, '.') + 1, *file = fact->defined_in, *change, *now;
	if (ends_with(file, ".py")) {
		change = git_line(repository, WORDS("log", "-1", "--format=%h",
		                                    strf("-G%s", definition_of(name)), commit, "--", file));
		now = change ? successor(repository, commit, change, file, name) : NULL;
	} else {
		file = strf("%s/%s.py", file, name);
		change = git_line(repository, WORDS("log", "-1", "--format=%h", commit, "--", file));
		now = change ? moved_module(repository, change, file) : NULL;
	}
	if (!change)
		return NULL;
	return strf("ComfyUI removed it in %s%s%s", with_release(repository, change), now ? "; see " : "",
	            text_or(now, ""));
}
