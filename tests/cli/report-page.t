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

# dump_page [OPTION] URL: what the page wrote after the word "seen".
dump_page() {
	"$browser" --headless --no-sandbox --disable-gpu --disable-background-networking --user-data-dir="$scratch/profile" \
		--host-resolver-rules='MAP * ~NOTFOUND' --window-size=500,900 --timeout=60000 --dump-dom "$@" 2>browser.log |
		sed -n 's/^seen //p'
}

# browse [FRAGMENT]: leave what report-probe.js saw in seen.json.
browse() {
	{ cat run/index.html && echo '<script>' && cat "$root/tests/cli/report-probe.js" && echo '</script>'; } >run/probe.html
	dump_page --virtual-time-budget=20000 "file://$scratch/run/probe.html${1-}" | jq -rR @base64d >seen.json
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
	passed_run 'gpu,50% #1?,c,d,e,f,bad' '.workflows[0] += {selected: false, skip_reason: "needs cuda"}
		| .workflows[5].stand_ins = true'
	raised_verdict_file bad '.unchecked = ["blocked outputs"]'
	verdict_file '50% #1?' '.resources.vram = {peak: 2, avg: 2} | .outputs = [
		{node: "3", key: "images", filename: "a b.png", path: "jobs/c/outputs/a b.png"},
		{node: "3", key: "images", filename: "far.png", path: "../far.png"},
		{node: "4", key: "text", text: "forty-two"}]'
	verdict_file f '.status = "skipped" | .reason = "needs" | .error = "needs a model"'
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
	shows first 'failed at execution_light' 'needs cuda' 'ComfyUI 0.27.0' Abacus 'blocked outputs' 'SharpenNot seen to run'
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
	shows first 'failed at install' 'install.py exited with status 4' 'not run: install failed' 'That any workflow runs'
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

comparisons() {
	passed_run a
	for role in expected actual difference; do picture "jobs/a/$role.png"; done
	verdict_file a '.expectations = [{met: true, message: "it holds"}] | .comparisons = [
		{kind: "text", against: "first_run", mismatch: "other words", expected: "<blink>", actual: null},
		{kind: "image", against: "reference", mismatch: "other pixels", expected: "jobs/a/expected.png",
			actual: "jobs/a/actual.png", difference: "jobs/a/difference.png"}]'
	exits 0 ct-report
	browse '#workflow/a'
	json seen.json .first.pictures '["jobs/a/expected.png","jobs/a/actual.png","jobs/a/difference.png"]'
	shows first 'it holds' 'other words<blink>First runNone.Second run' 'other pixelsExpectedActualDifference'
}
check "a comparison shows what was expected, what came, and the difference" comparisons

caveats() {
	passed_run a,b
	exits 0 ct-report
	browse
	shows first 'a workflow passes by running to its end'
	lacks text 'starts cold'
	passed_run a,b '.watch = true'
	verdict_file a '.expectations = [{met: true, message: "it holds"}]'
	exits 0 ct-report
	browse
	shows first 'beyond the expectations of 1 workflow.' 'That the pack starts cold'
}
check "what a run does not prove allows for its expectations and for --watch" caveats

shard() {
	passed_run bad,mine,theirs '.rerun = ["ct-run", "my pack"] | .shard = {index: 2, count: 3}
		| .workflows[:2][].shard = 2 | .workflows[2] += {shard: 1, selected: false, skip_reason: "in shard 1/3"}'
	raised_verdict_file bad
	exits 1 ct-report
	browse
	json seen.json .first.cards '["bad","mine"]'
	shows first 'shard 2 of 3' 'The other shards have 1 more workflow.'
	shows opened "ct-run 'my pack' -W workflows/bad.json"
}
check "a shard shows its own workflows, and a failure the command that reruns it" shard

failed_node() {
	passed_run a,bad
	step_file registration '.facts.nodes = ["Add", "Blur"]'
	step_file execution_light '.facts.executed_nodes = ["Add", "Blur"]'
	raised_verdict_file bad
	exits 1 ct-report
	browse
	json seen.json .first.nodes '["Blur","Add"]'
	shows first 'Failed in bad'
}
check "a node that failed in one example leads the table of nodes, though it ran in another" failed_node

