#!/bin/sh
# The demo, and the programs by hand and attached, on the real ComfyUI.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

demo() {
	sed 's/^levels = .*/levels = "all"/' "$root/tests/demo/comfy-test.toml" >all.toml
	exits 0 ct-run -c all.toml "$root/tests/demo"
	json run/results.json '[.levels[] | select(.status != "pass") | .name]' '["custom"]'
	json run/results.json '[.success, .summary.passed, .summary.on_stand_ins, .executed_nodes]' \
		'[true,4,1,["DemoBlur","DemoMeasure","DemoPlasma","DemoPosterize","DemoSoftAttention"]]'
	json run/results.json '[.levels[], .workflows[] | .findings[]]' '[]'
	lacks run/server.log 'Failed to initialize database'
	equal "$(find run/screenshots -name '*_executed.png' | wc -l | xargs)" 4
}
check "the demo pack passes every level, with a screenshot each" demo

faults=$root/tests/packs/faults
essence='[.workflows[] | select(.status != "skipped") | [.name, .status, .reason, .error, .exception_type, .line]]'
chosen='-W blocker_message -W count -W exception -W success'

# shellcheck disable=SC2086 # a list of options
by_hand() {
	exits 1 ct-run -d whole --no-shots $chosen "$faults"
	ct-init --no-shots $chosen "$faults"
	ct-install
	ct-register
	ct-convert
	for name in blocker_message count exception success; do
		ct-queue $name
		ct-watch $name
		ct-history $name || equal $? 1
	done
	exits 1 ct-report
	json run/results.json "$essence" "$(jq -c "$essence" whole/results.json)"
}
check "the sequence by hand gives ct-run's verdicts" by_hand

never_cached() {
	ct-queue count
	ct-queue count
	ct-watch count
	ct-history count
	json run/jobs/count/verdict.json '.outputs[0].text' 3
}
check "a workflow that is queued again really runs again" never_cached

# shellcheck disable=SC2086
attached() {
	exits 1 ct-run -d attached --no-shots $chosen --server-url "$(ct-serve start)" "$faults"
	json attached/results.json "$essence" "$(jq -c "$essence" whole/results.json)"
	has attached/logs/exception.log "deliberate failure"
	ct-serve status
}
check "attached, the verdicts are the same, and the server lives on" attached

done_testing
