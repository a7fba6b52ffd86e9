#!/bin/sh
# Healthy nodes that are easy to misread raise no false alarm.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

check "the pack runs" exits 1 ct-run --no-shots "$root/tests/packs/unusual"
check "only the workflows with blocked outputs fail" json run/results.json \
	'[.summary.total, (.workflows[] | select(.status != "pass") | .name, .reason)]' '[12,"blocked_twins","blocked","refused_in_loop","node_error"]'
check "the witness saw all of it, and only an unlinked output is warned of" json run/results.json \
	'[[.levels[].unchecked[]], [.workflows[].findings[].rule]]' '[[],["short-return"]]'
check "a node's own prompt is not taken for the workflow" json run/jobs/nested_in_thread/verdict.json \
	'[.nodes[] | "\(.type):\(.state)"]' '["NestedInThread:ran","Show:ran"]'

loops() {
	json run/jobs/long_loop/verdict.json '[.nodes[] | select(.type == "Loop" and .state == "ran")] | length' 301
	test "$(du -sk run/jobs/long_loop | cut -f 1)" -lt 5000
	json run/jobs/refused_in_loop/verdict.json '[.node_type, (.error | length < 200)]' '["Show",true]'
}
check "a long loop leaves little evidence, and a node deep in a loop is named" loops
done_testing
