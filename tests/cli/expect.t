#!/bin/sh
# Expectations, references and repeats, on the replay server.
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"
# shellcheck source=tests/lib/picture.sh
. "$root/tests/lib/picture.sh"

references=faults/comfy-test-references

configure() {
	cat >>faults/comfy-test.toml
}

# serve WIDTH GREY FIRST_PIXEL [GAMMA]: the picture that the server gives for every output.
serve() {
	python3 -c '
import struct, sys, zlib
width, grey, first, *gamma = map(int, sys.argv[1:])
def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
notes = [chunk(b"gAMA", struct.pack(">I", each)) + chunk(b"tEXt", b"prompt\0private") for each in gamma]
sys.stdout.buffer.write(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">II5B", width, 1, 8, 0, 0, 0, 0))
    + b"".join(notes) + chunk(b"IDAT", zlib.compress(bytes([0, first] + [grey] * (width - 1))))
    + chunk(b"IEND", b""))' "$@" >"$REPLAY_MARKS/view.png"
}

prepare() {
	ct-init --no-shots faults
	ct-install
	ct-register
	ct-convert
}

# judged STATUS WORKFLOW: run it by hand. Sets $verdict.
judged() {
	ct-queue "$2"
	ct-watch "$2"
	verdict=run/jobs/$2/verdict.json
	exits "$1" ct-history "$2"
}

refused() {
	faults_pack 30 success
	printf '%s\n' "$1" "$2" | configure
	exits 2 ct-init faults
	has err "$3"
	equal "$(wc -l <err | tr -d ' ')" 1
}
table='[test.expect.success]'
check "a jq syntax error is a config error" refused "$table" "assert = '.a |'" "is not valid jq: syntax error"
check "so is an assertion that is only a comment" refused "$table" "assert = '# soon'" "is not valid jq"
check "so is a name that is no workflow" refused '[test.expect.sucess]' "error = 'x'" 'did you mean "success"?'
check "so is an unknown key" refused "$table" "asert = 'true'" 'did you mean "assert"?'
check "so is a limit that is no number" refused "$table" "max_seconds = nan" "must be a number above 0"
check "so is a key without a workflow" refused '[test.expect]' "error = 'x'" "write [test.expect.NAME]"
check "so are two tables for one workflow" refused "$table" '[test.expect."success.json"]' "merge the two"

never_run() {
	faults_pack 30 success
	printf '%s\n' '[test]' 'levels = ["registration"]' "$table" "assert = 'true'" >faults/comfy-test.toml
	exits 0 ct-init faults
	has err '[test.expect] has no run to check'
}
check "expectations draw a warning when no level runs the workflows" never_run

assertions() {
	faults_pack 30 success ui_nan
	configure <<'END'
[test.expect.success]
assert = ['.texts == ["28242"]', '-1 < .outputs["2"].value[0]', '"false"', '10 # ten',
  '.images[] | .width', 'false, true', '.nothing', 'error("no")', '.images', '.images | length']
max_seconds = 1e-9
max_ram_gb = 1e-6
[test.expect.ui_nan]
assert = '.outputs != {}'
max_seconds = 30
max_ram_gb = 64
max_vram_gb = 1
END
	exits 1 ct-run --no-shots faults
	equal "$(verdicts)" "success:unexpected ui_nan:pass"
	json run/results.json '[.workflows[0].expectations[].met]' '[true,true,true,true,false,false,false,false,false,false,false,false]'
	json run/results.json '.workflows[1] | [.findings[].rule, .unchecked[]]' \
		'["limit-unmeasured","max_vram_gb, for want of a measurement"]'
	has run/junit.xml "matched nothing"
	exits 1 ct-expect
	has out "failed: no"
	exits 0 ct-expect ui_nan
	exits 0 ct-expect --input success
	json out .texts '["28242"]'
	exits 1 ct-expect --accept success
	no_file $references
	exits 0 ct-expect --accept ui_nan
	exits 0 ct-expect ui_nan
	has out "matched the references"
}
check "assertions and limits decide the verdict, and a run that breaks one is not accepted" assertions

about_nothing() {
	faults_pack 30 success
	configure <<'END'
[test.expect.success]
assert = ['.outputs["9"].text[0] != "x"', '.images[0].width < 9', '.images[0].width <= 9', '9 > .a', '9 >= .a',
  '.outputs["8"] == .outputs["9"]', '.images | all(.width == 1)', 'all(.images[]; true)', '.images | all',
  '(.a == 1) | not', '.outputs["9"] | not', '.["9"].text[0] != "annulled"', '.texts != null and .a != 1',
  '.outputs."9" | length == 0', '(.images | first) != 1', '.outputs as $o | $o["9"] != 1', '"\(.a)" != ""', '.a? != 1']
END
	exits 1 ct-run --no-shots faults
	json run/results.json '[.workflows[0].expectations[].met] | [length, any]' '[18,false]'
	has out "it reads a value that is not there"
	has out "all has nothing to check"
}
check "an assertion about a missing output fails, whatever its operator" about_nothing

