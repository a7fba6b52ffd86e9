#!/bin/sh
# The examples of the manual that show the demo pack. tests/cli/examples.t has the others.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"
# shellcheck source=tests/lib/manual.sh
. "$root/tests/lib/manual.sh"

unset CT_DIR
cp -R "$root/tests/demo" demo
cd demo || exit
rm comfy-test.toml

first_run() {
	prints_as_shown 0 first-run
	json comfy-test-results/results.json '[.node_results[].ran_in_smoke] | unique' '[true]'
	prints_as_shown 0 pin
}
check "a first run without a config, and pinning an output" first_run

replay() {
	trap 'ct-serve stop && rm some.ndjson' EXIT
	follows 0 replay
	has out 'of which 0 ended otherwise'
	json comfy-test-results/steps/smoke.json '.facts.nodes | keys' '["DemoPosterize"]'
}
check "replaying one node's cases" replay

configured() {
	example config-levels >comfy-test.toml
	prints_as_shown 0 dry-run
	follows 0 references
	has out 'accepted posterize'
}
check "choosing levels, and references" configured

expectations() {
	{ example config-hook && echo 'levels = ["smoke", "execution_light"]' && example config-expect; } >comfy-test.toml
	{ example config-smoke && example config-waivers; } >>comfy-test.toml
	example hook >check_nodes.py
	jq -n '{"1": {class_type: "EmptyImage", inputs: {width: 8, height: 8, batch_size: 1, color: 0}},
		"2": {class_type: "DemoPosterize", inputs: {image: ["1", 0], shades: 999}},
		"3": {class_type: "PreviewImage", inputs: {images: ["2", 0]}}}' >example_workflows/too-many-shades.json
	exits 1 ct-run --no-shots
	has out 'has no description'
	json comfy-test-results/results.json '.node_results[] | select(.name == "DemoMeasure") | [.ran_in_smoke, .cases]' '[false,0]'
	json comfy-test-results/results.json '[.failed_level, .summary.passed]' '["custom",5]'
}
check "expectations, a hook and settings for smoke" expectations

failure() {
	example config-levels >comfy-test.toml
	sed 's/image \* (shades/image * (shade/' "$root/tests/demo/__init__.py" >__init__.py
	prints_as_shown 1 failure
}
check "a failure" failure
done_testing
