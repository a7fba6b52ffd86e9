#include "release/manifest.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "base/version.h"
#include "install/archive.h"
#include "install/manager.h"
#include "lint/requirements.h"
#include "run/finding.h"
#include "run/plan.h"

#define MANIFEST "pyproject.toml"
#define FRONTEND "comfyui-frontend-package"
#define LONGEST_ID 100

static void
warn_of(const struct review *review, const char *rule, const char *message)
{
	finding_locate(finding_add(review->findings, SEVERITY_WARNING, rule, "%s", message), MANIFEST, 0);
}

static bool
is_valid_id(const char *name)
{
	for (const char *at = name; *at; at++)
		if (!isalnum((unsigned char)*at) && (!strchr("-_.", *at) || (at[1] && strchr("-_.", at[1]))))
			return false;
	return isalpha((unsigned char)*name) && strlen(name) < LONGEST_ID;
}

static void
check_metadata(const struct review *review, const json *project, const json *comfy)
{
	const char *name = json_string_or(project, "name", ""),
	           *version = json_string_or(project, "version", "");
	struct list lacking = {0};

	if (!*name)
		list_add(&lacking, "[project] name");
	if (!*version && !json_string(json_get(comfy, "version"), "path"))
		list_add(&lacking, "[project] version");
	if (!*json_string_or(json_get(project, "urls"), "Repository", ""))
		list_add(&lacking, "[project.urls] Repository");
	if (!*json_string_or(comfy, "PublisherId", ""))
		list_add(&lacking, "[tool.comfy] PublisherId");
	if (lacking.count)
		warn_of(review, "registry-metadata",
		        strf("the registry needs %s", list_join(&lacking, ", ")));
	if (*name && !is_valid_id(name))
		warn_of(review, "registry-metadata",
		        strf("\"%s\" is no registry id, which begins with a letter and has letters, digits "
		             "and single -, _ or .",
		             name));
	if (*version && !version_is_plain(version))
		warn_of(review, "registry-metadata",
		        strf("the version \"%s\" is not X.Y.Z, as the registry asks", version));
}

static void
check_constraint(const struct review *review, const char *key, const char *constraint, const char *tested)
{
	if (!constraint || !*constraint)
		return;
	if (!constraint_is_valid(constraint))
		warn_of(review, "version-constraint",
		        strf("%s \"%s\" cannot be read; write it as \">=1.2.3, <2\"", key, constraint));
	else if (tested && !constraint_admits(constraint, tested))
		warn_of(review, "version-constraint",
		        strf("%s is \"%s\", and this run tested %s, whose users are told of a conflict", key,
		             constraint, tested));
}

static void
check_lines(const struct review *review, const struct manager_line *lines)
{
	for (const struct manager_line *line = lines; line->text; line++) {
		const char *manager = line->newer ? OLDER_MANAGER : "Manager",
		           *contrast = line->newer ? strf(" (" NEWER_MANAGER " %s)", line->newer) : "";
		json *finding = NULL;
		if (line->outcome == LINE_FAILS)
			finding = finding_add(
			    review->findings, SEVERITY_ERROR, "manager-fails",
			    "%s fails on \"%s\", and then skips the later lines and install.py: %s%s",
			    manager, line->text, line->why, contrast);
		else if (line->outcome == LINE_SKIPPED || line->outcome == LINE_SKIPPED_BY_NEWER)
			finding = finding_add(
			    review->findings, SEVERITY_WARNING, "manager-skips", "%s skips \"%s\": %s",
			    line->outcome == LINE_SKIPPED ? manager : NEWER_MANAGER, line->text, line->why);
		else if (line->outcome == LINE_CUT)
			finding = finding_add(review->findings, SEVERITY_WARNING, "manager-cuts",
			                      "%s cuts \"%s\" off the address, and installs %s%s", manager,
			                      line->why, line->text, contrast);
		if (finding)
			finding_locate(finding, "requirements.txt", line->number);
	}
}

static void
check_dependencies(const struct review *review, const json *project)
{
	const json *present = review->install->packages_before;
	struct list required = {0}, lacking = {0};

	for (const struct requirement *requirement = requirements_read(); requirement->name; requirement++)
		list_add(&required, requirement->name);
	JSON_EACH (item, json_get(project, "dependencies")) {
		const char *dependency = json_as_string(item),
		           *name = dependency ? requirement_name(dependency) : "";
		if (starts_with(dependency, FRONTEND))
			check_constraint(review, FRONTEND, text_trim(dependency + strlen(FRONTEND)),
			                 review->install->frontend_version);
		else if (*name && !list_has(&required, name) && !json_has(present, name))
			list_add(&lacking, name);
	}
	if (lacking.count)
		warn_of(review, "dependency-not-installed",
		        strf("only [project] dependencies names %s, and nothing installs from there; add to "
		             "requirements.txt what users need",
		             list_join(&lacking, ", ")));
}

void
manifest_check(const struct review *review)
{
	const json *project = json_get(archive_manifest(), "project"),
	           *comfy = json_get(json_get(archive_manifest(), "tool"), "comfy");

	check_lines(review, manager_read(plan()->pack.dir, review->install->packages_before));
	check_dependencies(review, project);
	check_metadata(review, project, comfy);
	check_constraint(review, "requires-comfyui", json_string(comfy, "requires-comfyui"),
	                 review->install->comfyui_version);
}
