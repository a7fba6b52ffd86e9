#!/bin/sh
# Run TAP tests and print "N passed, N failed, N skipped". With VERBOSE=1, show every line.
# A test that ends badly, or whose plan does not match, counts as one more failure.
set -u
output=$(mktemp)
trap 'rm -f "$output"' EXIT
passed=0 failed=0 skipped=0

for test in "$@"; do
	started=$(date +%s)
	case $test in
	*.t) sh "$test" ;;
	*) "$test" ;;
	esac >"$output" 2>&1 </dev/null
	status=$?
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
	echo "$test: $passes ok, $failures not ok, $skips skipped ($(($(date +%s) - started)) s)"
	passed=$((passed + passes)) failed=$((failed + failures)) skipped=$((skipped + skips))
done

echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" = 0 ]
