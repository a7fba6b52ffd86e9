#!/bin/sh
# Faults in our own world: signals, killed programs, taken ports, proxies, shared folders, a full disk.
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

now_ms() {
	"$CT_PYTHON" -c 'import time; print(int(time.time() * 1000))'
}

# The first workflow passes; the second runs until something happens to it.
start_stuck_run() {
	faults_pack 600 success sleep_forever
	mv faults/workflows/success.json faults/workflows/a.json
	ct-run --no-shots -d "$scratch/run" faults >run.out 2>&1 &
	runner=$!
	trap 'kill "$runner" 2>/dev/null || :' EXIT
	within 60 test -f run/jobs/sleep_forever/queued.json
	within 30 refute test -e run/.live/watcher.fifo
}

await_runner() {
	ended=0
	wait "$runner" || ended=$?
	equal "$ended" "$1"
}

signalled() {
	start_stuck_run
	before=$(now_ms)
	kill -s "$1" "$runner"
	await_runner "$2"
	test $(($(now_ms) - before)) -lt 2000
	json run/results.json '[.success, .stopped, [.workflows[].status]]' \
		"[false,\"interrupted by SIG$1\",[\"pass\",\"skipped\"]]"
	prints_nothing find run -name '.draft-*'
	no_processes
}
check "SIGINT ends a run within 2 s, and the results say so" signalled INT 130
check "so does SIGTERM" signalled TERM 143

# As timeout(1) signals both its child and the whole group; here, until the reports are being written.
signalled_again() {
	start_stuck_run
	while kill -s TERM "$runner" 2>/dev/null && [ ! -f run/badge.svg ]; do
		ps -o stat= -p "$runner" | grep -qv Z || break
	done
	await_runner 143
	json run/results.json .stopped 'interrupted by SIGTERM'
	test -f run/badge.svg
}
check "a signal that comes again does not cost the reports" signalled_again

# descendant PATTERN: the first process under ct-run whose command line matches.
descendant() {
	ps -A -ww -o pid= -o ppid= -o args= | awk -v top="$runner" -v pattern="$1" '
		{ parent[$1] = $2; line[$1] = $0 }
		END { for (pid in parent) for (up = pid; up in parent; up = parent[up])
			if (up == top && line[pid] ~ pattern) { print pid; exit } }'
}

keeper() {
	jq .keeper run/.live/server.json
}

next_run_works() {
	within 5 no_processes
	if [ -f run/results.json ]; then json run/results.json .success false; fi
	rm faults/workflows/sleep_forever.json
	exits 0 ct-run --no-shots faults
}

killed() {
	expected_status=$1
	shift
	start_stuck_run
	kill -s KILL "$("$@")"
	await_runner "$expected_status"
	next_run_works
}
check "SIGKILL of ct-run leaves nothing" killed 137 descendant 'ct-run --no-shots'
check "SIGKILL of the server's keeper is our failure" killed 3 keeper
check "SIGKILL of ct-watch is our failure" killed 3 descendant ct-watch

killed_at_any_moment() {
	faults_pack 30 slow
	for moment in plan.json steps/install.json server.log steps/registration.json jobs/slow/queued.json; do
		rm -rf run
		ct-run --no-shots -d "$scratch/run" faults >/dev/null 2>&1 &
		within 60 test -e "run/$moment"
		kill -s KILL $!
		wait $! || :
		within 5 no_processes
		exits 3 ct-report
	done
	exits 0 ct-run --no-shots faults
}
check "a run killed at any stage never reports a pass" killed_at_any_moment

own_failure() {
	faults_pack 30 success
	mkdir incomplete
	cp -R "$root/bin" incomplete
	ln -s "$root/lib" incomplete
	rm incomplete/bin/ct-history
	REPLAY=ignore_sigterm exits 3 incomplete/bin/ct-run --no-shots faults
	no_processes
	has err 'incomplete/bin/ct-history'
	json run/results.json '[.fault, (.stopped | startswith("ct-run gave up"))]' '["tool",true]'
}
check "ct-run stops the server and writes the reports when it gives up over a failure of its own" own_failure

daemon() {
	faults_pack 30 success
	REPLAY=daemon exits 0 ct-run --no-shots faults
	no_processes
}
if [ "$(uname)" = Linux ]; then
	check "a daemon that a pack starts ends with the run" daemon
