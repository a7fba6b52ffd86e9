#include "merge/site.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/home.h"
#include "base/lock.h"
#include "base/text.h"
#include "merge/column.h"
#include "merge/compatible.h"
#include "merge/index.h"
#include "merge/join.h"
#include "merge/outdated.h"
#include "report/badge.h"
#include "report/github.h"
#include "report/results.h"
#include "report/wording.h"
#include "run/rundir.h"
#include "run/status.h"

#define MANIFEST "site.json"
/* Has GitHub Pages serve every file as it is, and carries the lock. */
#define NO_JEKYLL ".nojekyll"
#define NO_BRANCH "unnamed"
#define PLAIN "abcdefghijklmnopqrstuvwxyz0123456789_-."
#define MAX_PLAIN_BYTES 80

bool site_merging;
const char *site_name;

static char *
site_path(const char *file)
{
	return strf("%s/%s", site_name, file);
}

/* Distinct for distinct names, even where case is ignored, and fit for a URL as it is. */
static const char *
folder_for(const char *name)
{
	if (!name || !*name)
		return NO_BRANCH;
	size_t length = strlen(name);
	char *plain = copy_bytes(name, length < MAX_PLAIN_BYTES ? length : MAX_PLAIN_BYTES);
	for (char *at = plain; *at; at++) {
		if (*at >= 'A' && *at <= 'Z')
			*at = (char)(*at - 'A' + 'a');
		if (!strchr(PLAIN, *at) || (at == plain && (*at == '.' || *at == '-')))
			*at = at == plain ? '_' : '-';
	}
	bool reserved = same(name, NO_BRANCH) || same(name, MANIFEST) || same(name, "index.html");
	return same(plain, name) && !reserved ? plain : strf("%s~%s", plain, text_digest(name, length));
}

static const char *
lane_path(const char *branch, const char *lane)
{
	return strf("%s/%s", folder_for(branch), folder_for(lane));
}

static int
by_place(const void *left, const void *right)
{
	const struct shard_run *a = left, *b = right;

	if (!a->lane || !b->lane)
		return !a->lane - !b->lane;
	int order = strcmp(lane_path(a->branch, a->lane), lane_path(b->branch, b->lane));

	return order ? order : (a->index > b->index) - (a->index < b->index);
}

static struct shard_run *
open_runs(const struct list *runs)
{
	struct shard_run *shards = allocate(runs->count * sizeof(*shards));
	const char *site = path_absolute(site_name);

	for (size_t i = 0; i < runs->count; i++) {
		const char *run = path_absolute(runs->items[i]);
		if (path_within(run, site) || path_within(site, run))
			die(EXIT_USAGE,
			    "the site %s and the run %s lie one within the other; name another -o", site_name,
			    runs->items[i]);
		shards[i] = shard_open(runs->items[i]);
	}
	qsort(shards, runs->count, sizeof(*shards), by_place);
	return shards;
}

/* A site that was fetched could otherwise have us read, write or remove what lies outside it. */
static void
refuse_links(const char *file)
{
	struct stat status;

	if (lstat(site_path(file), &status) == 0 && S_ISLNK(status.st_mode))
		die(EXIT_USAGE, "%s is a link, which ct did not make; remove it", site_path(file));
	if (strchr(file, '/'))
		refuse_links(path_parent(file));
}

/* earlier is the lane's entry in the old manifest, if it is kept. */
static void
enter_lane(json *lanes, const char *branch, const char *lane, const json *earlier)
{
	json *entry = json_set(lanes, lane_path(branch, lane), json_new_object());

	json_set_string(entry, "branch", branch);
	json_set_string(entry, "lane", lane);
	json_set_string(entry, "path", lane_path(branch, lane));
	json_set_string(entry, "problem", json_string(earlier, "problem"));
	json_set_string(entry, "outdated", json_string(earlier, "outdated"));
	refuse_links(strf("%s/results.json", lane_path(branch, lane)));
	refuse_links(strf("%s/plan.json", lane_path(branch, lane)));
}

