#include "release/names.h"

#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/git.h"
#include "base/text.h"
#include "run/finding.h"
#include "run/plan.h"
#include "run/step.h"

#define IN_FOLDER_NAME "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

static const char common_modules[] =
    "api app base common config configs constants core data dataset datasets execution functions helper "
    "helpers "
    "inference layers ldm lib libs log logger main misc model models module modules network networks node "
    "nodes "
    "pipeline pipelines py scripts server settings shared source src tools util utilities utils";

/* Whether a clone has this name, or the registry's folder would on a system that ignores case. */
static bool
is_other_name_of_pack(const char *name)
{
	static const char *repository;

	if (!repository) {
		const char *origin = git_output(plan()->pack.dir, WORDS("remote", "get-url", "origin"));
		repository = origin ? git_repository_name(origin) : "";
	}
	return *name && !same(name, plan()->pack.name) &&
	       (same(name, path_base(plan()->pack.dir)) || same(name, repository) ||
	        !strcasecmp(name, plan()->pack.name));
}

static void
check_folder_after(const struct review *review, const char *parent, const char *text, json *place)
{
	const json *routes = step_load(LEVEL_REGISTRATION).facts;

	for (const char *at = text; (at = strstr(at, parent));) {
		at += strlen(parent);
		const char *name = copy_bytes(at, strspn(at, IN_FOLDER_NAME));
		/* A pack may register its web folder under a name of its own. */
		bool is_served = *parent == 'e' && json_includes(json_get(routes, "script_folders"), name);
		if (!is_other_name_of_pack(name) || is_served)
			continue;
		json *finding = finding_add(
		    review->findings, json_flag(place, "is_guarded") ? SEVERITY_WARNING : SEVERITY_ERROR,
		    "folder-name",
		    "%s%s%s counts on the folder's name, which the registry installs as %s; start from %s",
		    parent, name,
		    copy_bytes(at + strlen(name), strspn(at + strlen(name), IN_FOLDER_NAME "/")),
		    plan()->pack.name,
		    ends_with(json_string(place, "file"), ".py") ? "__file__, and import relatively"
		                                                 : "import.meta.url");
		finding_locate(finding, json_string(place, "file"), (long)json_number(place, "line"));
	}
}

static void
check_text(const struct review *review, const char *text, json *place)
{
	for (const char *const *parent = WORDS("extensions/", "custom_nodes/", "custom_nodes\\"); *parent;
	     parent++)
		if (contains(text, *parent))
			check_folder_after(review, *parent, text, place);
}

static void
check_script_line(const struct review *review, const char *file, long line, const char *text)
{
	if (!contains(text, "extensions/"))
		return;
	json *place = json_new_object();
	json_set_string(place, "file", file);
	json_set_number(place, "line", (double)line);
	check_folder_after(review, "extensions/", text, place);
}

/* A file of the pack's that the server has imported under this top-level name, or NULL. */
static const char *
imported_as(const struct review *review, const char *top)
{
	const char *prefix = strf("%s.", top);

	JSON_EACH_KEY (name, file, review->modules)
		if (same(name, top) || starts_with(name, prefix))
			return json_as_string(file);
	return NULL;
}

static void
report_common(const struct review *review, const char *name, const char *file, long line)
{
	FINDING_EACH (earlier, review->findings)
		if (same(earlier.module, name))
			return;
	const char *message = strf("the pack imports its own code as the top-level %s, which ComfyUI or an "
	                           "earlier pack may have taken; import it relatively",
	                           name);
	finding_append(review->findings, (struct finding){"common-module-name", SEVERITY_ERROR, message, file,
	                                                  line, .module = name});
}

static void
check_import(const struct review *review, json *reference, const struct list *common)
{
	struct list parts = text_split(json_string(reference, "target"), ".");
	const char *top = parts.count ? parts.items[0] : "";

	if (list_has(common, top) && (imported_as(review, top) || (json_flag(reference, "is_own") &&
	                                                           !json_flag(reference, "is_guarded"))))
		report_common(review, top, json_string(reference, "file"),
		              (long)json_number(reference, "line"));
	else if (same(top, "custom_nodes") && parts.count > 1)
		check_folder_after(review, "custom_nodes.", strf("custom_nodes.%s", parts.items[1]),
		                   reference);
	else if (same(top, path_base(plan()->pack.dir)) &&
	         !file_exists(strf("%s/%s", plan()->pack.dir, top)) &&
	         contains(review->failures, strf("No module named '%s'", top)))
		check_folder_after(review, "import ", strf("import %s", top), reference);
}

void
names_check(const struct review *review)
{
	struct list common = text_split(common_modules, " ");

	JSON_EACH (reference, review->references) {
		const char *kind = json_string(reference, "kind"),
		           *target = json_string_or(reference, "target", "");
		if (same(kind, "absolute"))
			check_import(review, reference, &common);
		/* With a space, it is a message for the user. */
		else if (same(kind, "text") && !strchr(target, ' '))
			check_text(review, target, reference);
	}
	LIST_EACH (name, common)
		if (imported_as(review, name))
			report_common(review, name, imported_as(review, name), 0);
	review_scripts(review, check_script_line);
}