node_page() {
	plan_file install,registration,smoke '' '.smoke = {budget: 300} | .pack.name = "laws"'
	step_file install
	step_file registration ".facts.nodes = $(head -n 1 "$root/tests/recorded/laws.ndjson" | jq -c .nodes)"
	sed 's/mood 0/<blink>/g' "$root/tests/recorded/laws.ndjson" >run/cases.ndjson
	for name in $(jq -r 'select(.node == "Negatives") | .. | .picture? | strings' run/cases.ndjson); do picture "thumbnails/cases/$name"; done
	jq -n '{files: {"<blink>.py": {statements: [1, 3], ran: [1], source: "a = 1\n\nb = \"</script><blink>\"\n"}}, unimported: ["old.py"]}' >run/lines.json
	exits 0 ct-smoke --judge
	exits 0 ct-report
	browse
	shows first '50% ran (1 of 2 statements)' '1 file that no node imports' old.py
	json seen.json '.first.links | map(select(test("Negatives$|blink")))' '["#node/Negatives","#source/%3Cblink%3E.py"]'
	browse '#node/Negatives'
	shows first 'The cases with findings' 'for the second picture of a batch' 'image · 2 × 64 × 128 × 3'
	json seen.json '.first | [(.pictures | length > 6), (.pictures | index("broken")), .overflows]' '[true,null,false]'
	browse '#node/Moods'
	shows first '<blink>.'
	json seen.json .first.injected 0
	browse '#source/%3Cblink%3E.py'
	shows first '1 of 2 statements ran' 'b = "</script><blink>"'
	json seen.json '.first | [.missed, .injected, .overflows]' '[["b = \"</script><blink>\""],0,false]'
}
check "a node's page has its cases, and a file's the lines that never ran" node_page

# png FILE COLOUR SIZE
png() {
	mkdir -p "${1%/*}"
	ffmpeg -v error -y -f lavfi -i "color=$2:$3,format=rgb24" -frames:v 1 "$1"
}

# thumbnail_is FILE SIZE PIXEL: the pixel is the last one, in hex.
thumbnail_is() {
	equal "$(ffprobe -v error -show_entries stream=width,height -of csv=p=0 "run/thumbnails/$1")" "$2"
	equal "$(ffmpeg -v error -i "run/thumbnails/$1" -f rawvideo -pix_fmt rgb24 - | tail -c 3 | od -An -tx1 | tr -d ' \n')" "$3"
}

thumbnails() {
	passed_run shot,output,far
	screenshot shot
	png run/screenshots/shot_executed.png 0x204060 1920x1080
	png run/jobs/output/outputs/tall.png 0x804020 100x1000
	png ./far.png red 16x16
	verdict_file output '.outputs = [{filename: "tall.png", path: "jobs/output/outputs/tall.png"}]'
	verdict_file far '.outputs = [{filename: "far.png", path: "../far.png"}]'
	exits 0 ct-report
	thumbnail_is screenshots/shot_executed.png 640,360 204060
	thumbnail_is jobs/output/outputs/tall.png 34,334 804020
	no_file run/far.png
	ln run/thumbnails/jobs/output/outputs/tall.png first.png
	png run/screenshots/shot_executed.png 0x010203 1280x720
	exits 0 ct-report
	thumbnail_is screenshots/shot_executed.png 640,360 010203
	equal "$(find first.png -links 2)" first.png
	browse
	json seen.json .first.pictures '["thumbnails/screenshots/shot_executed.png","thumbnails/jobs/output/outputs/tall.png"]'
	json seen.json .opened.pictures '["screenshots/shot_executed.png"]'
}
check "cards show thumbnails, which are made again only when the picture changes" thumbnails

