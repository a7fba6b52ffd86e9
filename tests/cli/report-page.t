#!/bin/sh
# index.html, in real Chromium, from file://.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/lib/rundir.sh
. "$root/tests/lib/rundir.sh"

for browser in "${CT_BROWSER-}" chromium chromium-browser google-chrome \
	'/Applications/Google Chrome.app/Contents/MacOS/Google Chrome' \
	/Applications/Chromium.app/Contents/MacOS/Chromium; do
	command -v "$browser" >/dev/null && break
done

# browse [FRAGMENT]: leave what report-probe.js saw in seen.json.
browse() {
	{ cat run/index.html && echo '<script>' && cat "$root/tests/cli/report-probe.js" && echo '</script>'; } >run/probe.html
	"$browser" --headless --no-sandbox --disable-gpu --disable-background-networking --user-data-dir="$scratch/profile" \
		--host-resolver-rules='MAP * ~NOTFOUND' --window-size=500,900 --virtual-time-budget=20000 --timeout=60000 \
		--dump-dom "file://$scratch/run/probe.html${1-}" 2>browser.log |
		sed -n 's/^seen //p' | jq -rR @base64d >seen.json
	json seen.json '[.error, (.first | type)]' '[null,"object"]'
}

# shows VIEW TEXT...
shows() {
	jq -r ".$1.text" seen.json >text
	shift
	for words in "$@"; do has text "$words"; done
}

picture() {
	mkdir -p "run/${1%/*}"
	printf 'GIF89a\1\0\1\0\200\0\0\0\0\0\377\377\377,\0\0\0\0\1\0\1\0\0\2\2D\1\0;' >"run/$1"
}

screenshot() {
	picture "screenshots/$1_executed.png"
	jq -n --arg name "$1" '{screenshot: "screenshots/\($name)_executed.png", findings: []}' >"run/jobs/$1/shot.json"
}

gallery() {
	passed_run 'gpu,50% #1?,c,d,e,f,bad' '.workflows[0] += {selected: false, skip_reason: "needs cuda"}'
	raised_verdict_file bad '.unchecked = ["blocked outputs"]'
	verdict_file '50% #1?' '.resources.vram = {peak: 2, avg: 2} | .outputs = [
		{node: "3", key: "images", filename: "a b.png", path: "jobs/c/outputs/a b.png"},
		{node: "3", key: "images", filename: "far.png", path: "../far.png"},
		{node: "4", key: "text", text: "forty-two"}]'
	picture 'jobs/c/outputs/a b.png'
	screenshot '50% #1?'
	screenshot bad
	awk 'BEGIN { print "# total_ram_gb=16\nt,ram_gb,vram_gb"; for (t = 0; t < 5000; t++) print t "," (t == 777 ? 7.5 : 1) ",2" }' \
		>'run/logs/50% #1?_resources.csv'
	awk 'BEGIN { print "first words"; for (i = 0; i < 20000; i++) print "chatter"; print "last words" }' >run/logs/bad.log
	echo 'said the page' >run/logs/bad_console.log
	exits 1 ct-report
	browse
	json seen.json .first.cards '["bad","50% #1?","c","d","e","f","gpu"]'
	json seen.json .first.pictures '["screenshots/bad_executed.png","screenshots/50%25%20%231%3F_executed.png"]'
	shows first 'Failed at execution_light' 'needs cuda' 'ComfyUI 0.27.0' Abacus 'blocked outputs' 'Not seen to do so: 1 of 2Sharpen'
}
check "the overview has a card for each workflow, failures first" gallery

failure_detail() {
	shows opened 'ValueError: radius is negative' 'Blur (node 2)' 'nodes/blur.py:12' execution.py 'last words' 'said the page'
	lacks text 'first words'
	json seen.json '.opened.marked | map(test("\"Pack/nodes/blur.py\", line 12.*\n.*raise"))' '[true]'
}
check "a failure's view marks the pack's frames alone, and has the ends of its logs" failure_detail

