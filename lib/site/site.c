#include "site/site.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/home.h"
#include "base/lock.h"
#include "base/text.h"
#include "run/rundir.h"
#include "site/agreement.h"
#include "site/assembly.h"
#include "site/index.h"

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
	const struct share *a = left, *b = right;
	int order = strcmp(lane_path(a->branch, a->lane), lane_path(b->branch, b->lane));

	return order ? order : (a->index > b->index) - (a->index < b->index);
}

static struct share *
open_runs(const struct list *runs)
{
	struct share *shares = allocate(runs->count * sizeof(*shares));
	const char *site = path_absolute(site_name);

	for (size_t i = 0; i < runs->count; i++) {
		const char *run = path_absolute(runs->items[i]);
		if (path_within(run, site) || path_within(site, run))
			die(EXIT_USAGE,
			    "the site %s and the run %s lie one within the other; name another -o", site_name,
			    runs->items[i]);
		shares[i] = share_open(runs->items[i]);
	}
	qsort(shares, runs->count, sizeof(*shares), by_place);
	return shares;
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

static void
enter_lane(json *lanes, const char *branch, const char *lane, const char *problem)
{
	json *entry = json_set(lanes, lane_path(branch, lane), json_new_object());

	json_set_string(entry, "branch", branch);
	json_set_string(entry, "lane", lane);
	json_set_string(entry, "path", lane_path(branch, lane));
	json_set_string(entry, "problem", problem);
	refuse_links(strf("%s/results.json", lane_path(branch, lane)));
}

/* Keep other merges out. Returns the lanes that are there, by path; one whose folder was removed is gone. */
static json *
claim_site(void)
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
			enter_lane(lanes, branch, lane, json_string(old, "problem"));
	}
	return lanes;
}

static json *
save_manifest(const json *lanes)
{
	json *manifest = json_new_object();

	json_set_number(manifest, "ct_site", RUN_FORMAT);
	json *entries = json_set(manifest, "lanes", json_new_array());
	JSON_EACH_KEY (path, lane, lanes)
		json_add(entries, json_share(lane));
	json_save(site_path(MANIFEST), manifest);
	return entries;
}

static struct shares
lane_from(const struct share *first, const struct share *end)
{
	struct shares lane = {first, 1};

	while (first + lane.count < end && same(lane_path(first[lane.count].branch, first[lane.count].lane),
	                                        lane_path(first->branch, first->lane)))
		lane.count++;
	return lane;
}

/* The old result goes even when there is no new one, so that it cannot pass for it. */
static enum exit_code
replace_lane(struct shares shares, json *lanes)
{
	const char *path = lane_path(shares.each->branch, shares.each->lane), *folder = site_path(path);
	struct objection objection = shares_objection(shares);

	file_remove(folder);
	if (objection.code == EXIT_PASSED) {
		say("== %s", path);
		return assemble_run(shares, folder);
	}
	warn("%s: %s", path, objection.text);
	json_set_string(json_get(lanes, path), "problem", objection.text);
	const char *note = strf("%s\n", objection.text);
	file_write(strf("%s/not-merged.txt", folder), note, strlen(note));
	return objection.code;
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
	struct shares given = {open_runs(runs), runs->count};
	const struct share *end = given.each + given.count;
	enum exit_code worst = EXIT_PASSED;
	size_t count = 0, passed = 0;

	need_program("jq");
	json *lanes = claim_site();
	SHARE_EACH (share, given)
		enter_lane(lanes, share->branch, share->lane, NULL);
	save_manifest(lanes);
	file_remove(site_path("index.html"));
	for (const struct share *next = given.each; next < end; count++) {
		struct shares lane = lane_from(next, end);
		enum exit_code code = replace_lane(lane, lanes);
		worst = code > worst ? code : worst;
		passed += code == EXIT_PASSED;
		next += lane.count;
	}
	index_publish(site_name, save_manifest(lanes));
	say_as(worst == EXIT_PASSED ? TONE_GOOD : TONE_BAD, "Lanes:    ", "%zu of %zu passed", passed, count);
	say("%-10s %s", "Site:", path_absolute(site_path("index.html")));
	return (int)worst;
}
