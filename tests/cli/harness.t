#!/bin/sh
# The runner of these tests, and the assertions that they rest on.
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

mkdir -p tests/cli
ln -s "$root/tests/lib" "$root/tests/replay" "$root/tests/packs" tests/
ln -s "$root/bin" "$root/.tools" .
export MEETING="$scratch/meeting"
mkdir "$MEETING"

# test_file NAME HARNESS: tests/cli/NAME.t, with the checks on standard input.
test_file() {
	{
		echo ". '$root/tests/lib/$2.sh'"
		cat
		echo done_testing
	} >"tests/cli/$1.t"
}

# runs STATUS JOBS FILE...
runs() {
	status=$1 jobs=$2
	shift 2
	exits "$status" env JOBS="$jobs" VERBOSE=1 sh "$root/tests/run.sh" "$@"
	sed 's/ ([0-9]* s)$//' out >said
}

side_by_side() {
	for pair in a:b b:a; do
		test_file "${pair%:*}" tap <<END
check "${pair%:*} is here" touch "\$MEETING/${pair%:*}"
check "${pair%:*} meets the other" within 30 test -e "\$MEETING/${pair#*:}"
END
	done
	runs 0 2 tests/cli/a.t tests/cli/b.t
	for name in a b; do
		has_lines="ok 1 - $name is here|ok 2 - $name meets the other|1..2|tests/cli/$name.t: 2 ok, 0 not ok, 0 skipped"
		paste -s -d '|' said | grep -F "$has_lines"
	done
	equal "$(tail -n 1 said)" '4 passed, 0 failed, 0 skipped'
}
check "files run side by side, and the output of each stays whole" side_by_side

in_turn() {
	echo 'check fails false; skip later why' | test_file fails tap
	echo 'check passes true; exit 0' | test_file breaks tap
	echo 'check passes true' | test_file record tap
	runs 1 1 tests/cli/fails.t tests/cli/breaks.t tests/cli/absent.t tests/cli/record.t
	equal "$(sed -n 's|^tests/cli/\(.*\)\.t: .*|\1|p' said | xargs)" 'record fails breaks absent'
	equal "$(tail -n 1 said)" '2 passed, 3 failed, 1 skipped'
	runs 2 0 tests/cli/record.t
	runs 2 1
}
check "a slow file starts first, and a file that fails, breaks off or is missing counts" in_turn

interrupted() {
	mkdir tmp
	for name in one two never; do
		test_file $name replay <<END
faults_pack 600 sleep_forever
check hangs ct-run --no-shots -d "\$MEETING/$name" faults
END
	done
	TMPDIR=$scratch/tmp JOBS=2 sh "$root/tests/run.sh" tests/cli/one.t tests/cli/two.t tests/cli/never.t &
	runner=$!
	trap 'kill "$runner" 2>/dev/null || :' EXIT
	for name in one two; do within 60 test -f "$MEETING/$name/jobs/sleep_forever/queued.json"; done
	kill "$runner"
	exits 130 wait "$runner"
	within 5 no_processes
	prints_nothing ls -A tmp
	no_file "$MEETING/never"
}
check "an interrupt leaves no process and no folder, and starts no more files" interrupted

# fails_as_check COMMAND...: as the only check of a file.
fails_as_check() {
	echo "echo '{}' >object; : >empty; echo one >text; check claim $1" | test_file single tap
	runs 1 1 tests/cli/single.t
	has said 'not ok 1 - claim'
}
# shellcheck disable=SC2016 # for the inner script
for command in '' 'equal "$(cat missing)" ""' 'equal "$(cat missing)" "$(cat gone)"' 'prints_nothing cat missing' \
	'prints_nothing cat text' 'json missing .a ""' 'json empty .a ""' 'json object .a[] ""' 'json object "1, error(2)" 1' \
	'has text ""' 'has text "$(echo one; echo two)"' 'lacks missing one' 'refute grep one missing' \
	'no_file missing/file' 'no_file text' 'rows text'; do
	check "this does not pass: check claim $command" fails_as_check "$command"
done

done_testing
