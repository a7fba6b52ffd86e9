#include "merge/compatible.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "run/plan.h"

#define NAMED_MISSING 10
#define MAX_VALUE_BYTES 120

struct field {
	const char *path, *what;
};

static const struct field planned_fields[] = {
    {"pack.commit", "the pack's commit"},
    {"pack.name", "the pack's name"},
    {"ct_version", "the version of ct"},
    {"comfyui.version", "the ComfyUI asked for"},
    {"frontend.version", "the frontend asked for"},
    {"python.version", "the Python asked for"},
    {"torch.version", "the torch asked for"},
    {"levels", "their levels"},
    {"timeout", "the timeout"},
    {"novram", "--novram"},
};

static json *
value_at(json *document, const char *path)
{
	struct list keys = text_split(path, ".");

	LIST_EACH (key, keys)
		document = json_get(document, key);
	return document;
}

static const char *
difference(const struct shard_run *a, const struct shard_run *b, const char *what)
{
	return strf("%s and %s differ in %s; run every shard on the same commit, ComfyUI and options",
	            a->name, b->name, what);
}

static const char *
compare(const struct shard_run *a, const struct shard_run *b, const char *what, json *ours, json *theirs)
{
	if (json_object_equal(ours, theirs))
		return NULL;
	return difference(a, b,
	                  strf("%s (%s and %s)", what, text_shorten(json_text(ours), MAX_VALUE_BYTES),
	                       text_shorten(json_text(theirs), MAX_VALUE_BYTES)));
}

static bool
runs_somewhere(const json *workflow)
{
	return json_flag(workflow, "selected") ||
	       starts_with(json_string(workflow, "skip_reason"), IN_ANOTHER_SHARD);
}

/* What every shard must have decided alike. */
static const char *
workflow_selection(const struct shard_run *shard)
{
	struct buf selection = {0};

	JSON_EACH (workflow, json_get(shard->plan, "workflows"))
		buf_printf(&selection, "%s %s %g %d\n", json_string(workflow, "name"),
		           json_string_or(workflow, "file", ""), json_number(workflow, "shard"),
		           runs_somewhere(workflow));
	return buf_text(&selection);
}

static bool
same_graph(const struct shard_run *a, const struct shard_run *b, const char *workflow)
{
	struct buf ours = {0}, theirs = {0};

	file_read_from(strf("%s/jobs/%s/workflow.json", a->name, workflow), 0, JSON_MAX_BYTES, &ours);
	file_read_from(strf("%s/jobs/%s/workflow.json", b->name, workflow), 0, JSON_MAX_BYTES, &theirs);
	bool equal = ours.length == theirs.length && memcmp(ours.data, theirs.data, ours.length) == 0;
	buf_free(&ours);
	buf_free(&theirs);
	return equal;
}

const char *
packs_difference(const json *plan, const json *other)
{
	const json *ours = json_get(plan, "pack"), *theirs = json_get(other, "pack");

	/* One commit may be checked out under any name. */
	if (same(json_string(ours, "commit"), json_string(theirs, "commit")))
		return NULL;
	for (const char *const *key = WORDS("name", "project_name"); *key; key++) {
		const char *a = json_string(ours, *key), *b = json_string(theirs, *key);
		if (a && b && !same(a, b))
			return strf("%s and %s", a, b);
	}
	return NULL;
}

const char *
contents_difference(const json *plan, const json *other)
{
	const json *ours = json_get(json_get(plan, "pack"), "contents");
	const json *theirs = json_get(json_get(other, "pack"), "contents");

	JSON_EACH_KEY (name, digest, ours)
		if (!same(json_as_string(digest), json_string(theirs, name)))
			return name;
	JSON_EACH_KEY (name, digest, theirs)
		if (!json_has(ours, name))
			return name;
	return NULL;
}