about_something() {
	faults_pack 30 success
	configure <<'END'
[test.expect.success]
assert = ['.texts[0] != "x"', '.outputs["9"] == null', '.texts != null', '.images == []', 'null == .a',
  '(.a // 1) == 1', 'has("a") | not', '.a or .texts', '[.outputs[], {} | select(.text[0] == "28242")] | length == 1',
  'any({}, .outputs[]; .text[0] == "28242")', '{first: .texts[0], n: 1.5} | {first} | .first[1:] == "8242" # .a',
  'reduce .texts[] as $t (0; . + 1) == 1', '.a = 1 | .a', 'def last: 1; if .a then false else last end', '".a" == ".a"',
  '.texts | all(. > "1") and (all(. > "3") | not)', 'all(.texts[]; length == 5)', '[true] | all',
  '[(1, 2, 3) as $n | [$n < 2, $n <= 2, $n == 2, $n != 2, $n >= 2, $n > 2] | map(if . then "y" else "n" end) | add] == ["yynynn", "nyynyn", "nnnyyy"]']
END
	exits 0 ct-run --no-shots faults
	json run/results.json '[.workflows[0].expectations[].met] | [length, all]' '[19,true]'
}
check "the operators are jq's for values that are there, and a filter may ask whether one is" about_something

errors() {
	faults_pack 30 all_invalid blocker_message die_os_exit exception partial_invalid success
	configure <<'END'
[test.expect]
all_invalid.error = "smaller than min"
partial_invalid.error = "Probe"
blocker_message.error = "(node "
die_os_exit.error = "crashed"
exception.error = "ValueError: probe: deliberate"
success.error = "raised"
END
	exits 1 ct-run --no-shots faults
	equal "$(verdicts)" "all_invalid:pass blocker_message:node_error die_os_exit:crashed \
exception:pass partial_invalid:invalid success:unexpected"
	exits 0 ct-expect exception
	has out "it failed as expected"
	exits 1 ct-expect --accept
	no_file $references
}
check "only the expected error passes, and no run that raised is accepted" errors

accepts() {
	faults_pack 30 save_image success
	serve 4 100 100 45455
	prepare
	judged 0 save_image
	exits 2 ct-expect --accept
	no_file $references
	judged 0 success
	exits 0 ct-expect --accept
	refute grep -r private $references
	serve 4 102 98 100000
	judged 0 save_image
	json "$verdict" '[.comparisons[].mismatch]' '[null,null]'
}
check "accepted images match within the tolerance, whatever their metadata" accepts

pixels_differ() {
	serve 4 100 103
	judged 1 save_image
	has out "[unexpected]: against the references, images[0] of node 3 differs in 1 pixel (25%), by up to 3"
	equal "$(pixels "run/$(jq -r '.comparisons[0].difference' "$verdict")" ff0000)" 1
	equal "$(pixels "run/$(jq -r '.comparisons[0].expected' "$verdict")" 646464)" 4
	serve 5 100 100
	judged 1 save_image
	has out "is 5 by 1 pixels, not 4 by 1"
	echo mine | tee $references/save_image/node-3-notes.png >$references/save_image/node-3-images-0.original.png
	exits 0 ct-expect --accept save_image
	exits 0 ct-expect save_image
	rm $references/save_image/node-3-notes.png $references/save_image/node-3-images-0.original.png
	equal "$(find $references/save_image -type f | wc -l | tr -d ' ')" 3
}
check "other pixels or another size fail until they are accepted, which removes only our own images" pixels_differ

edited() {
	file=$references/success/references.json
	jq '.outputs[0].values = ["28243"] | .outputs[1].node = "7"' $file >edited.json
	{ printf '\357\273\277' && awk '{ print $0 "\r" }' edited.json; } >$file
	judged 1 success
	json "$verdict" '[.comparisons[].mismatch] | join("; ")' \
		'text of node 2 is ["28242"], not ["28243"]; value of node 7 is missing; value of node 2 is new'
	echo '{"format": 2}' >$file
	exits 2 ct-expect success
	has out "it has format 2"
}
check "a changed text, a missing output and a new one are mismatches" edited

unreadable() {
	for image in "$references"/save_image/*.png; do echo "version lfs" >"$image"; done
	judged 2 save_image
	has out "cannot read the reference comfy-test-references/save_image/node-3-images-0."
	exits 2 ct-report
	exits 0 ct-expect --accept save_image
	exits 0 ct-expect save_image
}
check "an unreadable reference is an error of the config, which accepting mends" unreadable

leeway() {
	printf '[test.expect.save_image]\nmax_differing_percent = 20\ntolerance = 10\nignore = "2"\n' | configure
	mv $references/success $references/renamed
	prepare 2>warnings
	has warnings "comfy-test-references/renamed belongs to no workflow"
	serve 5 110 200
	judged 0 save_image
	json "$verdict" '[.comparisons[].node]' '["3"]'
	serve 5 111 100
	judged 1 save_image
}
check "the config sets the leeway, and references without a workflow are named" leeway

repeats() {
	faults_pack 30 save_image
	echo 'repeat = true' | configure
	serve 4 0 0
	prepare
	judged 0 save_image
	json "$verdict" '[.findings[].rule]' '["black-image","black-image","defeats-cache"]'
	has out "ProbeImage (node 1) ran again"
	json run/jobs/save_image/queued.json .prompt_id "$(jq -r .prompt_id "$verdict")"
	has run/jobs/save_image/cached/events.ndjson execution_start
	ct-queue save_image
	no_file run/jobs/save_image/second
}
check "by hand too, a black image is a warning, and the first node that ran again is named" repeats

endless() {
	faults_pack 30 success
	printf '%s\n' "$table" "assert = 'def loop: loop; loop'" | configure
	exits 2 ct-run --no-shots faults
	has out "did not end within 10 s"
	no_processes
}
check "an assertion that never ends is stopped" endless

done_testing