/* Keep other merges out. Returns the lanes that are there, by path; one whose folder was removed is gone. */
static json *
lock_site(void)
{
	json *lanes = json_new_object();

	if (file_exists(site_name) && !is_folder(site_name))
		die(EXIT_USAGE, "%s is a file; name a folder for the site with -o", site_name);
	refuse_links(MANIFEST);
	refuse_links(NO_JEKYLL);
	if (folder_names(site_name).count &&
	    json_number(json_load(site_path(MANIFEST)), "ct_site") != RUN_FORMAT)
		die(EXIT_USAGE, "%s is not a site of this ct's and is not empty; name another with -o",
		    site_name);
	if (lock_take(site_path(NO_JEKYLL)) < 0)
		die(EXIT_USAGE, "%s is in use by another merge; wait for it, or name another with -o",
		    site_name);
	JSON_EACH (old, json_get(json_load(site_path(MANIFEST)), "lanes")) {
		const char *branch = json_string(old, "branch"), *lane = json_string(old, "lane");
		if (lane && is_folder(site_path(lane_path(branch, lane))))
			enter_lane(lanes, branch, lane, old);
	}
	return lanes;
}

static json *
save_manifest(const json *lanes, const struct list *problems)
{
	json *manifest = json_new_object();

	json_set_number(manifest, "ct_site", RUN_FORMAT);
	json *entries = json_set(manifest, "lanes", json_new_array());
	JSON_EACH_KEY (path, lane, lanes)
		json_add(entries, json_share(lane));
	json_set(manifest, "problems", json_new_strings(problems));
	json_save(site_path(MANIFEST), manifest);
	return manifest;
}

static json *
lane_load(const json *lane, const char *file)
{
	return json_load(site_path(strf("%s/%s", json_string(lane, "path"), file)));
}

static void
lane_write(const json *lane, const char *file, const char *text)
{
	file_write(site_path(strf("%s/%s", json_string(lane, "path"), file)), text, strlen(text));
}

static void
assign_columns(struct shard_run *runs, size_t count, const json *lanes)
{
	json *held = json_new_array();

	JSON_EACH_KEY (path, lane, lanes) {
		json *column = json_add(held, json_new_object());
		json_carry(column, lane, "branch");
		json_carry(column, lane, "lane");
		json_set(column, "plan", lane_load(lane, "plan.json"));
	}
	columns_assign(runs, count, held);
	qsort(runs, count, sizeof(*runs), by_place);
}

/* A branch holds one pack, whose results the runs of another must not replace. */
static void
refuse_other_pack(struct shard_runs given, const json *lanes)
{
	JSON_EACH_KEY (path, lane, lanes) {
		const json *held = lane_load(lane, "plan.json");
		const struct shard_run *other = NULL;
		bool is_known = false;
		SHARD_EACH (shard, given) {
			if (!same_branch(shard->branch, json_string(lane, "branch")))
				continue;
			if (packs_difference(held, shard->plan))
				other = shard;
			else
				is_known = true;
		}
		if (other && !is_known)
			die(EXIT_USAGE,
			    "%s and %s are runs of different packs, %s; name another site with -o, or remove "
			    "%s if the pack was renamed",
			    site_path(path), other->name, packs_difference(held, other->plan),
			    path_parent(site_path(path)));
	}
}

static void
report_problem(const char *subject, const char *state, const char *cause)
{
	warn("%s: %s: %s", subject, state, cause);
	github_tell_error(strf("%s: %s", subject, state), cause, NULL, 0);
}

static struct shard_runs
lane_from(const struct shard_run *first, const struct shard_run *end)
{
	struct shard_runs lane = {first, 1};

	while (first + lane.count < end && same(lane_path(first[lane.count].branch, first[lane.count].lane),
	                                        lane_path(first->branch, first->lane)))
		lane.count++;
	return lane;
}

/* The old result goes even when there is no new one, so that it cannot pass for it. */
static enum exit_code
replace_lane(struct shard_runs shards, json *lanes)
{
	const char *path = lane_path(shards.each->branch, shards.each->lane), *folder = site_path(path);
	struct merge_error error = shards_check(shards);

	file_remove(folder);
	if (error.code == EXIT_PASSED) {
		say("== %s", path);
		return shards_join(shards, folder);
	}
	report_problem(path, "not merged", error.text);
	json_set_string(json_get(lanes, path), "problem", error.text);
	lane_write(json_get(lanes, path), "not-merged.txt", strf("%s\n", error.text));
	return error.code;
}

