#!/bin/sh
# Which workflows may have stand-ins, and how the reports tell of them.
# shellcheck source=tests/lib/init.sh
. "$(dirname "$0")/../lib/init.sh"
# shellcheck source=tests/lib/rundir.sh
. "$root/tests/lib/rundir.sh"

# allows NAMES [OPTION]...
allows() {
	names=$1
	shift
	exits 0 ct-init "$@" pack
	json run/plan.json '[.workflows[] | select(.stand_ins).name] | join(",")' "$names"
}

policy() {
	new_pack workflows/a.json workflows/b.json workflows/c.json
	allows a,b,c
	allows b -W b
	allows '' --server-url http://127.0.0.1:1
	configure '[test.workflows]' 'stand_ins = false'
	allows ''
	configure '[test.workflows]' 'cpu = ["a"]'
	allows '' -W a
	allows b -W b
	mkdir -p pack/comfy-test-references/b
	configure '[test.workflows]' 'cpu = "all"' 'stand_ins = true' '[test.expect.a]' 'max_seconds = 1'
	allows c
}
check 'a workflow is strict when it is selected, has expectations or references, or runs attached' policy

cuda_list() {
	new_pack workflows/a.json workflows/b.json workflows/c.json
	configure '[test.workflows]' 'cpu = ["a"]' 'cuda = ["a", "b"]'
	selects a
	configure '[test.workflows]' 'cpu = ["a"]' 'cuda = ["a", "b"]' 'stand_ins = true'
	selects a,b
	json run/plan.json '[.workflows[].for_cuda]' '[false,true,false]'
	configure '[test.workflows]' 'cuda = "all"' 'stand_ins = true'
	selects a,b,c
	json run/plan.json .execution_skip null
}
check 'with stand_ins = true, a CPU lane tries the cuda list' cuda_list

allowed='.workflows[].stand_ins = true'
need='{kind: "model", name: "w.onnx", description: "the model w.onnx", remedy: "Give --models DIR", met_by: null}'

skipped_verdict_file() {
	verdict_file "$1" ". + {status: \"skipped\", reason: \"needs\", error: \"it needs w.onnx\", needs: [$need]}"
}

reports() {
	passed_run plain,made_up,lacking,lacking_too "$allowed"
	step_file registration '.facts.nodes = ["Blur"]'
	verdict_file made_up '.stand_ins = [{kind: "model", name: "sd.ckpt", how: "no weights"}]'
	skipped_verdict_file lacking
	skipped_verdict_file lacking_too
	exits 0 ct-report
	has out 'Workflows: 1 passed, 1 passed on stand-ins, 2 skipped'
	has out 'SKIP lacking, lacking_too'
	equal "$(grep -c w.onnx out)" 1
	for report in out run/summary.md run/junit.xml run/badge.svg; do
		has $report 'on stand-ins'
		grep -qi unproved $report
	done
	equal "$(grep -c 'name="on_stand_ins"' run/junit.xml)" 1
	json run/results.json '[.on_stand_ins, .summary.passed, .summary.on_stand_ins]' '[true,2,1]'
	exits 0 ct-report --merge -o site run
	has site/index.html 'Passed on stand-ins'
}
check 'every report tells a pass on stand-ins from a pass, and gives each need once' reports

nothing_ran() {
	passed_run lacking "$allowed"
	skipped_verdict_file lacking
	exits 2 ct-report
	has out 'needs the model w.onnx. Give --models DIR.'
	has run/badge.svg 'no workflow ran'
	passed_run lacking "$allowed | .levels = [{name: \"syntax\"}] + .levels"
	skipped_verdict_file lacking
	step_file syntax '. + {status: "fail", fault: "pack", error: "bad"}'
	exits 1 ct-report
}
check 'with every workflow skipped the run exits 2, unless the pack failed elsewhere' nothing_ran

unchecked() {
	passed_run a,b
	for name in a b; do verdict_file $name '.unchecked = ["blocked outputs"]'; done
	exits 0 ct-report
	equal "$(grep -c 'Unchecked: blocked outputs' out)" 1
}
check 'the closing summary says once what was not checked' unchecked

strict_skip() {
	passed_run a,b
	skipped_verdict_file b
	exits 3 ct-report
}
check 'a strict workflow cannot be skipped' strict_skip

done_testing
