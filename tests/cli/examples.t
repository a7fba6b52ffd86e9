#!/bin/sh
# The examples of ct(7), taken from the page and run on the replay server.
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_COMMITTER_NAME=test EMAIL=test@example.invalid
export PARALLEL=--will-cite

# example HEADING: the display under it, as example.sh.
example() {
	sed -n "/^\\.Ss $1\$/,/^\\.Ed/p" "$root/man/ct.7" | sed '1,/^\.Bd/d; $d; s/\\e/\\/g' >"$scratch/example.sh"
	[ -s "$scratch/example.sh" ] || fail "ct(7) has no example under \"$1\""
}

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
	example 'One step for each program'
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
	example 'A sweep over many packs'
	pack packs/pack success
	pack 'packs/no nodes' success
	mkdir packs/empty
	exits 0 sh example.sh
	equal "$(sed -E "s/ .* '?packs\\// /; s/'\$//" out | sort | tr '\n' ,)" 'config empty,fail no nodes,pass pack,'
	json runs/pack/results.json .success true
}
check "a sweep over many packs" sweep

shards() {
	example Shards
	pack pack exception success
	exits 1 sh example.sh
	json site/*/*/results.json '[.workflows[] | .status]' '["fail","pass"]'
}
check "shards" shards

# revise SUBJECT
revise() {
	echo "$1" >comfyui/revision
	git -C comfyui add .
	git -C comfyui commit -qm "$1"
}

bisect() {
	example 'The commit of ComfyUI that broke a pack'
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
