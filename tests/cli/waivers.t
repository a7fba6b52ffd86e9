#!/bin/sh
# Waivers, broken marks and coverage's allowances, on the replay server.
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

# given WORKFLOWS LINE...: the faults pack with these workflows, and these lines after [test.workflows].
given() {
	# shellcheck disable=SC2086 # several names
	faults_pack 30 $1
	shift
	printf '%s\n' "$@" >>faults/comfy-test.toml
}

results() {
	json run/results.json "$@"
}

by_workflow() {
	given 'success save_image' '[test.expect."s*"]' 'assert = "false"' '[test.lint.workflows]' '"succ*" = "assertion"'
	exits 1 ct-run --no-shots faults
	results '[[.workflows[] | [.name, .status]], [.waived[] | [.of, .rule, .waiver]]]' \
		'[[["save_image","fail"],["success","pass"]],[["success","assertion","[test.lint.workflows] succ* = \"assertion\""]]]'
	has out 'Waived:    1'
}
check "a waiver for one workflow leaves the other to fail, and stays visible" by_workflow

severities() {
	given too_few_outputs_unused '[test.lint]' 'error = ["short-return"]'
	exits 1 ct-run --no-shots faults
	results '.workflows[0] | [.reason, .findings[0].severity]' '["unexpected","error"]'
	given success '[test.expect.success]' 'assert = "false"' '[test.lint]' 'warning = ["assertion"]'
	exits 0 ct-run --no-shots faults
	results '[.workflows[0].findings[].severity]' '["warning"]'
}
check "a workflow's warning can be made an error, and its error a warning" severities

broken() {
	given 'exception success' '[test.expect.exception]' 'broken = "not ported yet"'
	exits 0 ct-run --no-shots faults
	results '.workflows[0] | [.status, .reason]' '["skipped","known_broken"]'
	has out 'known to be broken (not ported yet)'
	exits 0 ct-run --no-shots -W exception faults
	given success '[test.expect.success]' 'broken = "not ported yet"'
	exits 1 ct-run --no-shots faults
	has out 'it passes, but is marked as broken'
}
check "a workflow that is marked as broken does not fail the run, until it passes" broken

# covers STATUS LINE...: a pack of four nodes, one of which is in a workflow.
covers() {
	status=$1
	shift
	mkdir -p small/workflows
	echo 'NODE_CLASS_MAPPINGS = {"A": object, "B": object, "BB": object, "C": object}' >small/__init__.py
	echo '{"1": {"class_type": "A", "inputs": {}}}' >small/workflows/a.json
	printf '%s\n' '[test]' 'levels = ["coverage"]' "$@" >small/comfy-test.toml
	exits "$status" ct-run small
}

coverage() {
	covers 1 '[test.lint.nodes]' 'B = ["unused-node"]'
	results '[(.levels[0].findings, .waived) | length]' '[2,1]'
	covers 0 '[test.coverage]' 'exempt = ["B", "BB", "C"]'
	has out '1 of 4 nodes used'
	covers 1 '[test.coverage]' 'threshold = 26'
	covers 0 '[test.coverage]' 'threshold = 25'
	covers 0 '[test.coverage]' 'threshold = 50' 'exempt = ["B", "C"]'
}
check "coverage takes a waiver for a node, exemptions and a threshold" coverage

matching_nothing() {
	covers 0 '[test.coverage]' 'threshold = 0' '[test.lint.nodes]' 'D = "unused-node"'
	results .warnings '["[test.lint.nodes] D = \"unused-node\" matches no finding of this run; correct or remove it"]'
	has err 'matches no finding'
	covers 2 '[test.lint.workflows]' '"b*" = "assertion"'
	has err '"b*" matches no workflow'
	covers 2 '[test.lint.nodes]' 'A = "input-changd"'
	has err 'did you mean "input-changed"?'
}
check "a waiver that matches nothing is said" matching_nothing

every_rule() {
	rules=$(sed -n '/^.Sh FINDINGS/,$s/^\.It Cm //p' "$root/man/ct-findings.7" | tr -s ' ,' '\n' | grep '^[a-z]' | jq -Rsc 'split("\n")[:-1]')
	covers 0 '[test.lint]' "ignore = $rules"
}
check "every rule of the manual can be waived" every_rule
done_testing
