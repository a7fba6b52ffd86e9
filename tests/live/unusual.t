#!/bin/sh
# Healthy nodes that are easy to misread raise no false alarm.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

check "the pack runs" exits 1 ct-run --no-shots "$root/tests/packs/unusual"
check "only the workflow whose twin outputs are both blocked fails" json run/results.json \
	'[.summary.total, (.workflows[] | select(.status != "pass") | .name, .reason)]' '[10,"blocked_twins","blocked"]'
check "the witness saw all of it, and only an unlinked output is warned of" json run/results.json \
	'[[.levels[].unchecked[]], [.workflows[].findings[].rule]]' '[[],["short-return"]]'
check "a node's own prompt is not taken for the workflow" json run/jobs/nested_in_thread/verdict.json \
	'[.nodes[] | "\(.type):\(.state)"]' '["NestedInThread:ran","Show:ran"]'
done_testing
