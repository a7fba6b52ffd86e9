#!/bin/sh
# The programs one at a time, as a script or a CI job would call them.
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

prepare() {
	faults_pack "$@"
	ct-init --no-shots faults
	ct-install
	ct-register
	ct-convert
}

essence='[.success, .failed_level, [.levels[] | .name, .status],
	[.workflows[] | .name, .status, .reason, .error, .node_id, .exception_type]]'

same_as_ct_run() {
	prepare 30 blocker_message exception success
	for name in blocker_message exception success; do
		ct-queue $name
		ct-watch $name
		ct-history $name || equal $? 1
	done
	ct-shot
	ct-serve stop
	exits 1 ct-report
	exits 1 ct-run -d whole --no-shots faults
	json run/results.json "$essence" "$(jq -c "$essence" whole/results.json)"
}
check "the sequence by hand gives ct-run's results" same_as_ct_run

watcher_first() {
	prepare 30 success
	ct-watch success 2>waiting &
	within 30 grep -q 'waiting for ct-queue' waiting
	ct-queue success
	wait $!
	has run/jobs/success/events.ndjson execution_start
	exits 0 ct-history success
	json run/steps/execution_light.json .status pass
}
check "a watcher that is started first hears the whole prompt" watcher_first

watcher_late() {
	prepare 30 success
	echo stale >run/jobs/success/history.json
	ct-queue --watched success &
	within 30 test ! -e run/jobs/success/history.json
	ct-watch --next success
	wait $!
	has run/jobs/success/events.ndjson execution_start
	exits 0 ct-history success
}
check "ct-queue --watched holds the prompt for a watcher that starts after it" watcher_late

requeue() {
	ct-report
	ct-queue success
	no_file run/steps/execution_light.json
	no_file run/results.json
	exits 2 ct-history success
	has err "run ct-watch first"
}
check "queuing again withdraws the earlier pass" requeue

late_timeout() {
	prepare 0.5 slow
	prompt=$(ct-queue slow)
	within 30 grep -q '"end"' "run/.live/witness/$prompt.ndjson"
	ct-watch slow || :
	exits 1 ct-history slow
	json run/jobs/slow/verdict.json '[.reason, .node_type]' '["timeout","ProbeSleep"]'
}
check "a late watcher still sees a timeout" late_timeout

unfinished() {
	prepare 30 slow success
	ct-queue success
	ct-watch success
	ct-history success
	exits 2 ct-history
	exits 3 ct-report
	json run/results.json .success false
}
check "one verdict of two is no success" unfinished

stopped_early() {
	ct-queue slow
	ct-watch slow
	ct-serve stop
	exits 3 ct-history slow
	json run/jobs/slow/verdict.json '[.reason, .fault]' '["no_evidence","tool"]'
}
check "a server stopped before ct-history is not the pack's fault" stopped_early

out_of_order() {
	faults_pack 30 success
	exits 2 ct-register
	has err "run ct-init first"
	ct-init --no-shots faults
	exits 2 ct-register
	has err "run ct-install first"
	ct-install
	exits 2 ct-queue success
	has err "run ct-register first"
	ct-register
	exits 2 ct-queue success
	has err "run ct-convert first"
	exits 2 ct-history success
	has err "run ct-queue first"
	exits 2 ct-queue sucess
	has err 'did you mean "success"'
}
check "each program names the one to run first" out_of_order

serve() {
	ct-serve stop
	exits 1 ct-serve status
	# The substitution would wait for ever if the keeper held on to the pipe.
	url=$(ct-serve start 2>&1)
	equal "$(ct-serve status)" "ready $url"
	equal "$(ct-serve restart)" "$url"
	ct-serve stop
	no_processes
}
check "ct-serve outlives its starter, keeps its port, and stops" serve

removed() {
	ct-serve start
	rm -rf run
	within 10 no_processes
}
check "a server whose run directory is removed stops" removed

for program in "$root"/bin/ct-*; do
	name=${program##*/}
	described() {
		exits 0 "$name" --help
		has out "usage: $name"
		options=$(grep -oE -e '^  (-., )?--[a-z-]+' out)
		pages=$root/man/$name.1
		[ "$name" != ct-init ] || pages="$pages$newline$root/man/ct-run.1"
		for option in $(echo "$options" | sed 's/.*--//' | grep -vx -e help -e dir); do
			echo "$pages" | xargs -I @ cat @ | grep -qE "Fl (-$option|Fl $option)( |\$)" ||
				fail "the manual lacks --$option"
		done
		exits 0 "$name" --version
		has out "$name "
		exits 2 "$name" --no-such-option
		has err "$name: unknown option"
	}
	check "$name has --help, --version and a manual" described
done

done_testing
