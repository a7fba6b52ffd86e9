#include "install/archive.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/git.h"
#include "base/text.h"
#include "base/toml.h"
#include "base/tree.h"
#include "run/plan.h"
#include "run/rundir.h"

#define IGNORE_FILE ".comfyignore"
#define OWN_NAME "node.zip"
#define GIT_SECONDS 300
#define SUBMODULE_MODE "160000 "

static char *
in_pack(const char *file)
{
	return strf("%s/%s", plan()->pack.dir, file);
}

const json *
archive_manifest(void)
{
	static const json *manifest;
	char *error = NULL;

	if (!manifest && file_exists(in_pack("pyproject.toml")))
		manifest = toml_load(in_pack("pyproject.toml"), &error);
	return manifest;
}

static struct list
git_lines(const char *const *arguments)
{
	struct capture said = {0};

	return text_split(
	    git_run(plan()->pack.dir, NULL, arguments, GIT_SECONDS, &said) == 0 ? buf_text(&said.out) : "",
	    "\n");
}

/* An empty repository whose only rules are those of .comfyignore, each trimmed as comfy-cli trims it. */
static const char *
rules_repository(void)
{
	static const char *folder;
	struct buf written = {0}, rules = {0};
	struct capture said = {0};

	if (folder)
		return folder;
	folder = strf("%s/comfyignore", rundir_workspace());
	file_read(in_pack(IGNORE_FILE), JSON_MAX_BYTES, &written);
	for (const char *line = buf_text(&written); *line;
	     line += strcspn(line, "\n") + (strchr(line, '\n') != NULL))
		buf_printf(&rules, "%s\n", text_trim(copy_bytes(line, strcspn(line, "\n"))));
	file_write(strf("%s/.gitignore", folder), buf_text(&rules), rules.length);
	if (git_run(folder, NULL, WORDS("init", "--quiet", "--template="), GIT_SECONDS, &said) != 0)
		die(EXIT_TOOL, "cannot make a repository in %s: git %s", folder, said.ending);
	return folder;
}

/* {path: the line that drops it} */
static json *
ignored_among(const struct list *paths)
{
	json *ignored = json_new_object();
	struct buf input = {0};

	if (!paths->count || !file_exists(in_pack(IGNORE_FILE)))
		return ignored;
	LIST_EACH (path, *paths) {
		buf_printf(&input, "./%s", path);
		buf_add(&input, "", 1);
	}
	struct capture said = {.input = input.data, .input_length = input.length};
	int code = git_run(rules_repository(), NULL,
	                   WORDS("-c", "core.excludesFile=/dev/null", "-c", "core.ignoreCase=false",
	                         "check-ignore", "--no-index", "-v", "-z", "--stdin"),
	                   GIT_SECONDS, &said);
	if (code != 0 && code != 1)
		die(EXIT_TOOL, "cannot match " IGNORE_FILE ": git %s: %s", said.ending,
		    text_last_lines(buf_text(&said.err), 1));
	/* Each answer is a source, a line, a pattern and the path. */
	for (const char *at = said.out.data; at && at < said.out.data + said.out.length;) {
		const char *fields[4];
		for (size_t i = 0; i < COUNT(fields); at += strlen(at) + 1)
			fields[i++] = at;
		if (*fields[2] != '!')
			json_set_string(ignored, fields[3] + strlen("./"), fields[1]);
	}
	return ignored;
}

static bool
is_walked(const struct tree_entry *entry)
{
	return !(same(entry->name, ".git") && S_ISDIR(entry->status.st_mode)) && entry_is_users(entry);
}

static void
note_file(const struct tree_entry *entry, void *files)
{
	if (!S_ISDIR(entry->status.st_mode))
		list_add(files, copy_string(path_within(entry->path, plan()->pack.dir)));
}

static void
add_all_under(struct list *files, const char *path)
{
	if (is_folder(path))
		tree_walk((struct tree){.root = path, .wanted = is_walked}, note_file, files);
	else
		list_add(files, path_within(path, plan()->pack.dir));
}

struct list
archive_files(void)
{
	/* Without -z, as comfy-cli asks: a name that git quotes then names no file. */
	struct list listed = git_lines(WORDS("ls-files")), candidates = {0}, files = {0};

	if (!listed.count)
		add_all_under(&listed, plan()->pack.dir);
	const json *ignored = ignored_among(&listed);
	LIST_EACH (file, listed)
		if (!json_has(ignored, file))
			list_add(&candidates, file);
	JSON_EACH (include, json_get(json_get(json_get(archive_manifest(), "tool"), "comfy"), "includes")) {
		const char *path =
		    json_as_string(include) ? path_absolute(in_pack(json_as_string(include))) : "";
		if (path_within(path, plan()->pack.dir))
			add_all_under(&candidates, path);
	}
	list_sort(&candidates);
	LIST_EACH (file, candidates)
		if (!same(file, OWN_NAME) && file_exists(in_pack(file)) && !is_folder(in_pack(file)) &&
		    !(files.count && same(files.items[files.count - 1], file)))
			list_add(&files, file);
	return files;
}

struct list
archive_submodules(void)
{
	struct list entries = git_lines(WORDS("ls-files", "--stage")), paths = {0};

	LIST_EACH (entry, entries)
		if (starts_with(entry, SUBMODULE_MODE) && strchr(entry, '\t'))
			list_add(&paths, strchr(entry, '\t') + 1);
	return paths;
}

void
archive_unpack(const struct list *files, const char *into)
{
	struct list submodules = archive_submodules();

	folder_make(into);
	LIST_EACH (submodule, submodules)
		folder_make(strf("%s/%s", into, submodule));
	LIST_EACH (file, *files) {
		const char *copy = strf("%s/%s", into, file);
		file_copy(in_pack(file), copy);
		if (chmod(copy, S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH) < 0)
			die(EXIT_TOOL, "cannot write %s:", copy);
	}
}

const char *
archive_why_absent(const char *path)
{
	struct list submodules = archive_submodules(), members = {0};

	LIST_EACH (submodule, submodules)
		if (path_within(path, submodule))
			return strf("is in the submodule %s, which the archive leaves empty; name it in "
			            "[tool.comfy] includes",
			            submodule);
	add_all_under(&members, in_pack(path));
	const char *file = members.count && members.items[0] ? members.items[0] : path;
	const char *line = json_string(ignored_among(&(struct list){WORDS(file), 1}), file);
	if (line)
		return strf("is dropped by line %s of " IGNORE_FILE, line);
	struct list tracked = git_lines(WORDS("--literal-pathspecs", "ls-files", "--", path));
	if (tracked.count && *tracked.items[0] == '"')
		return "has a name that git quotes, which comfy-cli then loses; rename it, or name it in "
		       "[tool.comfy] includes";
	if (tracked.count)
		return "is a link to a folder, which the archive leaves empty";
	struct list rule = git_lines(WORDS("check-ignore", "-v", "--", strf("./%s", file)));
	struct list place = text_split(rule.count ? rule.items[0] : "", ":");
	if (place.count > 2 && *place.items[2] != '!')
		return strf("is ignored by line %s of %s; add it to git, or name it in [tool.comfy] includes",
		            place.items[1], place.items[0]);
	return "was never added to git";
}
