#!/bin/sh
# ct-shot, with the real frontend. The replay server's /view gives no pictures, so any that show were saved.
# shellcheck source=tests/lib/browser.sh
. "$(dirname "$0")/../lib/browser.sh"
# shellcheck source=tests/lib/picture.sh
. "$root/tests/lib/picture.sh"

GREEN=10e020
tricks hide dialog popup no_preview
echo '{"1": {"class_type": "PreviewAny", "inputs": {}}}' >frontend/workflows/said.json
echo '{"1": {"class_type": "PreviewAny", "inputs": {"source": ""}}}' >frontend/workflows/silent.json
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

# looks WORKFLOW: a checksum of the screenshot's pixels.
looks() {
	ffmpeg -loglevel error -i "run/screenshots/$1_executed.png" -f md5 - | grep MD5
}

no_stale_text() {
	mkdir -p run/jobs/said run/jobs/silent
	jq -n '{status: "pass", prompt_id: "id"}' | tee run/jobs/said/verdict.json >run/jobs/silent/verdict.json
	jq -n '{id: {outputs: {"1": {text: ["said earlier"]}}}}' >run/jobs/said/history.json
	exits 0 ct-shot silent
	empty=$(looks silent)
	exits 0 ct-shot said silent
	json run/jobs/said/shot.json .findings '[]'
	full=$(looks said)
	[ "$full" != "$empty" ]
	equal "$(looks silent)" "$empty"
}
check "a preview that never ran does not show the text of an earlier workflow's" no_stale_text

no_dialog() {
	passed ok 8
	passed dialog 8
	exits 0 ct-shot ok
	clear=$(looks ok)
	exits 0 ct-shot dialog ok
	equal "$(looks dialog) $(looks ok)" "$clear $clear"
}
check "dialogs and toasts show in no screenshot" no_dialog

unseen() {
	passed popup 8
	passed no_preview 8
	exits 0 ct-shot popup no_preview
	unseen='the page does not show the output of node 8 (PreviewImage)'
	json run/jobs/popup/shot.json '.findings[].message' "$unseen: something covers the node"
	json run/jobs/no_preview/shot.json '.findings[].message' "$unseen: no picture was drawn"
}
check 'an output that is covered or not drawn is a warning' unseen

added_preview() {
	passed ok 900000001
	exits 0 ct-shot ok
	has err 'the node is not in the editor'
	jq '. + {name: "ok", stand_ins: [{name: "Comparer"}]}' run/jobs/ok/verdict.json >verdict.json
	mv verdict.json run/jobs/ok/
	echo '{"added": ["900000001"]}' >run/jobs/ok/supply.json
	exits 0 ct-shot ok
	rm run/jobs/ok/supply.json
	json run/jobs/ok/shot.json .findings '[]'
}
check 'but not that of a preview which stands in for a missing node' added_preview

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
