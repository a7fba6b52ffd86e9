#!/bin/sh
# ct-run --watch: each edit reruns what it affects, and nothing else.
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"
# shellcheck source=tests/lib/watch.sh
. "$root/tests/lib/watch.sh"

recorded=$root/tests/packs/faults/workflows
faults_pack 30 slow success
start_watching --no-shots faults

boots() {
	equal "$(grep -c 'To see the GUI' run/server.log)" "$1"
}

prompt_of() {
	jq -r '.prompt_id | values' "run/jobs/$1/verdict.json"
}

installed() {
	echo "$(jq -r .facts.pack_dir run/steps/install.json)/$1"
}

first_round() {
	await_rounds 1
	json run/results.json '[.success, .provenance.warm_start]' '[true,true]'
}
check "the first round is a whole run" first_round

workflow_edit() {
	before=$(prompt_of slow)
	after_edit cp "$recorded/exception.json" faults/workflows/success.json
	equal "$(verdicts)" "slow:pass success:node_error"
	equal "$(prompt_of slow)" "$before"
	after_edit mv faults/workflows/success.json faults/workflows/renamed.json
	equal "$(verdicts)" "renamed:node_error slow:pass"
	after_edit rm faults/workflows/renamed.json
	json run/results.json .success true
	boots 1
}
check "a changed, new or removed workflow needs no restart, and no other runs" workflow_edit

example_edit() {
	before=$(prompt_of slow)
	after_edit cp "$recorded/exception.json" faults/sample.json
	equal "$(verdicts)" "slow:pass sample:node_error"
	after_edit cp faults/workflows/slow.json faults/sample.json
	equal "$(prompt_of slow)" "$before"
	has watch.out 'Left out:  sample.json (duplicate)'
	after_edit rm faults/sample.json
	equal "$(verdicts)" "slow:pass"
}
check "an example outside the usual folders is followed too" example_edit

reference_edit() {
	before=$(prompt_of slow)
	after_edit sh -c 'mkdir -p references/gone && : >references/gone/a.png && mv references faults/comfy-test-references'
	test "$(prompt_of slow)" != "$before"
	boots 1
}
check "a reference reruns the workflows, without a restart" reference_edit

python_edit() {
	before=$(prompt_of slow)
	after_edit sh -c 'mkdir sub && echo "x = 1" >sub/new.py && : >sub/old.py && mv sub faults'
	has "$(installed sub/new.py)" "x = 1"
	test "$(prompt_of slow)" != "$before"
	after_edit rm faults/sub/new.py
	no_file "$(installed sub/new.py)"
	boots 3
	equal "$(grep -c 'pass install' watch.out)" 1
}
check "a Python file restarts the server and reruns the workflows, without an install" python_edit

data_edit() {
	before=$(prompt_of slow)
	after_edit write faults/workflows/presets.json '{"ok": true}'
	test "$(prompt_of slow)" != "$before"
	before=$(prompt_of slow)
	after_edit write faults/workflows/presets.json '{"ok": '
	test "$(prompt_of slow)" != "$before"
	after_edit rm faults/workflows/presets.json
}
check "data in a workflow folder reruns every workflow" data_edit

rerun() {
	after_edit cp "$recorded/exception.json" 'faults/workflows/#1.json'
	exits 1 sh -c "$(sed -n 's/^  rerun: //p' watch.out | tail -n 1)"
	json run/rerun/results.json '[.workflows[].status]' '["fail","skipped"]'
	after_edit rm 'faults/workflows/#1.json'
}
check "a workflow may start with #, and its rerun command works beside the watch" rerun

searched_edit() {
	after_edit mv faults/workflows faults/Examples
	before=$(prompt_of slow)
	mkdir deep
	cp "$recorded/success.json" deep/new.json
	after_edit mv deep faults/Examples
	json run/jobs/new/verdict.json .status pass
	equal "$(prompt_of slow)" "$before"
	after_edit mv faults/Examples faults/workflows
}
check "a new workflow that only the search finds runs alone" searched_edit

config_edit() {
	cp faults/comfy-test.toml good.toml
	after_edit sh -c 'echo "timout = 1" >>faults/comfy-test.toml'
	has watch.out 'timout'
	changed comfy-test.toml
	no_file run/results.json
	after_edit cp good.toml faults/comfy-test.toml
	json run/results.json .success true
}
check "a broken config withdraws the pass, and mending it starts over" config_edit

kill "$watcher"
wait "$watcher" 2>/dev/null
check "a signal leaves the last results" json run/results.json .success true
check "and no process" no_processes

done_testing
