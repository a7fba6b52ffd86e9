#!/bin/sh
# ct-convert, with the real frontend.
# shellcheck source=tests/lib/browser.sh
. "$(dirname "$0")/../lib/browser.sh"

tricks ask roam store tick throw_on_load throw_on_run
variant renamed '(.. | objects | select(.type == "ImageScaleBy") | .type) = "ImageScaleBi"'
variant muted_stranger '(.nodes[] | select(.id == 14) | .type) = "Stranger"'
variant broken_link '.links |= map(select(.[3] != 9))'
variant 'für 猫 "x"' '(.nodes[] | select(.id == 12) | .widgets_values[0]) = "猫 \"NaN\" \\ </script>"'
sed 's/"scale":1/"scale":NaN/; s/"ds":/"copy":1,&/' frontend/workflows/ok.json >frontend/workflows/nan.json
sed 's/ImageInvert/ImageInvrt/' frontend/workflows/api.json >frontend/workflows/api_renamed.json
echo '{"nodes": [' >frontend/workflows/torn.json
printf '[test.workflows]\nstand_ins = false\n' >>frontend/comfy-test.toml

needs_registration() {
	ct-init frontend
	exits 2 ct-convert
	has err 'run ct-register first'
	register
}
check 'it names the program to run first' needs_registration

api_needs_no_browser() {
	CT_BROWSER=/nowhere exits 0 ct-convert api
	cmp frontend/workflows/api.json run/jobs/api/prompt.json
	no_browser
}
check 'an API workflow is copied byte for byte, with no browser' api_needs_no_browser

missing_browser() {
	CT_BROWSER=/nowhere exits 3 ct-convert ok api
	has err 'CT_BROWSER names /nowhere'
	json run/jobs/ok/conversion.json '[.ok, .fault]' '[false,"tool"]'
	json run/jobs/api/conversion.json .ok true
}
check 'a missing browser is our fault, and stops only what needs it' missing_browser

converts() {
	proxy=$(jq -r .url run/.live/server.json)
	http_proxy=$proxy all_proxy=$proxy exits 0 ct-convert --missing ok
	json run/jobs/ok/prompt.json 'keys | join(" ")' '10 11 12 13 17:16 17:6 17:7 2 8 9'
	json run/jobs/ok/prompt.json '."2".inputs.seed' 42
	json run/jobs/ok/prompt.json '."17:6".inputs.image' '["2",0]'
	json run/jobs/ok/prompt.json '."12".inputs.items' set-in-beforeQueued
	json run/jobs/ok/extra_data.json '.extra_pnginfo.workflow.nodes | length' 14
	lacks run/server.log 'POST /prompt'
}
check "subgraphs, primitives, bypasses and the pack's hooks convert as for users, with http_proxy set" converts

console() {
	has run/logs/ok_console.log 'setup throws on purpose'
	has run/logs/ok_console.log '[uncaught] Error: unhandled on purpose'
	exits 0 ct-convert ask
	has run/logs/ask_console.log '[dialog] Are you sure?'
	has run/logs/ask_console.log 'confirmed: true'
	lacks run/logs/ok_console.log 'Are you sure?'
}
check 'the console is logged for each workflow, and a dialog does not block' console

stale() {
	touch run/jobs/ok/verdict.json run/jobs/ok/queued.json
	exits 0 ct-convert --missing ok
	test -f run/jobs/ok/verdict.json
	first=$(chromium)
	exits 0 ct-convert ok
	refute test -e run/jobs/ok/verdict.json -o -e run/jobs/ok/queued.json
	equal "$(chromium)" "${first:?}"
}
check 'converting again removes the verdict and reuses the browser; --missing keeps it' stale

odd_text() {
	exits 0 ct-convert 'für 猫 "x".json' nan muted_stranger
	json run/jobs/für*/prompt.json '."12".inputs.text' '猫 "NaN" \ </script>'
}
check 'any script, NaN, and a muted node of an unknown type are fine' odd_text

failures() {
	exits 1 ct-convert renamed api_renamed torn broken_link throw_on_load throw_on_run ok
	has err 'workflows/renamed.json: unknown node type "ImageScaleBi" (did you mean "ImageScaleBy"?)'
	has err '"ImageInvrt" (did you mean "ImageInvert"?)'
	has err 'torn.json: line '
	has err "broken_link.json: ComfyUI's editor cannot queue it"
	has err 'cannot load it: RangeError: thrown on load (at frontend/browser-tricks.js:'
	has err 'cannot queue it: RangeError: thrown on run'
	json run/jobs/renamed/conversion.json '[.ok, .fault, .missing_types]' '[false,"pack",["ImageScaleBi"]]'
	refute test -e run/jobs/renamed/prompt.json
	json run/jobs/ok/conversion.json .ok true
	exits 1 ct-convert --missing renamed
}
check 'each failure has its cause, and the other workflows are converted' failures

one_host() {
	exits 0 ct-convert roam
	equal "$(marks reached-127.0.0.1) $(marks reached-localhost)" '1 0'
}
check "the page reaches no host but the server's" one_host

is_still() {
	before=$(marks tick)
	sleep 0.5
	[ "$before" -gt 0 ] && [ "$(marks tick)" = "$before" ]
}
has_ticked_since() {
	[ "$(marks tick)" -gt "$1" ]
}
frozen() {
	exits 0 ct-convert tick
	within 2 is_still
	exits 0 ct-convert ok
	within 5 has_ticked_since "$before"
	equal "$(marks reconnected)" 0
}
check 'the page is frozen while nobody uses it, and thawed for the next with no reconnection' frozen

attached() {
	ct-serve stop
	mkdir -p comfyui/custom_nodes
	cp -R frontend comfyui/custom_nodes/
	outside_server
	register --server-url "$url"
	exits 0 ct-convert store
	equal "$(grep POST outside.log)" 'POST /mark/stored {}'
	ct-serve stop
	no_browser
}
check 'attached, nothing is stored, queued or interrupted' attached

done_testing