# The clock is the page's own, which leaves out the browser's start.
five_hundred() {
	passed_run '' '.workflows = [range(500) | {name: "w\(.)", selected: true}]'
	raised_verdict_file w0 'del(.name)'
	verdict=$(jq -c . run/jobs/w0/verdict.json)
	png run/screenshots/all.png 0x204060 1920x1080
	jq -r '"run/jobs/" + .workflows[].name' run/plan.json | xargs mkdir -p
	for job in run/jobs/*; do
		printf '{"name":"%s",%s\n' "${job##*/}" "${verdict#?}" >"$job/verdict.json"
		echo '{"screenshot": "screenshots/all.png"}' >"$job/shot.json"
		printf '%08000d\n' 0 >"run/logs/${job##*/}.log"
	done
	exits 1 ct-report
	# shellcheck disable=SC2016 # JavaScript's template
	printf '%s\n' '<script>onload = () => document.body.replaceChildren(`\nseen ${JSON.stringify({height: document.body.scrollHeight,
		cards: document.querySelectorAll(".card img[src^=thumbnails]").length, ms: performance.now()})}\n`)</script>' >>run/index.html
	dump_page "file://$scratch/run/index.html" >seen.json
	cat seen.json
	json seen.json '[.cards, .height > 10000]' '[500,true]'
}
check "five hundred workflows open, on thumbnails" five_hundred

repeats() {
	passed_run a '.workflows[0].stand_ins = true | .default_levels = true'
	step_file registration '.findings = [range(1; 4) | {rule: "r", severity: "warning", message: "said thrice", file: "a.py", line: .}]'
	verdict_file a '. + {status: "skipped", reason: "needs", error: "x", needs: [{description: ("one", "two"), remedy: "Get it"}]}'
	exits 0 ct-report
	# shellcheck disable=SC2016 # JavaScript's template
	printf '%s\n' '<script>document.body.replaceChildren(`\nseen ${JSON.stringify([".findings > li", ".failures > li"].map(
		(rows) => [...document.querySelectorAll(rows)].map((row) => row.textContent)))}\n`)</script>' >>run/index.html
	dump_page "file://$scratch/run/index.html" >seen.json
	json seen.json '.[0][]' 'warningsaid thricea.py:1 · rand 2 more like ita.py:2a.py:3'
	json seen.json '.[1][]' 'aneeds one. Get it.needs two. Get it.'
}
check "a repeated finding is one row with its places, and a skipped workflow one with its needs" repeats

# says STATUS STATE TEXT [CAUSE]: results.json has these words, and so has every report.
says() {
	line=$3${4:+: $4}
	rm -rf step.md site
	exits "$1" env GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=step.md ct-report
	json run/results.json '.result | [.state, .text, .cause // ""] | join("|")' "$2|$3|${4-}"
	equal "$(sed -n 's/^Result: *//p' out)" "$line"
	equal "$(sed -n 's/^## .Pack.: //p; s/^Cause: .\(.*\).\.$/: \1/p' step.md | tr -d '\n')" "$line"
	has run/badge.svg "$3"
	browse
	json seen.json .first.result "$line"
	for key in Levels Workflows; do
		counts=$(jq -r --arg key $key '.result[$key | ascii_downcase]' run/results.json)
		equal "$(sed -n "s/^$key: *//p" out)" "$counts"
		has step.md "$key: $counts."
		shows first "$key $counts"
	done
	mv out terminal
	exits "$1" ct-report --merge -o site run
	has site/index.html "<p class=\"outcome $2\">$3</p>"
	[ -z "${4-}" ] || has site/index.html "</b> $line</p>"
}

same_words() {
	passed_run a
	says 0 partial 'partly tested: 1 of 2 nodes ran'
	step_file registration '.facts.nodes = ["Blur"]'
	says 0 pass passed
	raised_verdict_file a
	says 1 fail 'failed at execution_light'
	verdict_file a '.status = "fail" | .fault = "tool" | .error = "the browser died"'
	says 3 error 'not tested in full' 'ct or its environment failed'
	passed_run a '.workflows[0].stand_ins = true'
	verdict_file a '.stand_ins = [{name: "a.safetensors", how: "no weights"}]'
	step_file registration '.facts.nodes = ["Blur"]'
	says 0 stand-ins 'passed on stand-ins'
	for report in terminal step.md text site/index.html; do
		has $report "$(jq -r .result.unproved run/results.json)"
	done
	verdict_file a '.status = "skipped" | .reason = "needs" | .error = "needs a model"'
	says 2 error 'no workflow ran' 'none could run to its end on this machine'
	passed_run a,b
	rm -r run/jobs/b run/steps/execution_light.json
	echo '{"stopped": "interrupted by SIGINT"}' >run/run.json
	says 3 error unfinished 'interrupted by SIGINT'
}
check "the terminal, GitHub's summary, the badge, the gallery and a site state a result in the same words" same_words

done_testing
