#!/bin/sh
# Run TAP tests and print "N passed, N failed, N skipped". With VERBOSE=1, show every line.
# JOBS files run side by side, by default one for each processor. Each is reported whole when it ends.
# A test that ends badly, or whose plan does not match, counts as one more failure.
set -u
here=$(dirname "$0")
# shellcheck source=tests/lib/stop.sh
. "$here/lib/stop.sh"

jobs=${JOBS:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}
if [ $# = 0 ] || ! [ "$jobs" -gt 0 ] 2>/dev/null; then
	echo 'usage: [JOBS=number] [VERBOSE=1] sh tests/run.sh file ...' >&2
	exit 2
fi

work=$(mktemp -d "${TMPDIR:-/tmp}/ct-tests-XXXXXX") || exit
trap 'rm -rf "$work"' EXIT
trap 'stop_descendants; exit 130' HUP INT TERM
mkfifo "$work/ended" || exit
exec 3<>"$work/ended"
passed=0 failed=0 skipped=0 started=0 reported=0

# job NUMBER TEST: run it, and say so on descriptor 3.
job() {
	# Outlast a TERM, so that waiting for the job is waiting for the test to clean up.
	trap : HUP TERM
	began=$(date +%s)
	case $2 in
	*.t) sh "$2" ;;
	*) "$2" ;;
	esac >"$work/$1" 2>&1 </dev/null 3>&-
	status=$?
	echo "$1 $status $(($(date +%s) - began)) $2" >&3
}

report_next() {
	read -r number status seconds test <&3 || exit
	output=$work/$number
	skips=$(grep -ac '^ok .*# SKIP' "$output")
	passes=$(($(grep -ac '^ok ' "$output") - skips))
	failures=$(grep -ac '^not ok ' "$output")
	total=$((passes + failures + skips))
	if [ "$total" = 0 ] || ! grep -aqx "1\.\.$total" "$output" || { [ "$status" != 0 ] && [ "$failures" = 0 ]; }; then
		echo "not ok - $test broke off, with status $status" >>"$output"
		failures=$((failures + 1))
	fi
	if [ -n "${VERBOSE-}" ]; then
		cat "$output"
	elif [ "$failures" != 0 ]; then
		grep -av '^ok ' "$output"
	fi
	echo "$test: $passes ok, $failures not ok, $skips skipped ($seconds s)"
	passed=$((passed + passes)) failed=$((failed + failures)) skipped=$((skipped + skips))
	reported=$((reported + 1))
}

sh "$here/slowest-first.sh" "$@" >"$work/queue" || exit
while IFS= read -r next; do
	[ $((started - reported)) -lt "$jobs" ] || report_next
	started=$((started + 1))
	job "$started" "$next" &
done <"$work/queue"
while [ "$reported" -lt "$started" ]; do report_next; done
wait

echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" = 0 ]
