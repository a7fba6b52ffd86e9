#include "release/unshipped.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "install/archive.h"
#include "run/finding.h"
#include "run/plan.h"

#define RULE "not-shipped"
#define QUOTES "\"'`"
#define LONGEST_PATH 250

static bool
ships(const struct review *review, const char *path)
{
	LIST_EACH (file, review->shipped)
		if (path_within(file, path))
			return true;
	return false;
}

/* The checkout has it, and users would not. */
static bool
is_left_out(const struct review *review, const char *path)
{
	const char *original = strf("%s/%s", plan()->pack.dir, path);

	return file_exists(original) && (!is_folder(original) || folder_names(original).count) &&
	       !ships(review, path);
}

static void
report(const struct review *review, enum severity severity, const char *path, const char *use,
       const char *file, long line)
{
	FINDING_EACH (earlier, review->findings)
		if (same(earlier.path, path) &&
		    (earlier.severity == SEVERITY_ERROR || severity == SEVERITY_WARNING))
			return;
	const char *cause = archive_why_absent(path);
	/* Code that does without an ignored file most likely makes it itself. */
	if (severity == SEVERITY_WARNING && starts_with(cause, "is ignored"))
		return;
	finding_append(review->findings,
	               (struct finding){RULE, severity, strf("%s is %s, but %s", path, use, cause), file,
	                                line, .path = path});
}

static bool
failure_names(const struct review *review, const char *path)
{
	return contains(review->failures, strf("custom_nodes/%s/%s", plan()->pack.name, path));
}

static void
check_python(const struct review *review)
{
	JSON_EACH (reference, review->references) {
		const char *file = json_string(reference, "file"), *target = json_string(reference, "target");
		const char *path = json_as_string(json_at(json_get(reference, "paths"), 0));
		long line = (long)json_number(reference, "line");
		bool is_needed = !json_flag(reference, "is_guarded");
		if (!same(json_string(reference, "kind"), "module") && !path)
			continue;
		if (!ships(review, file))
			continue;
		if (!path && is_left_out(review, target))
			report(review, is_needed ? SEVERITY_ERROR : SEVERITY_WARNING, target, "imported here",
			       file, line);
		else if (path && is_left_out(review, path) &&
		         (json_flag(reference, "is_joined") || strchr(path_base(path), '.')))
			report(review,
			       failure_names(review, path) || (is_needed && json_flag(reference, "is_joined"))
			           ? SEVERITY_ERROR
			           : SEVERITY_WARNING,
			       path, "named here", file, line);
	}
}

/* A path that was put together as the pack ran. */
static void
check_failures(const struct review *review)
{
	const char *prefix = strf("custom_nodes/%s/", plan()->pack.name);

	for (const char *at = review->failures; (at = strstr(at, prefix));) {
		at += strlen(prefix);
		const char *named =
		    path_absolute(strf("%s/%.*s", plan()->pack.dir, (int)strcspn(at, QUOTES "\n"), at));
		const char *path = path_within(named, plan()->pack.dir);
		if (path && *path && is_left_out(review, path))
			report(review, SEVERITY_ERROR, path, "needed to load the pack", NULL, 0);
	}
}

static void
check_script_line(const struct review *review, const char *file, long line, const char *text)
{
	for (const char *at = text; (at = strpbrk(at, QUOTES));) {
		size_t length = strcspn(++at, QUOTES "?");
		if (*at != '.' || length > LONGEST_PATH || !(starts_with(at, "./") || starts_with(at, "../")))
			continue;
		const char *named =
		    path_absolute(strf("%s/%s/%.*s", plan()->pack.dir, path_parent(file), (int)length, at));
		const char *path = path_within(named, plan()->pack.dir);
		/* Scripts of tools, such as a bundler's config, name what only developers have. */
		if (path && !is_folder(named) && strchr(file, '/') && !contains(path, "node_modules/") &&
		    is_left_out(review, path))
			report(review, SEVERITY_ERROR, path, "named here", file, line);
	}
}

static void
check_known_places(const struct review *review)
{
	const char *web = json_string(json_get(json_get(archive_manifest(), "tool"), "comfy"), "web");
	const char *folder =
	    web ? path_within(path_absolute(strf("%s/%s", plan()->pack.dir, web)), plan()->pack.dir) : NULL;

	for (const char *const *file =
	         WORDS("__init__.py", "requirements.txt", "install.py", "prestartup_script.py");
	     *file; file++)
		if (is_left_out(review, *file))
			report(review, SEVERITY_ERROR, *file, "read as the pack is installed or loaded",
			       *file, 0);
	if (folder && *folder && is_left_out(review, folder))
		report(review, SEVERITY_ERROR, folder, "the web folder", "pyproject.toml", 0);
}

static void
check_submodules(const struct review *review)
{
	struct list submodules = archive_submodules();

	LIST_EACH (submodule, submodules) {
		bool is_told = ships(review, submodule);
		FINDING_EACH (finding, review->findings)
			is_told |= path_within(text_or(finding.path, ""), submodule) != NULL;
		if (!is_told)
			finding_locate(finding_add(review->findings, SEVERITY_WARNING, RULE,
			                           "the submodule %s arrives empty; if users need it, name "
			                           "it in [tool.comfy] includes",
			                           submodule),
			               ".gitmodules", 0);
	}
}

void
unshipped_check(const struct review *review)
{
	check_known_places(review);
	check_python(review);
	check_failures(review);
	review_scripts(review, check_script_line);
	check_submodules(review);
}
