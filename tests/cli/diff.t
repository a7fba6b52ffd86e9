#!/bin/sh
# ct-diff and ct-smoke as programs. tests/unit/diff.c has their rules.
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

# edit FILE FILTER
edit() {
	jq "$2" "$1" >edited
	mv edited "$1"
}

unchanged() {
	faults_pack 30 success
	exits 0 ct-run --no-shots faults
	cp -R run new
	exits 0 ct-diff run new
	equal "$(cat out)" "No change breaks saved workflows."
}
check "two like runs do not differ" unchanged

yesterday() {
	edit new/jobs/success/verdict.json '.duration_seconds = 9 | .resources.ram.peak = 4'
	edit run/steps/install.json '.facts.packages = {numpy: "1.26.4"}'
	edit new/steps/install.json '.facts.packages = {numpy: "2.0.0"}'
	exits 0 ct-diff --json run new
	json out '[.compatible, [.other[].kind], .other[-1].message]' '[true,["time","ram","package"],"1.26.4, now 2.0.0"]'
	cp -R new worse
	edit worse/jobs/success/verdict.json '.status = "fail" | .reason = "node_error" | .error = "boom"'
	exits 0 ct-diff run worse
	has out "workflow success: pass, now fail (node_error): boom"
}
check "verdicts, packages, time and memory are listed, and break nothing" yesterday

breaking() {
	edit new/object_info.json '.ProbeInt.input.required.value[1].max = 5'
	exits 1 ct-diff --note run new
	has out "so: workflows with a value beyond it are refused"
	exits 0 ct-report -d new
	json new/results.json '[.levels[1].findings[].rule]' '["breaking-change"]'
	has new/junit.xml "the max of value"
	has new/index.html "the max of value"
}
check "a breaking change is exit 1, and can be noted in the reports" breaking

bad_input() {
	exits 2 ct-diff run faults
	has err "faults has no plan.json"
	edit worse/steps/registration.json '.status = "fail"'
	exits 2 ct-diff --json run worse
	json out '[.compatible, .other[0].subject]' '[null,"registration"]'
	edit worse/plan.json '.format = 2'
	exits 2 ct-diff run worse
	has err "has format 2"
}
check "a run that cannot be compared is never called compatible" bad_input

smoke() {
	exits 0 ct-smoke
	json run/smoke/ProbeInt.json '[.[].class_type]' '["ProbeInt","PreviewAny"]'
	mkdir mine
	echo precious >mine/ProbeInt.json
	exits 0 ct-smoke -o mine
	has out "wrote 29 workflows for 30 nodes to mine, and left 1"
	equal "$(cat mine/ProbeInt.json)" precious
}
check "ct-smoke writes a file per node, and overwrites none of the author's" smoke

no_folder() {
	exits 2 ct-smoke -o mine/ProbeInt.json
	has err "mine/ProbeInt.json is not one"
	exits 2 ct-smoke -o mine/ProbeInt.json/below
	equal "$(cat mine/ProbeInt.json)" precious
}
check "a file in place of the folder is a usage error" no_folder

done_testing