/* Returns their exit codes, by path. */
static json *
replace_lanes(struct shard_runs placed, json *lanes)
{
	json *codes = json_new_object();

	for (const struct shard_run *next = placed.each, *end = next + placed.count; next < end;) {
		struct shard_runs lane = lane_from(next, end);
		json_set_number(codes, lane_path(next->branch, next->lane), replace_lane(lane, lanes));
		next += lane.count;
	}
	return codes;
}

/* The exit code of a lane that an earlier merge left. */
static enum exit_code
kept_code(const json *lane)
{
	const json *results = lane_load(lane, "results.json");

	if (json_flag(results, "success"))
		return EXIT_PASSED;
	report_problem(json_string(lane, "path"), "kept from an earlier merge",
	               json_string_or(lane, "problem", "it did not pass"));
	return fault_of_failed(results);
}

/* Whether its result is up to date. The manifest and the badge are made to say so. */
static bool
check_lane(struct shard_runs given, json *lane)
{
	const json *plan = lane_load(lane, "plan.json");
	const char *path = json_string(lane, "path");
	const json *results = results_load(site_path(path));
	const char *cause =
	    plan ? outdated_because(given, json_string(lane, "branch"), json_string(lane, "lane"), plan)
	         : NULL;

	if (cause) {
		cause =
		    strf("%s; merge a new run of it, or retire it by removing %s from the site", cause, path);
		report_problem(path, "out of date", cause);
	}
	json_set_string(lane, "outdated", cause);
	if (cause || results)
		lane_write(lane, "badge.svg", badge_text(index_lane_result(lane, results)));
	return !cause;
}

bool
site_is_asked_for(const struct list *runs)
{
	if (!site_merging && (site_name || runs->count))
		die(EXIT_USAGE, "-o and RUN go with --merge; to report on one run, name it with -d");
	if (site_merging && !(site_name && runs->count))
		die(EXIT_USAGE, "usage: %s --merge -o DIR RUN...", program_name);
	return site_merging;
}

int
site_merge(const struct list *runs)
{
	struct shard_run *opened = open_runs(runs);
	struct shard_runs given = {opened, runs->count}, placed = {given.each, 0};
	enum exit_code worst = EXIT_PASSED;
	struct list problems = {0};

	SHARD_EACH (shard, given) {
		if (shard->lane)
			placed.count++;
		else
			list_add(&problems, shard->problem);
	}
	if (!placed.count && !file_exists(site_path(MANIFEST)))
		die(EXIT_USAGE, "%s", list_join(&problems, "\n"));
	need_program("jq");
	json *lanes = lock_site();
	refuse_other_pack(placed, lanes);
	assign_columns(opened, placed.count, lanes);
	SHARD_EACH (shard, placed)
		enter_lane(lanes, shard->branch, shard->lane, NULL);
	save_manifest(lanes, &problems);
	file_remove(site_path("index.html"));
	const json *codes = replace_lanes(placed, lanes);
	LIST_EACH (problem, problems) {
		report_problem("a run", "not merged", problem);
		worst = EXIT_USAGE;
	}
	size_t count = 0, passed = 0, partial = 0;
	JSON_EACH_KEY (path, lane, lanes) {
		if (!merge_concerns_branch(given, json_string(lane, "branch")))
			continue;
		enum exit_code code =
		    json_has(codes, path) ? (enum exit_code)json_number(codes, path) : kept_code(lane);
		if (!check_lane(given, lane))
			code = EXIT_TOOL;
		worst = code > worst ? code : worst;
		bool is_partial = code == EXIT_PASSED && wording_is_partial(results_load(site_path(path)));
		partial += is_partial;
		passed += code == EXIT_PASSED && !is_partial;
		count++;
	}
	index_publish(site_name, save_manifest(lanes, &problems));
	say_as(worst != EXIT_PASSED ? TONE_BAD
	       : partial            ? TONE_DOUBTFUL
	                            : TONE_GOOD,
	       "Lanes:    ", "%zu of %zu passed%s", passed, count,
	       partial ? strf(", %zu partly tested", partial) : "");
	say("%-10s %s", "Site:", path_absolute(site_path("index.html")));
	return (int)worst;
}
