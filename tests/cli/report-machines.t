#!/bin/sh
# junit.xml, summary.md, badge.svg, models.json and what GitHub Actions is told.
# shellcheck disable=SC2016 # backticks are Markdown's, and variables jq's
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/lib/rundir.sh
. "$root/tests/lib/rundir.sh"

# cases EXPECTED: each case of junit.xml and its ending, once the counts are seen to be true. Also fills junit.json.
cases() {
	python3 -c 'import json, xml.etree.ElementTree as xml
root = xml.parse("run/junit.xml").getroot()
for suite in [root, *root]:
    for count, tag in [("tests", "testcase"), ("failures", "failure"), ("errors", "error")]:
        assert int(suite.get(count)) == len(list(suite.iter(tag))), count
print(json.dumps([case.attrib | {"parts": [p.attrib | {"tag": p.tag, "text": p.text} for p in case]}
                  for case in root.iter("testcase")]))' >junit.json
	json junit.json 'map([.name, .parts[].tag] | join(":")) | join(" ")' "$1"
}

# badge WORDS GREEN
badge() {
	equal "$(python3 -c 'import xml.etree.ElementTree as xml
print(xml.parse("run/badge.svg").find("{*}title").text)')" "ComfyUI test: $1"
	equal "$(grep -c '#15753c' run/badge.svg)" "$2"
}

mixed_run() {
	passed_run ok,bad,ours,gpu '.workflows[3] += {selected: false, skip_reason: "needs cuda"}
		| .rerun = ["ct-run", "my pack"] | .pack.dir = "'"$scratch"'/checkout/a,b"'
	raised_verdict_file bad
	verdict_file ours '. + {status: "fail", fault: "tool", error: "the browser died"}'
	step_file registration '.findings = [{rule: "odd", severity: "warning", message: "100%\nodd", file: "x.py", line: 3}]'
}

junit() {
	mixed_run
	exits 3 ct-report
	cases 'install registration:system-out execution_light:error ok bad:failure ours:error gpu:skipped'
	json junit.json '.[4] | [.classname, .time, .parts[0].type, .parts[0].message]' \
		'["Pack.linux-cpu.workflows","0.250","node_error","ValueError: radius is negative"]'
	jq -r '.[4].parts[0].text' junit.json >text
	for words in nodes/blur.py:12 'raise ValueError' "ct-run 'my pack' -W workflows/bad.json"; do has text "$words"; done
}
check "junit.xml has a case for each level and workflow; the pack's faults are failures, and ours errors" junit

summary() {
	for words in 'Workflows: 1 passed, 1 failed, 1 error, 1 skipped' '`gpu` was skipped: `needs cuda`' x.py:3 \
		'**FAIL** `execution_light: bad, node 2 (Blur), at nodes/blur.py:12`' "ct-run 'my pack' -W workflows/bad.json" \
		"**ERROR** \`execution_light: ours\` (not the pack's fault)"; do has run/summary.md "$words"; done
	badge 'not tested in full' 0
	passed_run one
	exits 0 ct-report
	grep '`execution_light` passed, with .* s in workflows' run/summary.md
}
check "summary.md tells what failed, where, and how to run it again" summary

not_run() {
	plan_file install,registration,execution_light one
	step_file install '.status = "fail" | .fault = "pack" | .error = "no"'
	exits 1 ct-report
	cases 'install:failure registration:skipped execution_light:skipped one:skipped'
	badge 'failed at install' 0
	step_file install
	exits 3 ct-report
	cases 'install registration:error execution_light:error run:error one:error'
	badge unfinished 0
	for notes in '{"stopped": "interrupted"}' '{"troubles": [{"message": "lost"}]}'; do
		passed_run one
		echo "$notes" >run/run.json
		exits 3 ct-report
		cases 'install registration execution_light run:error one'
		lacks run/badge.svg passed
	done
}
check "a run that is unfinished or in trouble is never all green" not_run

badges() {
	passed_run one,two
	exits 0 ct-report
	badge 'partly tested: 1 of 2 nodes ran' 0
	step_file registration '.facts.nodes = ["Blur"]'
	exits 0 ct-report
	badge '2 workflows passed' 1
	passed_run one '.execution_skip = "turned off"'
	step_file registration '.facts.nodes = []'
	step_file execution_light '.facts = {}'
	exits 0 ct-report
	badge '1 level passed' 1
	passed_run one '.execution_skip = "turned off" | .levels[1].implicit = true'
	exits 0 ct-report
	badge skipped 0
}
check "the badge is green only when something that was asked for passed" badges

shard() {
	passed_run mine,theirs '.shard = {index: 2, count: 2} | .workflows[0].shard = 2
		| .workflows[1] += {shard: 1, selected: false, skip_reason: "in shard 1/2"}'
	exits 0 ct-report
	cases 'install registration execution_light run:skipped mine'
	json junit.json '.[0].classname' Pack.linux-cpu.levels-2
	lacks run/summary.md theirs
}
check "a shard reports its own workflows" shard

on_github() {
	env GITHUB_ACTIONS=true GITHUB_WORKSPACE="$scratch/checkout" GITHUB_STEP_SUMMARY=step.md "$@" ct-report
}

