#!/bin/sh
# The static_capture level, with the real frontend.
# shellcheck source=tests/lib/browser.sh
. "$(dirname "$0")/../lib/browser.sh"
# shellcheck source=tests/lib/picture.sh
. "$root/tests/lib/picture.sh"

rm frontend/workflows/*fail.json
tricks throw_on_load
echo '{"nodes": [' >frontend/workflows/torn.json
printf '[test]\nlevels = ["static_capture"]\nres = 360\n[test.workflows]\ncpu = ["api", "torn"]\n' >frontend/comfy-test.toml
step=run/steps/static_capture.json

every_readable_one() {
	register
	exits 0 ct-shot --static
	equal "$(cd run/screenshots && echo *)" 'api.png ok.png'
	equal "$(picture_size run/screenshots/ok.png)" 640x360
	embedded run/screenshots/ok.png workflow | jq -S . >embedded.json
	jq -S . frontend/workflows/ok.json | cmp - embedded.json
	json $step '[.status, (.findings[] | .severity, .file)]' '["pass","warning","workflows/throw_on_load.json"]'
	lacks run/server.log 'POST /prompt'
	exits 0 ct-report
	json run/results.json '[.workflows[].static_screenshot]' '["screenshots/api.png","screenshots/ok.png",null,null]'
}
check 'every readable workflow is shown, whether the lane runs it or not' every_readable_one

cannot_be_shown() {
	replan '.narrowed = true | .workflows |= map(.selected = (.name == "throw_on_load") | .excluded = false)'
	exits 1 ct-shot --static
	json $step '[.status, .fault]' '["fail","pack"]'
	has out 'thrown on load'
}
check 'a workflow of the run that the editor cannot load fails the level' cannot_be_shown

has_font() {
	fc-list ":charset=$1" | grep -q .
}
if [ "$(uname)" = Linux ]; then
	check 'setup has brought a font for emoji, beyond the few of DejaVu' has_font 1f3a5
	check 'and one for Chinese' has_font 4e2d
fi

dead_browser() {
	jq '.extra.trick = "loop"' frontend/workflows/ok.json >run/jobs/ok/workflow.json
	cp frontend/workflows/ok.json run/jobs/throw_on_load/workflow.json
	replan '.narrowed = false'
	(within 60 grep -q 'POST /mark/looping' run/server.log && kill -9 "$(chromium)") &
	exits 3 ct-shot --static
	json $step '[.status, .fault]' '["fail","tool"]'
	has err 'Chromium was killed by SIGKILL'
	test -f run/screenshots/throw_on_load.png
	ct-serve stop
}
check 'a browser that dies is our failure, and the remaining workflows get a new one' dead_browser

narrowed() {
	exits 0 ct-run -W ok frontend
	equal "$(cd run/screenshots && echo *)" ok.png
}
check '-W narrows it' narrowed

skipped() {
	export CT_BROWSER=/nowhere
	exits 0 ct-run --no-shots frontend
	json $step '[.status, .error]' '["skipped","--no-shots was given"]'
	rm -r frontend/workflows
	printf '[test]\nlevels = ["static_capture"]\n' >frontend/comfy-test.toml
	exits 0 ct-run frontend
	json $step '[.status, .error]' '["skipped","the pack has no readable workflow"]'
}
check 'with nothing to show it is skipped, and needs no browser' skipped

done_testing
