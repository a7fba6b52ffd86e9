#!/bin/sh
# The scripts of the GitHub actions, called as their action.yml calls them, with a folder as origin.
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

export GIT_CONFIG_GLOBAL=/dev/null RUNNER_TEMP="$scratch/runner temp" RUNNER_OS=Linux RUNNER_ARCH=X64
export GITHUB_OUTPUT="$scratch/output" GITHUB_PATH="$scratch/path" GITHUB_SHA=c0ffee
export GITHUB_SERVER_URL=https://example.invalid GITHUB_REPOSITORY=owner/pack GITHUB_RUN_ID=7
actions=$root/.github/actions
mkdir "$RUNNER_TEMP"

output() {
	sed -n "s/^$1=//p" "$GITHUB_OUTPUT" | tail -n 1
}

no_code_from_inputs() {
	grep -h 'run: ' "$actions"/*/action.yml >commands
	# shellcheck disable=SC2016 # the shell's own variable
	refute grep -vE '^ *run: sh "\$GITHUB_ACTION_PATH/[a-z]+\.sh"( [a-z]+)?$' commands
	for action in "$actions"/*; do
		cat "$action"/*.sh >scripts
		grep -o 'INPUT_[A-Z]*' scripts | sort -u >used
		grep -o 'INPUT_[A-Z]*' "$action/action.yml" | sort -u | diff used -
	done
}
check "the actions run only their scripts, and hand them the variables that they read" no_code_from_inputs

sets_up() {
	mkdir source
	(cd "$root" && cp -Rp .github Makefile mk src lib man "$scratch/source")
	setup=source/.github/actions/setup/setup.sh
	sh $setup key
	key=$(output key)
	exits 0 sh $setup install
	exits 0 "$(cat "$GITHUB_PATH")/ct-run" --version
	no_file source/bin
	sh $setup key
	equal "$(output key)" "$key"
	echo 'this does not compile' >>source/src/ct-run.c
	exits 0 sh $setup install
	sh $setup key
	[ "$(output key)" != "$key" ]
}
check "setup builds once, outside the checkout, under a key that follows the sources" sets_up

# job STATUS SHARD: run the test action, and "upload" its run.
job() {
	export INPUT_PACK=faults INPUT_SHARD="$2" INPUT_OPTIONS="${INPUT_OPTIONS:---no-shots}"
	exits 0 sh "$actions/test/test.sh" plan
	PLANNED_KEY=$(output key)
	export PLANNED_KEY
	exits "$1" sh "$actions/test/test.sh" run
	mkdir -p "$RUNNER_TEMP/ct-runs"
	rm -rf "$RUNNER_TEMP/ct-runs/ct-run-${2%/*}"
	cp -R "$(output run)" "$RUNNER_TEMP/ct-runs/ct-run-${2%/*}"
}

tests_shards() {
	faults_pack 30 exception success
	# shellcheck disable=SC2016 # it must stay text
	odd='a $(touch ran) `touch ran`; "*.toml'
	cp faults/comfy-test.toml "$odd"
	INPUT_OPTIONS=$(printf ' --no-shots\r\n\n-c\n%s\n' "$odd")
	job 1 1/2
	key=$(output key)
	job 0 2/2
	equal "$(output key)" "$key"
	mkdir -p "$RUNNER_TEMP/ct-cache/bases/newer"
	echo '{}' >"$RUNNER_TEMP/ct-cache/bases/newer/entry.json"
	job 0 2/2
	[ "$(output key)" != "$key" ]
	json "$(output run)/plan.json" '[.shots, .run_url]' '[false,"https://example.invalid/owner/pack/actions/runs/7"]'
	json "$(output run)/plan.json" .config_file "$PWD/$odd"
	no_file ran
	INPUT_OPTIONS=--comfyui-version=v1 sh "$actions/test/test.sh" plan
	[ "$(output key)" != "$PLANNED_KEY" ]
}
check "test runs a shard with its options as text, and keeps ct-run's exit status" tests_shards

changed_pictures() {
	faults_pack 30 success
	git -C faults init -q
	git -C faults add .
	git -C faults -c user.name=test -c user.email=test@example.invalid commit -qm first
	export INPUT_PACK=faults INPUT_SHARD='' INPUT_OPTIONS=--since=HEAD GITHUB_STEP_SUMMARY="$scratch/summary"
	exits 0 sh "$actions/test/test.sh" plan
	output old-side-key >key
	has key "ct-old-side-$(git -C faults rev-parse HEAD)-"
	PLANNED_OLD_SIDE_KEY=$(cat key) exits 0 sh "$actions/test/test.sh" run
	output old-side-key >saved
	has saved "$(cat key)-"
	json "$(output run)/results.json" '.levels[-1] | [.name, .status]' '["since","pass"]'
	PICTURE_URL=https://example.invalid/7 exits 0 sh "$actions/test/test.sh" show
	has summary '](https://example.invalid/7)](https://example.invalid/7)'
	rm -rf faults/.git
}
check "with --since, the old side has a cache of its own, and the summary takes a picture" changed_pictures

artifact_of() {
	env INPUT_PACK=faults INPUT_NAME=results "$@" sh "$actions/test/test.sh" plan
	output artifact
}

artifact_names() {
	for variable in MATRIX_INDEX=0 MATRIX_INDEX=0 MATRIX_INDEX=1 GITHUB_JOB=b INPUT_SHARD=1/2 INPUT_OPTIONS=--novram; do
		artifact_of $variable
	done >names
	equal "$(sort -u names | grep -c '^ct-run-results-')" 5
}
check "no two jobs upload under one name, but a second attempt does" artifact_names

# publishes STATUS BRANCH
publishes() {
	(cd checkout && INPUT_BRANCH=$2 sh "$actions/publish/publish.sh") >out 2>err && actual=0 || actual=$?
	equal "$actual" "$1" || fail "$(cat out err)"
}

published() {
	git -C origin show "gh-pages:$1" >shown
}

move_runs_to() {
	for plan in "$RUNNER_TEMP"/ct-runs/*/plan.json; do
		jq --arg branch "$1" '.pack.branch = $branch' "$plan" >plan.json
		mv plan.json "$plan"
	done
}