annotations() {
	mixed_run
	exits 3 on_github GITHUB_ACTIONS=
	refute grep '^::' out
	no_file step.md
	echo earlier >step.md
	exits 3 on_github
	{ printf 'earlier\n\n' && cat run/summary.md; } | cmp - step.md
	grep '^::' out >commands
	diff - commands <<-'END'
		::error title=execution_light (not the pack's fault)::2 workflows failed
		::error file=a%2Cb/nodes/blur.py,line=12,title=execution_light%3A bad%2C node 2 (Blur)%2C at nodes/blur.py%3A12::ValueError: radius is negative
		::error title=execution_light%3A ours (not the pack's fault)::the browser died
		::warning file=a%2Cb/x.py,line=3,title=registration [odd]::100%25%0Aodd
	END
	exits 3 on_github GITHUB_WORKSPACE="$scratch/check"
	lacks out file=
	passed_run one
	exits 0 on_github GITHUB_STEP_SUMMARY=no/such/file
	has err 'cannot add to the job summary'
}
check "on GitHub, the job summary is added to, and annotations name files of the workspace" annotations

config_error() {
	mkdir -p checkout/pack
	: >checkout/pack/__init__.py
	rm -f step.md
	export GITHUB_ACTIONS=true GITHUB_WORKSPACE="$scratch/checkout" GITHUB_STEP_SUMMARY=step.md
	printf '[test]\nlevels = = 1\n' >checkout/pack/comfy-test.toml
	exits 2 ct-run -q -d unplanned checkout/pack
	has out '::error file=pack/comfy-test.toml,line=2,title=ct-init%3A nothing was tested::comfy-test.toml: line 2'
	has step.md 'comfy-test.toml: line 2'
	printf '[test]\nlevels = ["none"]\n' >checkout/other.toml
	exits 2 ct-init -d unplanned -c checkout/other.toml checkout/pack
	has out '::error file=other.toml,title='
	exits 2 ct-report -d unplanned
	has out '::error title=ct-report'
}
check "a run that cannot be planned gets an annotation and a summary too" config_error

any_text() {
	passed_run one '.pack.name = "<b>`x`"'
	printf '{"name": "one", "status": "fail", "fault": "pack", "node_type": "``*a*\\n# b", "error":
		"]]></failure>&\\"\377\\u0001\\uffff\\n````\\n::add-mask::x\\r::stop-commands::y ##[error]"}' >run/jobs/one/verdict.json
	exits 1 on_github
	cases 'install registration execution_light:failure one:failure'
	json junit.json '.[3].parts[0].message[:18]' ']]></failure>&"���'
	equal "$(grep -c -e '^ *::' -e '##\[' out)" 1
	refute grep -e '^ *::' -e '##\[' -e '^# b' run/summary.md
	has run/summary.md '## `` <b>`x` ``: failed at execution_light'
	has run/summary.md '``` execution_light: one (``*a* # b) ```'
	equal "$(grep '^```' run/summary.md | xargs)" '`````text ```` `````'
}
check "whatever the pack's text holds, it stays text" any_text

bounded() {
	passed_run one '.pack.dir = "'"$scratch"'/checkout"'
	step_file registration '.status = "fail" | .fault = "pack" | .findings = [range(1; 1500) as $line
		| {severity: ("error", "warning"), message: ("`" * 900 + "\($line)"), file: "x.py", line: $line}]'
	exits 1 on_github
	equal "$(grep -c '^::error file=x.py,line=' out) $(grep -c '^::warning file=x.py,line=' out)" '10 10'
	[ "$(wc -c <run/summary.md)" -lt 1000000 ]
	has run/summary.md '(and 1399 more like it)'
}
check "annotations and the summary stay within GitHub's limits" bounded

unwritable() {
	passed_run one
	exits 0 ct-report
	raised_verdict_file one
	mkdir -p broken/bin broken/lib
	cp "$root/bin/ct-report" broken/bin
	cp -R "$root/lib/share" broken/lib
	rm broken/lib/share/report/template.html
	exits 3 broken/bin/ct-report
	has err template.html
	json run/results.json .success false
	cases 'install registration execution_light:failure one:failure'
	no_file run/index.html
	no_file run/badge.svg
}
check "when one report cannot be written, none is left from before" unwritable

models() {
	rm -rf run
	mkdir -p pack tree/models/vae weights/loras
	touch pack/__init__.py tree/main.py tree/nodes.py tree/requirements.txt tree/models/vae/put_vae_here
	printf '[test]\nlevels = ["install"]\n' >pack/comfy-test.toml
	printf 12345 >'weights/loras/a b.pt'
	exits 0 ct-init --comfyui tree --python python3 --models weights pack
	exits 0 ct-install
	folder=$(jq -r .facts.comfyui_dir run/steps/install.json)/models
	printf 123 >"$folder/vae/fetched.bin"
	exits 0 ct-report
	listed='[{"path":"loras/a b.pt","size_bytes":5},{"path":"vae/fetched.bin","size_bytes":3}]'
	json run/models.json .files "$listed"
	mv run moved
	printf 1 >"$folder/of-a-later-run.bin"
	exits 0 ct-report -d moved
	json moved/models.json .files "$listed"
}
check "models.json lists what was linked or fetched, and a moved run keeps it" models

done_testing
