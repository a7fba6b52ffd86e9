#!/bin/sh
# Each row of the verdict table, through the real programs and recorded exchanges.
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

workflow() {
	json run/results.json ".workflows[] | select(.name == \"$1\") | $2" "$3"
}

every_row() {
	faults_pack 2 all_invalid blocker_message blocker_silent die_os_exit die_segfault die_sys_exit exception \
		expand_cycle partial_invalid self_interrupt sleep_forever sleep_polling success too_few_outputs_used \
		truthy_output_node ui_bytes ui_nan unknown_class
	exits 1 ct-run --no-shots faults
	equal "$(verdicts)" "all_invalid:rejected blocker_message:node_error blocker_silent:blocked \
die_os_exit:crashed die_segfault:crashed die_sys_exit:worker_dead exception:node_error expand_cycle:node_error \
partial_invalid:invalid self_interrupt:interrupted sleep_forever:timeout sleep_polling:timeout success:pass \
too_few_outputs_used:missing_output truthy_output_node:output_dropped ui_bytes:crashed ui_nan:pass \
unknown_class:rejected"
}
check "one run gives every reason, and goes on after each death" every_row
check "an exception has its type, node and line" workflow exception \
	'[.exception_type, .node_id, .node_type, .evidence, (.traceback | test("probes.py\", line"))]' \
	'["ValueError","2","ProbeRaise",["socket","history","witness"],true]'
check "a crash has its node, signal and stack" workflow die_segfault \
	'[.node_type, (.error | test("SIGSEGV")), (.traceback | test("probes.py"))]' '["ProbeDie",true,true]'
check "a crash after the last node has its exception" workflow ui_bytes \
	'[.node_type, (.error | test("not JSON serializable"))]' '["ProbeUi",true]'
check "a dead worker is not left to the timeout" workflow die_sys_exit '.duration_seconds < 2' true
check "a timeout names the node that ran" workflow sleep_polling .node_type ProbeSleep
check "a short return is blamed on its source" workflow too_few_outputs_used .node_type ProbeReturn
check "the server restarts after each of five deaths, and at no other time" \
	equal "$(grep -c 'To see the GUI' run/server.log)" 6
check "memory is measured" workflow success '.resources.ram.peak > 0' true
check "nothing special is left in the run directory" prints_nothing find run ! -type f ! -type d
check "nothing is left running" no_processes

# with_fault FAULT STATUS VERDICTS WORKFLOW...
with_fault() {
	export REPLAY="$1"
	status=$2 expected_verdicts=$3
	shift 3
	faults_pack 30 "$@"
	exits "$status" ct-run --no-shots faults
	equal "$(verdicts)" "$expected_verdicts"
}
for fault in no_socket drop_socket noise early_end; do
	check "$fault changes no verdict" with_fault $fault 1 \
		"blocker_message:node_error exception:node_error success:pass" blocker_message exception success
done
check "a frozen server is no crash" with_fault freeze 0 success:pass success
check "a 20 MB frame is read" with_fault big_frame 0 success:pass success
check "a frame past the limit is our failure" with_fault huge_frame 3 success:no_evidence success
check "100 MB of output does not stall the server" with_fault flood 0 success:pass success
check "the workflow's log keeps only its ends" test "$(wc -c <run/logs/success.log)" -lt 3000000
check "a cached answer is tried again" with_fault cached_once 0 success:pass success
check "a second cached answer fails" with_fault cached 1 success:cached success
check "history without a status is no evidence" with_fault no_status 1 success:no_evidence success
check "without the witness, a silent output passes" with_fault no_witness 0 blocker_silent:pass blocker_silent
check "but with a warning" workflow blocker_silent '[.findings[].rule]' '["unwitnessed-output"]'
check "a file name from the server is only a name" with_fault climbing_name 0 success:pass success
check "so its file lies among the outputs" \
	equal "$(find "$scratch" -name thumbnails -prune -o -name '*escaped.png' -print | sed 's|/[^/]*$||')" "$scratch/run/jobs/success/outputs"

hung_post() {
	faults_pack 1 success
	REPLAY=hang_in_post exits 1 ct-run --no-shots faults
	equal "$(verdicts)" success:timeout
}
check "the deadline covers the POST" hung_post

saved_outputs() {
	faults_pack 30 save_image seed_max
	exits 0 ct-run --no-shots faults
	has "run/$(jq -r '.outputs[0].path' run/jobs/save_image/verdict.json)" "contents of"
	has run/server.log 18446744073709551615
}
check "outputs are saved, and a 64-bit seed arrives whole" saved_outputs

fail_fast() {
	faults_pack 30 exception success
	exits 1 ct-run --no-shots --fail-fast faults
	equal "$(verdicts)" "exception:node_error success:skipped"
}
check "--fail-fast stops at the first failed workflow" fail_fast

nothing_to_run() {
	faults_pack 30
	exits 1 ct-run --no-shots faults
	json run/results.json '[.failed_level, (.levels[-1].error | test("skip_workflow"))]' '["execution_light",true]'
	printf '[test.linux]\nskip_workflow = true\n[test.macos]\nskip_workflow = true\n' >>faults/comfy-test.toml
	exits 0 ct-run --no-shots faults
	json run/results.json '.levels[-1].status' skipped
}
check "no workflows is a failure, and opting out is a skip" nothing_to_run

# with_selection LIST STATUS OUTCOME
with_selection() {
	faults_pack 30 success
	echo "cpu = $1" >>faults/comfy-test.toml
	exits "$2" ct-run --no-shots faults
	json run/results.json '[.levels[-1].status, .summary.passed]' "[\"$3\",0]"
}
check "excluding every workflow is a failure" with_selection '["!success.json"]' 1 fail
check "an empty list is a skip" with_selection '[]' 0 skipped

done_testing
