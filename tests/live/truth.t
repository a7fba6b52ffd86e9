#!/bin/sh
# Faults that ComfyUI hides, oddities that are no faults, and our own limits.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"
# shellcheck source=tests/lib/expected.sh
. "$root/tests/lib/expected.sh"

whole() {
	exits 3 ct-run --no-shots "$root/tests/packs/truth"
	json run/results.json '[.levels[].findings[] | [.rule, .file, (.message | test("handler.*no such setting"))]]' \
		'[["logged-exception","__init__.py",true]]'
	json run/results.json '[.unfinished, (.workflows[] | select(.name == "result_too_large") | .duration_seconds < 20)]' \
		'[false,true]'
}
check "the levels' only finding is the handler's exception, and the run finishes" whole
check_verdicts "$root/tests/packs/truth/EXPECT.tsv"

unconfigured() {
	cp -R "$root/tests/packs/unconfigured" pack
	mkdir -p pack/env311/lib/python3.11/site-packages/old
	echo 'home = /usr/bin' >pack/env311/pyvenv.cfg
	echo 'print "from another age"' >pack/env311/lib/python3.11/site-packages/old/legacy.py
	python3 "$root/tests/lib/embed_workflow.py" pack/docs/same.png prompt <pack/workflows/invert.json
	python3 "$root/tests/lib/embed_workflow.py" pack/docs/shown.png workflow \
		<"$root/tests/packs/cases/ok_v1/workflows/baseline.json"
	exits 0 ct-run --no-shots pack
	json run/results.json '[.warnings[] | contains("comfy_test.toml")]' '[true]'
	json run/results.json '[.levels[], .workflows[] | .findings[].message | contains("encoding")]' '[true]'
	json run/results.json .executed_nodes '["SuiteInvert"]'
}
check "a misnamed config and a missing encoding warn; a virtual environment and a V1 class behind V3 do not" unconfigured

pictures() {
	json run/results.json '[.workflows[] | [.name, .status]]' '[["invert","pass"],["shown","pass"]]'
	json run/results.json .result.left_out 'docs/same.png (duplicate)'
}
check "a workflow that lies only in a picture runs, and a picture of another does not" pictures

done_testing
