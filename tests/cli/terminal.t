#!/bin/sh
# What a run prints, on a terminal and elsewhere; and --shard.
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

escape=$(printf '\033')

# on_terminal COMMAND...: what it shows is left in the file screen.
on_terminal() {
	TERM=xterm "$CT_PYTHON" -c 'import pty, sys; pty.spawn(sys.argv[1:])' "$@" >screen </dev/null
}

terminal() {
	faults_pack 30 exception slow
	on_terminal ct-run --no-shots faults
	has screen "${escape}[32m  pass${escape}[0m slow"
	has screen "slow: ProbeSleep"
	NO_COLOR=1 on_terminal ct-run --no-shots faults
	lacks screen "${escape}[32m"
	has screen "slow: ProbeSleep"
}
check "a terminal gets live progress and, without NO_COLOR, colour" terminal

plain() {
	exits 1 ct-run --no-shots faults
	cat out err >said
	lacks said "$escape"
	equal "$(sed -n -E '/^$/q; s/^( *(pass|FAIL) [a-z_]+).*/\1/p' out | paste -s -d , -)" \
		"pass install,pass registration,  FAIL exception,  pass slow,FAIL execution_light"
	has out "of which $(printf %.1f "$(jq '.levels[-1].duration_seconds' run/results.json)") s in workflows)"
	has out "exception, node 2 (ProbeRaise), at probes.py:"
}
check "elsewhere there is a plain line per level and workflow, then the failures" plain

rerun() {
	mv faults/workflows/exception.json "faults/workflows/it's \$broken.json"
	exits 1 ct-run --no-shots -d 'other run' faults
	exits 1 sh -c "$(sed -n 's/^  rerun: //p' out)"
	json 'other run/results.json' '[.workflows[].status]' '["fail","skipped"]'
}
check "the rerun command runs just the failed workflow" rerun

verbosity() {
	exits 1 ct-run -q --no-shots faults
	lacks out "pass install"
	lacks out "pass slow"
	has out "deliberate failure"
	exits 1 ct-run -v --no-shots faults
	has err "+ ct-queue"
	has out "Traceback (most recent call last)"
	exits 2 ct-run -q -v faults
}
check "-q leaves the summary, and -v adds commands and tracebacks" verbosity

ci_commands() {
	faults_pack 30
	printf '[test]\nlevels = ["registration"]\ncustom = "hook.py"\n' >faults/comfy-test.toml
	printf 'def run(ctx):\n    print("\\n::add-mask::x\\n  ::error::y\\r::stop-commands::z ##[error]")\n' >faults/hook.py
	exits 0 ct-run faults
	has out "add-mask"
	refute grep -E -e '^ *::' -e '##\[' out err
}
check "a pack's output cannot issue a CI runner's commands" ci_commands

share() {
	ct-init --no-shots --shard "$1" faults
	jq -r '[.workflows[] | select(.selected) | .name] | join(" ")' run/plan.json
}

shards() {
	faults_pack 30 count exception save_image slow success
	echo 'cpu = { exclude = ["exception"] }' >>faults/comfy-test.toml
	equal "$(share 1/3), $(share 2/3), $(share 3/3)" "count success, save_image, slow"
	exits 0 ct-run --no-shots --shard 5/5 faults
	json run/results.json '.levels[-1].status' skipped
	for wrong in 0/3 4/3 2 a/b 1/3x; do
		exits 2 ct-run --shard $wrong faults
	done
	rm faults/workflows/*
	exits 1 ct-run --shard 2/2 faults
}
check "shards split the workflows evenly; a spare one skips, but no workflows still fails" shards

done_testing