else
	skip "a daemon that a pack starts ends with the run" "only Linux can adopt it"
fi

check "the witness is silent in a process that a node spawns" \
	exits 0 "$CT_PYTHON" "$root/lib/share/server/ct_witness/prestartup_script.py"

shared_run_directory() {
	start_stuck_run
	exits 2 ct-run --no-shots faults
	has err "in use by another run"
	exits 2 ct-init --no-shots faults
	test -f run/jobs/a/verdict.json
	exits 0 ct-run --no-shots -d second -W a faults
	kill "$runner"
	await_runner 143
}
check "a second run is refused the same directory, and may share the cache" shared_run_directory

closed_streams() {
	faults_pack 30 success
	{ ct-run --no-shots faults 2>&1 && echo passed >status; } | :
	has status passed
	json run/results.json .success true
	ct-run --no-shots faults >&- 2>&-
	json run/results.json .success true
	refute test -s run/.ct-run
}
check "a reader that leaves, or a closed stream, changes nothing" closed_streams

reserved_names() {
	faults_pack 30 success
	for name in faults.disabled ct_witness; do
		cp -R faults "$name"
		exits 2 ct-run --no-shots "$name"
		has err "rename the folder"
	done
}
check "a folder name under which no pack can load is refused" reserved_names

foreign_folder() {
	faults_pack 30 success
	mkdir -p mine && echo precious >mine/results.json
	exits 2 ct-run --no-shots -d mine faults
	equal "$(ls -A mine) $(cat mine/results.json)" "results.json precious"
	exits 2 ct-run -d new no-such-pack/
	no_file new
}
check "a folder that is not ours is left alone, and a bad call makes none" foreign_folder

lost_port() {
	faults_pack 30 success
	REPLAY=lose_port ct-run --no-shots faults &
	runner=$!
	within 60 test -s marks/port
	"$CT_PYTHON" comfyui/main.py --port "$(cat marks/port)" >stranger.log &
	stranger=$!
	trap 'kill "$stranger"' EXIT
	within 30 grep -q 'go to' stranger.log
	: >marks/port-taken
	await_runner 0
	lacks stranger.log POST
}
check "a port that another ComfyUI takes meanwhile is given up" lost_port

proxied() {
	faults_pack 30 success
	outside_server
	http_proxy=$url all_proxy=$url no_proxy='' exits 0 ct-run --no-shots faults
	json run/results.json '.workflows[0].evidence' '["socket","history","witness"]'
	lacks outside.log POST
}
check "http_proxy is not used for loopback" proxied

broken_comfyui() {
	faults_pack 30 success
	REPLAY=exit_at_boot exits 3 ct-run --no-shots faults
	has err "No module named 'torch'"
	json run/results.json '[.levels[].status]' '["pass","fail","blocked"]'
}
check "a ComfyUI that dies before it comes to the pack is not the pack's fault" broken_comfyui

hung_import() {
	faults_pack 30 success
	printf '[test]\nlevels = ["registration"]\nboot_timeout = 3\n' >faults/comfy-test.toml
	REPLAY=hang_at_import exits 1 ct-run faults
	has out "while it imported faults"
	no_processes
}
check "an import that hangs fails registration at boot_timeout" hung_import

full_disk() {
	faults_pack 30 success
	mkdir -p small
	failures_seen=0
	for size in 4 16 32 48 64 80 96 112 128; do
		# shellcheck disable=SC2016 # for the inner shell
		unshare -rm sh -c 'mount -t tmpfs -o size="$0"k tmpfs small || exit 99
			ct-run --no-shots -d small/run faults; status=$?
			! grep -qs "\"success\": true" small/run/results.json ||
				grep -q "\"status\": \"pass" small/run/jobs/success/verdict.json || exit 98
			exit $status' "$size" >out 2>&1 && continue
		equal "$size: $?" "$size: 3"
		has out "No space left on device"
		failures_seen=$((failures_seen + 1))
		no_processes
	done
	test "$failures_seen" -gt 3
}
if unshare -rm mount -t tmpfs tmpfs . 2>/dev/null; then
	check "a disk that fills at any stage is exit 3, with the cause" full_disk
else
	skip "a disk that fills at any stage is exit 3, with the cause" "cannot mount a small file system"
fi

done_testing