first_publication() {
	git init -q --bare origin
	git init -q checkout
	echo '*.log' >checkout/.gitignore
	git -C checkout add .
	git -C checkout -c user.name=test -c user.email=test@example.invalid commit -qm pack
	git -C checkout remote add origin ../origin
	git -C checkout push -q origin HEAD:refs/heads/code
	publishes 1 ''
	[ -f "$RUNNER_TEMP/ct-site/index.html" ]
	equal "$(git -C origin for-each-ref | grep -c '')" 1
	publishes 1 gh-pages
	published .nojekyll
	published index.html
	has shown 'failed at execution_light'
	prints_nothing git -C checkout status --porcelain --ignored
}
check "publish pushes a failure too, and only when it is given a branch" first_publication

later_publication() {
	move_runs_to dev
	# shellcheck disable=SC2016 # for the hook
	printf '#!/bin/sh\n! mkdir "$0.refused" 2>/dev/null\n' >origin/hooks/pre-receive
	chmod +x origin/hooks/pre-receive
	publishes 1 gh-pages
	[ -d origin/hooks/pre-receive.refused ]
	published site.json
	json shown '[.lanes[].branch]' '[null,"dev"]'
	published "$(jq -r '.lanes[0].path' shown)/server.log"
	rm -r "$RUNNER_TEMP/ct-runs/ct-run-1"
	publishes 3 gh-pages
	published index.html
	has shown 'shard 1/2 is missing'
	equal "$(git -C origin rev-list --count gh-pages)" 3
}
check "it keeps other branches' results, tries a lost push again, and shows a missing shard" later_publication

missing_lane() {
	rm -r "$RUNNER_TEMP"/ct-runs/*
	mkdir static
	: >static/__init__.py
	printf '[test]\nlevels = ["syntax"]\n' >static/comfy-test.toml
	for lane in cpu cuda; do
		ct-run -q -d "$RUNNER_TEMP/ct-runs/$lane" static
		jq --arg lane $lane '.lane = $lane' "$RUNNER_TEMP/ct-runs/$lane/plan.json" >plan.json
		mv plan.json "$RUNNER_TEMP/ct-runs/$lane"
	done
	move_runs_to main
	publishes 0 gh-pages
	rm -r "$RUNNER_TEMP/ct-runs/cuda"
	echo X = 1 >static/__init__.py
	ct-run -q -d "$RUNNER_TEMP/ct-runs/cpu" static
	jq '.lane = "cpu" | .pack.branch = "main"' "$RUNNER_TEMP/ct-runs/cpu/plan.json" >plan.json
	mv plan.json "$RUNNER_TEMP/ct-runs/cpu"
	publishes 3 gh-pages
	published main/cuda/badge.svg
	has shown 'out of date'
	rm -r "$RUNNER_TEMP/ct-runs"
	GITHUB_REF_NAME=main publishes 3 gh-pages
	has err 'no job uploaded a run'
	published site.json
	json shown '[.lanes[] | select(.outdated) | .path | select(startswith("unnamed") | not)]' '["main/cpu","main/cuda"]'
}
check "a lane that was not uploaded, or all of them, fails the action and loses its green badge" missing_lane

refusals() {
	mkdir -p "$RUNNER_TEMP/ct-runs"
	cp -R "$(output run)" "$RUNNER_TEMP/ct-runs"
	before=$(git -C origin for-each-ref)
	publishes 2 code
	has err 'is not a site'
	publishes 2 'a b:c'
	rm -r "$RUNNER_TEMP/ct-runs"
	publishes 3 no-site-yet
	has err 'no job uploaded a run'
	equal "$(git -C origin for-each-ref)" "$before"
}
check "a branch that is not a site, a bad name and no runs for a new site change nothing" refusals
done_testing
