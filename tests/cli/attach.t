#!/bin/sh
# --server-url: a server that is not ours.
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

attached() {
	exits "$1" ct-run --no-shots --server-url "$url" faults
}

plain() {
	faults_pack 30 blocker_message success success_no_ui
	outside_server
	attached 1
	equal "$(verdicts)" "blocker_message:node_error success:pass success_no_ui:pass"
	json run/results.json '.provenance.install_mode' attach
	json run/results.json '.workflows[2].findings[0].rule' unwitnessed-output
	has run/results.json "only the witness"
	kill -0 "$outside"
	equal "$(sed -n 's/^POST \([^ ]*\).*/\1/p' outside.log | sort -u | xargs)" "/history /prompt"
}
check "it runs workflows, says what it could not check, and leaves the server alone" plain

late_socket() {
	faults_pack 30 blocker_message
	export REPLAY=late_socket
	outside_server
	attached 1
	equal "$(verdicts)" blocker_message:node_error
}
check "a failure that only an event tells is heard when the history comes first" late_socket

own_interrupt() {
	faults_pack 1 sleep_polling success
	outside_server
	attached 1
	equal "$(verdicts)" "sleep_polling:timeout success:pass"
	has outside.log "POST /interrupt {\"prompt_id\":\"$(jq -r .prompt_id run/jobs/sleep_polling/queued.json)\"}"
}
check "it interrupts its own prompt, by id" own_interrupt

stopped_run() {
	faults_pack 600 sleep_forever
	outside_server
	ct-run --no-shots --server-url "$url" faults &
	runner=$!
	within 60 test -f run/jobs/sleep_forever/queued.json
	within 30 refute test -e run/.live/watcher.fifo
	kill "$runner"
	exits 143 wait "$runner"
	has outside.log "POST /interrupt {\"prompt_id\":\"$(jq -r .prompt_id run/jobs/sleep_forever/queued.json)\"}"
}
check "a run that is stopped takes its prompt along" stopped_run

stays_cached() {
	faults_pack 30 success
	export REPLAY=cached
	outside_server
	attached 3
	equal "$(verdicts)" success:cached
	lacks outside.log /free
}
check "a result that stays cached is exit 3" stays_cached

dies() {
	faults_pack 30 die_segfault success
	outside_server
	attached 3
	equal "$(verdicts)" "die_segfault:crashed success:skipped"
	has err "not ours to restart"
}
check "a crash fails its workflow, and the rest cannot run" dies

absent() {
	faults_pack 30 success
	mv faults other
	outside_server
	exits 1 ct-run --no-shots --server-url "$url" other
	has out "is it installed on that server"
}
check "a pack that the server lacks fails registration" absent

done_testing
