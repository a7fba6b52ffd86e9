#!/bin/sh
# Print the arguments, which are test files, a line each, with the slow ones first. Side by side, a slow
# file that starts last would leave the other processors idle. A file that is not listed just comes later.
SLOW='live/faults live/guard live/editor live/gpu live/cases live/smoke live/laws live/since live/registration live/manual live/truth live/needs live/watch
live/stand-in-models live/shards live/oddities live/release live/record live/diff live/demo-and-by-hand live/frontend
live/javascript live/own-tests live/package-changes live/leaks live/install live/expect
cli/lint-javascript cli/browser-faults cli/record cli/verdicts cli/cover cli/examples cli/report-page
cli/install-watch cli/expect cli/own-failures cli/merge cli/browser-shot cli/install-cache cli/watch'

for slow in $SLOW; do
	for test in "$@"; do
		case $test in *"$slow.t") printf '%s\n' "$test" ;; esac
	done
done | {
	cat
	[ $# = 0 ] || printf '%s\n' "$@"
} | awk '!seen[$0]++'
