#!/bin/sh
# Expectations, references and repeats, in two boots: one for each execution level.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

cp -R "$root/tests/packs/moody" moody

of() {
	json run/results.json ".workflows[] | select(.name == \"$1\") | $2" "$3"
}

healthy() {
	exits 1 ct-run --no-shots moody
	of steady '[.status, .findings, [.expectations[].met]]' '["pass",[],[true,true,true,true]]'
	of raising '[.status, .reason]' '["pass",null]'
	of black '[.status, .findings[].rule]' '["pass","black-image","black-image"]'
}
check "a steady workflow and an expected error pass, and a black image is a warning" healthy

repeats() {
	of restless '[.status, .findings[].rule]' '["pass","defeats-cache"]'
	of restless '.findings[0].message | startswith("MoodyImage (node 1)")' true
	of drifting '[.status, (.comparisons[] | .node, .index)]' '["pass","3",0,"4",0]'
	of drifting '[.findings[].rule] | unique' '["not-repeatable"]'
	of once '[.reason, .node_id, .exception_type, (.outputs | length)]' '["node_error","1","ValueError",3]'
	has run/jobs/once/events.ndjson execution_success
}
check "repeating finds the node that defeats the cache, the drift and the second run's failure" repeats

references() {
	exits 1 ct-expect --accept
	equal "$(cd moody/comfy-test-references && echo *)" "black drifting restless shaded steady"
	sed s/execution_light/execution/ "$root/tests/packs/moody/comfy-test.toml" >moody/comfy-test.toml
	exits 1 env MOODY_SHADE=0.9 ct-run -W shaded -W steady moody
	of steady '[.status, .findings, [.comparisons[].mismatch], .video != null]' '["pass",[],[null,null,null],true]'
	of shaded '[.reason, (.comparisons[] | .mismatch != null)]' '["unexpected",false,true,true]'
	has run/junit.xml "differs in 128 pixels"
}
check "accepted outputs match on another boot, and a change of pixels or far into a text does not" references

done_testing
