#!/bin/sh
# Merge the downloaded runs into a site. With INPUT_BRANCH, the site is that branch of origin.
# The checkout's files, index and HEAD stay as they are.
set -eu
site=$RUNNER_TEMP/ct-site branch=${INPUT_BRANCH-} ATTEMPTS=5

stop() {
	echo "publish: $2" >&2
	echo "::error title=publish::$2"
	exit "$1"
}

in_site() (
	GIT_DIR=$(git rev-parse --absolute-git-dir)
	export GIT_DIR GIT_INDEX_FILE="$site.index" GIT_WORK_TREE="$site"
	cd "$site"
	git -c user.name=ct -c user.email=ct@example.invalid "$@"
)

# Sets $parent to the branch's commit, if it has one.
fetch_site() {
	heads=$(git ls-remote origin "refs/heads/$branch") || stop 3 "cannot reach origin; check the repository out first"
	[ -n "$heads" ] || return 0
	git fetch -q --no-tags origin "refs/heads/$branch" || stop 3 "cannot fetch $branch"
	parent=$(git rev-parse FETCH_HEAD)
	in_site read-tree --reset -u "$parent" || stop 3 "cannot unpack $branch"
}

push_site() {
	in_site add --all --force &&
		tree=$(in_site write-tree) &&
		commit=$(in_site commit-tree ${parent:+-p "$parent"} -m "Results for $GITHUB_SHA" "$tree") &&
		git push -q origin "$commit:refs/heads/$branch"
}

command -v ct-report >/dev/null || stop 2 "ct is not on PATH; use the setup action first"
[ -z "$branch" ] || git check-ref-format "refs/heads/$branch" || stop 2 "the input \"branch\" is no name for a branch"
# A lone artifact may be unpacked without a folder of its own.
set -- "$RUNNER_TEMP/ct-runs"
[ -f "$1/plan.json" ] || [ -f "$1/session.log" ] || set -- "$1"/*
# With none, the merge still marks the branch's old results as out of date.
uploaded=true
[ -d "$1" ] || { uploaded=false && set -- "$RUNNER_TEMP/ct-runs"; }

# Another job may push between our fetch and our push.
for _ in $(seq "$ATTEMPTS"); do
	rm -rf "$site" "$site.index"
	mkdir "$site"
	parent='' status=0
	[ -z "$branch" ] || fetch_site
	ct-report --merge -o "$site" "$@" || status=$?
	# A failure is published too, but not a branch that holds something else, or a merge that was cut short.
	if [ -z "$branch" ] || [ ! -f "$site/site.json" ] || [ ! -f "$site/index.html" ] || push_site; then
		$uploaded || stop 3 "no job uploaded a run; see why the test jobs failed"
		exit "$status"
	fi
done
stop 3 "cannot push to $branch; give the job the permission \"contents: write\""
