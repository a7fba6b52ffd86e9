#!/bin/sh
# A pack's own pytest suite, and references to what ComfyUI's own nodes save, across two run directories.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

cp -R "$root/tests/packs/tone" tone

first_run() {
	exits 1 ct-run --no-shots tone
	json run/results.json '[.failed_level, (.tests[] | "\(.name) \(.status)")] | join(", ")' \
		'custom, tests/test_absent.py fail, tests/test_tone.py::test_own_nodes_module pass, tests/test_tone.py::test_comfyui_and_requirements pass, tests/test_tone.py::test_wrong fail, tests/test_tone.py::test_later skipped'
	has out 'tests/test_absent.py needs the module no_such_module'
	has out 'tests/test_tone.py:21: error: tests/test_tone.py::test_wrong fails: assert 440 == 441'
	grep -q 'tests" name="tests/test_tone.py::test_wrong" [^>]*><failure' run/junit.xml
	refute "$(jq -r .facts.python run/steps/install.json)" -c 'import pytest' 2>/dev/null
}
check "each test is a case, runs under the pack's own config, and leaves the environment as it was" first_run

check "a workflow that the config excludes fails no level" json run/results.json '[.waived[] | [.of, .file, .severity]]' \
	'[["validation","workflows/unfinished.json","error"]]'

second_run() {
	exits 0 ct-expect --accept
	rm tone/tests/test_absent.py
	printf '[test.lint]\nignore = ["test-failed"]\n' >>tone/comfy-test.toml
	exits 1 env TONE_PITCH=466 ct-run -d other --no-shots tone
	json other/results.json '[.workflows[0].comparisons[] | [.key, .mismatch != null, .difference != null]] | sort' \
		'[["animated",false,false],["audio",true,true],["images",false,false],["text",false,false]]'
	json other/results.json '[.levels[-1].status, .waived[-1].rule]' '["pass","test-failed"]'
}
check "in another run directory only the changed pitch differs, and not an address or a path" second_run
done_testing