pass_detail() {
	shows next forty-two '200 ms' 'peak 1.50 GiB'
	json seen.json '.next.pictures[1:]' '["jobs/c/outputs/a%20b.png"]'
	json seen.json '.next.links | map(select(test("far")))' '[]'
	# The axis ends at 8 GiB, and y counts down from there in hundredths.
	json seen.json '.next.plots | map([.[0] < 250, .[1]])' '[[true,6.25],[true,75]]'
}
check "a workflow's view has its outputs, times and a plot that keeps the peak" pass_detail

keyboard() {
	json seen.json '[.opened.heading, .next.heading, .focused, .filtered]' '["bad Failed","50% #1? Passed","50% #1?",["bad"]]'
	browse '#workflow/50%25%20%231%3F'
	json seen.json .first.heading '50% #1? Passed'
}
check "keys, the filter and a workflow's own link work" keyboard

# Every text is this, and long enough to burst a phone's screen.
markup() {
	name="<blink title=\"'\">&amp;$(printf %080d 0)"
	export text="</script><!--<script>$name<blink>"
	# shellcheck disable=SC2016 # jq's variable
	t='$ENV.text'
	finding="[{rule: $t, severity: \"warning\", message: $t, file: $t, line: 1}]"
	passed_run "$name,skipped" ".pack += {name: $t, source: $t, branch: $t} | .warnings = [$t] | .hardware.cpu = $t
		| .run_url = \"javascript:1\" | .workflows[0].file = $t | .workflows[1] += {selected: false, skip_reason: $t}"
	step_file install ".facts.comfyui_version = $t"
	step_file registration ".status = \"fail\" | .error = $t | .findings = $finding
		| .facts = {nodes: [$t], unchecked: [$t], traceback: $t}"
	raised_verdict_file "$name" "(.error, .node_id, .node_type, .exception_type, .traceback, .file, .reason,
		.nodes[0].type, .evidence[0]) = $t | .findings = $finding | .unchecked = [$t]
		| .outputs = [{node: $t, key: $t, text: $t}, {filename: $t, path: \"javascript:1\"}]"
	screenshot "$name"
	jq -n "{stopped: $t, troubles: [{level: $t, message: $t}]}" >run/run.json
	for log in server.log session.log "logs/$name.log" "logs/${name}_console.log"; do echo "$text" >"run/$log"; done
	exits 3 ct-report
	lacks run/index.html '<blink'
	browse
	json seen.json '[.first, .opened, .next | [.injected, .overflows]] | unique' '[[0,false]]'
	json seen.json '[.first.heading, .first.cards[0]] | join(" ")' "$text $name"
	json seen.json '[.first, .opened | .links[], .pictures[] | select(test(":|^/|broken"))]' '[]'
	shows opened "$text"
}
check "markup in every name and message stays text, and fits a phone" markup

failed_early() {
	plan_file install,registration,execution_light one
	step_file install '.status = "fail" | .fault = "pack" | .error = "install.py exited with status 4" | .facts = {}'
	exits 1 ct-report
	browse
	shows first 'Failed at install' 'install.py exited with status 4' 'not run: install failed' 'That any workflow runs'
	refute grep -E 'null|undefined|NaN|false' text
}
check "the page explains a run that failed at install" failed_early

stills_and_videos() {
	passed_run 'a #1,b'
	for name in 'a #1' b; do picture "screenshots/$name.png"; done
	screenshot 'a #1'
	picture 'videos/a #1/driver.mp4'
	echo '{"video": "videos/a #1/driver.mp4"}' >'run/jobs/a #1/video.json'
	jq '.levels += [{name: "static_capture"}]' run/plan.json >plan.json
	mv plan.json run/plan.json
	jq -n '{name: "static_capture", status: "pass",
		facts: {screenshots: {"a #1": "screenshots/a #1.png", b: "screenshots/b.png"}}}' >run/steps/static_capture.json
	exits 0 ct-report
	browse
	json seen.json .first.pictures '["screenshots/a%20%231_executed.png","screenshots/b.png"]'
	json seen.json '[.first, .opened, .next | .videos]' '[["videos/a%20%231/driver.mp4"],["videos/a%20%231/driver.mp4"],[]]'
	json seen.json .next.pictures '["screenshots/b.png"]'
}
check 'a video is on its card and its view, and a still stands in for a missing screenshot' stills_and_videos

done_testing
