#!/bin/sh
# ct-shot, with the real frontend. The replay server's /view gives no pictures, so any that show were saved.
# shellcheck source=tests/lib/browser.sh
. "$(dirname "$0")/../lib/browser.sh"
# shellcheck source=tests/lib/picture.sh
. "$root/tests/lib/picture.sh"

GREEN=10e020
tricks hide
variant renamed '(.nodes[] | select(.id == 11) | .type) = "Gone"'
sed 's/ImageInvert/Gone/' frontend/workflows/api.json >frontend/workflows/api_renamed.json
echo '{"nodes": [' >frontend/workflows/torn.json
echo 'res = 720' >>frontend/comfy-test.toml

# passed WORKFLOW NODE: that node gave a green picture.
passed() {
	mkdir -p "run/jobs/$1/outputs"
	ffmpeg -loglevel error -y -f lavfi -i "color=0x$GREEN:256x256,format=rgb24" -frames:v 1 "run/jobs/$1/outputs/1.png"
	file='{filename: "a+b ü.png", subfolder: "x y", type: "temp"}'
	jq -n "{id: {outputs: {\"$2\": {images: [$file]}}}}" >"run/jobs/$1/history.json"
	jq -n "{status: \"pass\", prompt_id: \"id\", outputs: [$file + {path: \"jobs/$1/outputs/1.png\"}]}" \
		>"run/jobs/$1/verdict.json"
}

# failed WORKFLOW NODE: the node is JSON.
failed() {
	mkdir -p "run/jobs/$1"
	jq -n --argjson node "$2" '{status: "fail", node_id: $node, error: "<div style=\"height: 50vh; background: #10e020\">"}' \
		>"run/jobs/$1/verdict.json"
}

needs_verdicts() {
	register
	exits 2 ct-shot
	has err 'run ct-history first'
	passed ok 8
	exits 2 ct-shot ok api
	has err 'api has no verdict'
}
check 'it names the program to run first' needs_verdicts

no_shots() {
	CT_BROWSER=/nowhere exits 3 ct-shot
	has err 'CT_BROWSER names /nowhere'
	replan '.shots = false'
	CT_BROWSER=/nowhere exits 0 ct-shot
	replan '.shots = true'
	refute test -e run/jobs/ok/shot.json
}
check 'a missing browser is exit 3, unless the plan wants no screenshots' no_shots

outputs() {
	passed api 3
	exits 0 ct-shot
	equal "$(cat err; ls run/screenshots)" "$(printf '%s\n' api_executed.png ok_executed.png)"
	for name in ok api; do
		json "run/jobs/$name/shot.json" '[.screenshot, .findings, .error]' \
			"[\"screenshots/${name}_executed.png\",[],null]"
		equal "$(picture_size "run/screenshots/${name}_executed.png")" 1280x720
		equal "$(picture_size "run/thumbnails/screenshots/${name}_executed.png")" 640x360
		shows "run/screenshots/${name}_executed.png" $GREEN
		equal "$(pixels "run/screenshots/${name}_executed.png" $BANNER)" 0
	done
}
check 'each workflow with a verdict gets one screenshot, at res, with its saved output' outputs

droppable() {
	embedded run/screenshots/ok_executed.png workflow | cmp - frontend/workflows/ok.json
	embedded run/screenshots/api_executed.png prompt >prompt.json
	has prompt.json 18446744073709551615
	json prompt.json '."4".inputs.filename_prefix' 'für alle/a+b'
}
check 'the workflow is embedded' droppable

failures() {
	failed fail '"18"'
	failed subfail '"20:18"'
	failed api '"2:5"'
	failed renamed null
	failed api_renamed null
	exits 0 ct-shot fail subfail api renamed api_renamed
	for name in fail subfail api renamed api_renamed; do
		shows "run/screenshots/${name}_executed.png" $BANNER
		shows "run/screenshots/${name}_executed.png" $FAILED_NODE
		equal "$(pixels "run/screenshots/${name}_executed.png" $GREEN)" 0
	done
}
check 'the failed or unknown node is marked, in subgraphs and API workflows too; the error stays text' failures

nothing_carries_over() {
	jq -n '{status: "pass"}' >run/jobs/ok/verdict.json
	exits 0 ct-shot ok
	for colour in $GREEN $BANNER $FAILED_NODE; do
		equal "$(pixels run/screenshots/ok_executed.png "$colour")" 0
	done
}
check 'nothing of an earlier screenshot shows in the next' nothing_carries_over

warnings() {
	passed hide 8
	passed ok 8
	echo 'no picture' >run/jobs/ok/outputs/1.png
	failed torn null
	touch run/screenshots/hide_executed.png
	exits 0 ct-shot hide torn ok
	has err 'workflows/hide.json: warning: no screenshot: '
	has err 'it is blank'
	refute test -e run/screenshots/hide_executed.png
	json run/jobs/hide/shot.json '[.screenshot, .findings[].rule]' '[null,"screenshot-failed"]'
	json run/jobs/torn/shot.json '[.screenshot, .findings[].rule]' '[null,"screenshot-failed"]'
	json run/jobs/ok/shot.json '[.screenshot, .findings[].rule]' '["screenshots/ok_executed.png","screenshot-incomplete"]'
}
check 'a blank page, an unreadable file and an output that does not load are warnings' warnings

done_testing
