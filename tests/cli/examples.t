#!/bin/sh
# The examples of the manual, taken from its pages and run on the replay server.
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"
# shellcheck source=tests/lib/manual.sh
. "$root/tests/lib/manual.sh"

export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_COMMITTER_NAME=test EMAIL=test@example.invalid
export PARALLEL=--will-cite

# pack FOLDER WORKFLOW...: the replay server knows a pack's nodes by the name of its folder.
pack() {
	folder=$1
	shift
	faults_pack 30 "$@"
	rm -rf "$folder"
	mkdir -p "$(dirname "$folder")"
	mv faults "$folder"
}
sed 's/custom_nodes\.faults/custom_nodes.pack/' "$root/tests/replay/object_info.json" >comfyui/object_info.json

steps() {
	example steps >example.sh
	pack pack success
	mv pack/workflows/success.json pack/workflows/basic.json
	# Through a pipe, as in CI: a step that left its output open would never end.
	while IFS= read -r step; do
		{ sh -c "$step" 2>&1 </dev/null && echo "step passed"; } | cat >step.log
		has step.log "step passed"
	done <example.sh
	json run/results.json '[.success, .workflows[0].screenshot]' '[true,"screenshots/basic_executed.png"]'
	within 10 no_processes
}
check "one step for each program" steps

sweep() {
	example sweep >example.sh
	pack packs/pack success
	pack 'packs/no nodes' success
	mkdir packs/empty
	exits 0 sh example.sh
	equal "$(sed -E "s/ .* '?packs\\// /; s/'\$//" out | sort | tr '\n' ,)" 'config empty,fail no nodes,pass pack,'
	json runs/pack/results.json .success true
}
check "a sweep over many packs" sweep

shards() {
	example shards >example.sh
	pack pack exception success
	exits 1 sh example.sh
	json site/*/*/results.json '[.workflows[] | .status]' '["fail","pass"]'
}
check "shards" shards

# enter_pack: a pack whose one workflow is called basic, with the default run directory.
enter_pack() {
	pack pack success
	cd pack
	mv workflows/success.json workflows/basic.json
	unset CT_DIR
}

one_liners() {
	enter_pack
	follows 0 list-workflows
	equal "$(cat out)" basic
	example open-python >script
	echo 'print("opened")' | exits 0 sh script
	has out opened
	prints_as_shown 0 serve
	ct-serve stop
	printf '[test]\nlevels = ["execution"]\nres = 360\n' >comfy-test.toml
	follows 0 record
	test -s comfy-test-results/videos/basic/driver.mp4
	follows 0 success
	printf '[test]\nlevels = ["coverage", "registration"]\n' >comfy-test.toml
	follows 1 cover
	has out 'FAIL coverage'
}
check "listing workflows, opening Python, serving, recording and covering by hand" one_liners

other_servers() {
	enter_pack
	mkdir -p "$scratch/home/ComfyUI/.venv/bin"
	cp -R "$CT_COMFYUI/." "$scratch/home/ComfyUI"
	ln -s "$CT_PYTHON" "$scratch/home/ComfyUI/.venv/bin/python"
	example own-environment | sed "s|~|$scratch/home|g" >script
	exits 0 sh script
	outside_server
	example attach | sed "s|http://.*|$url|" >script
	exits 0 sh script
	json comfy-test-results/results.json .provenance.install_mode attach
}
check "an environment and a server of one's own" other_servers

failures() {
	pack pack exception success
	exits 1 ct-run --no-shots pack
	follows 0 failures
	has out 'exception: node_error'
}
check "listing a run's failures" failures

release() {
	enter_pack
	printf '[test]\nlevels = ["registration"]\n' >comfy-test.toml
	git init -q && git add . && git commit -qm first && git tag v1.4.0
	follows 0 release
	json ../old/results.json .pack.branch v1.4.0
}
check "comparing with a release" release

configs() {
	enter_pack
	mkdir assets
	cp workflows/basic.json workflows/upscale_8k.json
	for name in config-typical config-javascript config-lint config-repeat; do
		example "$name" >comfy-test.toml
		exits 0 ct-run -n
		prints_nothing cat err
	done
	printf '[test]\nlevels = ["syntax"]\n[test.lint]\nerror = ["torch-load"]\n' >comfy-test.toml
	{ echo 'import torch' && example ignore-comment; } >__init__.py
	exits 0 ct-run
	sed 's/#.*//' __init__.py >other.py
	exits 1 ct-run
}
check "the configs are valid, and the comment turns a rule off" configs

node_packs() {
	enter_pack
	example node-packs >comfy-env-root.toml
	for name in one two; do
		git init -q "$scratch/hub/owner/$name"
		git -C "$scratch/hub/owner/$name" commit -q --allow-empty -m first
		git -C "$scratch/hub/owner/$name" tag v1.2
	done
	export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.$scratch/hub/.insteadOf" GIT_CONFIG_VALUE_0=https://github.com/
	ct-init
	ct-install
	test -d "$(jq -r .facts.custom_nodes_dir comfy-test-results/steps/install.json)/two"
}
check "other packs are installed" node_packs

github() {
	example github | sed 's|--github|& --ct-repository owner/ct --ct-revision v1|' >example.sh
	sh -e example.sh
	mv .github/workflows/ct.yml test.yml
	actionlint test.yml
	for action in $(sed -n 's|.*owner/ct/\(.*\)@v1|\1|p' test.yml | tr '\n' ' ' | grep .); do test -f "$root/$action/action.yml"; done
}
if command -v actionlint >/dev/null; then
	check "the job for GitHub is valid, and its actions exist" github
else
	skip "the job for GitHub" "there is no actionlint; make lint fetches it"
fi

all_used() {
	equal "$(cat "$root"/man/* | grep -c '^\.\\" example: ')" "$(cat "$root"/man/* | grep -c '^\.Bd -literal')"
	sed -n 's/^\.\\" example: //p' "$root"/man/* >names
	while IFS= read -r name; do
		grep -qE "(example|follows .|prints_as_shown .|for name in.*) $name( |;|\)|\$)" "$root"/tests/*/*.t || fail "no test runs $name"
	done <names
}
check "every display has a name, and a test" all_used

# revise SUBJECT
revise() {
	echo "$1" >comfyui/revision
	git -C comfyui add .
	git -C comfyui commit -qm "$1"
}

bisect() {
	example bisect >example.sh
	pack pack success
	printf '[test]\nlevels = ["registration"]\n' >pack/comfy-test.toml
	git -C comfyui init -q
	revise first
	git -C comfyui tag good
	revise harmless
	# git tries the middle first. Counted as bad, it would lead the search away from the culprit.
	cp comfyui/main.py main.py
	echo 'raise SystemExit("does not start")' >comfyui/main.py
	revise "does not start"
	revise "still does not start"
	cp main.py comfyui/main.py
	revise "starts again"
	cp "$root/tests/replay/object_info.json" comfyui/
	revise "loses the nodes"
	culprit=$(git -C comfyui rev-parse HEAD)
	revise last
	exits 0 env good=good sh -c 'cd comfyui && . ../example.sh'
	has out "$culprit is the first bad commit"
	has out "ct or its environment failed"
}
check "git bisect finds the commit that broke the pack, past those that cannot be tested" bisect

bisect_aborts() {
	echo 'levels = [' >pack/comfy-test.toml
	exits 0 env good=good sh -c 'cd comfyui && . ../example.sh'
	lacks out "first bad commit"
	equal "$(grep -c comfy-test.toml: err)" 1
}
check "a wrong configuration ends the search" bisect_aborts
done_testing