static const char *
planned_difference(const struct shard_run *a, const struct shard_run *b)
{
	for (const struct field *field = planned_fields; field < planned_fields + COUNT(planned_fields);
	     field++) {
		const char *found = compare(a, b, field->what, value_at(a->plan, field->path),
		                            value_at(b->plan, field->path));
		if (found)
			return found;
	}
	if (!same(workflow_selection(a), workflow_selection(b)))
		return difference(a, b, "their selection of workflows");
	JSON_EACH (workflow, json_get(a->plan, "workflows"))
		if (!same_graph(a, b, json_string(workflow, "name")))
			return difference(a, b,
			                  strf("the contents of %s", json_string_or(workflow, "file", "")));
	const char *changed = contents_difference(a->plan, b->plan);
	if (changed)
		return strf("%s and %s differ in the pack's %s; run every shard on the same files, or have "
		            "git ignore what is no part of the pack",
		            a->name, b->name, changed);
	if (!json_object_equal(json_get(a->plan, "config_digest"), json_get(b->plan, "config_digest")))
		return difference(a, b, "their configuration");
	return NULL;
}

/* "latest" may move between two shards. A shard that failed to install has seen none of these. */
static const char *
installed_difference(const struct shard_run *a, const struct shard_run *b)
{
	const struct installation *ours = a->install, *theirs = b->install;
	const char *const versions[][3] = {
	    {"ComfyUI's commit", ours->comfyui_commit, theirs->comfyui_commit},
	    {"ComfyUI's version", ours->comfyui_version, theirs->comfyui_version},
	    {"the frontend's version", ours->frontend_version, theirs->frontend_version},
	    {"the version of torch", ours->torch_triple.torch, theirs->torch_triple.torch},
	};

	for (size_t i = 0; i < COUNT(versions); i++)
		if (versions[i][1] && versions[i][2] && !same(versions[i][1], versions[i][2]))
			return compare(a, b, versions[i][0], json_new_string(versions[i][1]),
			               json_new_string(versions[i][2]));
	return NULL;
}

static const char *
mismatch(struct shard_runs shards)
{
	const struct shard_run *first = shards.each;
	const char *found = NULL;

	SHARD_EACH (shard, shards) {
		const char *packs = packs_difference(first->plan, shard->plan);
		if (shard->problem)
			return shard->problem;
		if (packs)
			return strf(
			    "%s and %s are runs of different packs, %s; give each pack a site of its own",
			    first->name, shard->name, packs);
	}
	for (const struct shard_run *shard = first + 1; shard < first + shards.count && !found; shard++) {
		if (shard->count != first->count)
			return strf("%s is shard %ld/%ld and %s is shard %ld/%ld; give the shards of one run",
			            first->name, first->index, first->count, shard->name, shard->index,
			            shard->count);
		if (shard->index == shard[-1].index)
			return strf("%s and %s are both %s; give only one of them", shard[-1].name,
			            shard->name,
			            shard->count > 1 ? strf("shard %ld/%ld", shard->index, shard->count)
			                             : "whole runs of this branch and lane");
		found = planned_difference(first, shard);
	}
	SHARD_EACH (a, shards)
		SHARD_EACH (b, shards)
			found = found ? found : installed_difference(a, b);
	return found;
}

static const char *
missing_shards(struct shard_runs shards)
{
	const struct shard_run *next = shards.each, *end = shards.each + shards.count;
	long count = shards.each->count;
	size_t missing = (size_t)count - shards.count;
	struct list named = {0};

	for (long index = 1; index <= count && named.count < NAMED_MISSING; index++) {
		if (next < end && next->index == index)
			next++;
		else
			list_add(&named, strf("%ld/%ld", index, count));
	}
	if (!missing)
		return NULL;
	return strf("shard%s %s%s %s missing; give the run directory of every shard", plural(missing),
	            list_join(&named, ", "), missing > named.count ? " and more" : "",
	            missing > 1 ? "are" : "is");
}

struct merge_error
shards_check(struct shard_runs shards)
{
	const char *text = mismatch(shards);

	if (text)
		return (struct merge_error){EXIT_USAGE, text};
	text = missing_shards(shards);
	return (struct merge_error){text ? EXIT_TOOL : EXIT_PASSED, text};
}
