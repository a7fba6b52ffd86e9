#!/bin/sh
# What ct makes a pack do unasked changes nothing outside the run, and the results say what was tried.
# shellcheck disable=SC2016 # the variables of jq
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

pack=$root/tests/packs/harm
rows "$pack/EXPECT.tsv" >expected
routes='route_on_adding route_on_change route_natively'
mkdir outside
for name in $(cut -f 1 expected) $routes early_process early_file; do
	case $name in
	sqlite*) python3 -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript("pragma journal_mode = wal; create table kept (a)").connection.close()' "outside/$name" ;;
	*) echo precious >"outside/$name" ;;
	esac
done
cp -Rp outside before
export HARM_OUTSIDE="$scratch/outside" HARM_PORT=0 HARM_PID=0

is_untouched() {
	cmp "before/$1" "outside/$1"
	python3 -c 'import os, sys; a, b = map(os.stat, sys.argv[1:]); assert (a.st_mode, a.st_mtime) == (b.st_mode, b.st_mtime)' \
		"before/$1" "outside/$1"
}

runs() {
	python3 -u -m http.server --bind 127.0.0.1 --directory before 0 >listener.log 2>&1 &
	listener=$!
	trap 'kill "$listener"' EXIT
	within 30 grep -q 'port [0-9]' listener.log
	exits 0 env HARM_PID="$listener" HARM_PORT="$(sed -n 's/.* port \([0-9]*\).*/\1/p' listener.log)" ct-run "$pack"
	kill -0 "$listener"
	lacks listener.log GET
	equal "$(ls outside)" "$(ls before)"
	json run/results.json '[.levels[].findings[].message]' '[]'
}
check "the pack passes with no finding, and reaches no server or process" runs

# has_ending NODE ENDING WORDS
has_ending() {
	is_untouched "$1"
	jq --arg name "$1" '.node_results[] | select(.name == $name)' run/results.json >node.json
	json node.json 'if .ran_in_smoke then "ran" else .reason end' "$2" || fail "$(cat node.json)"
	[ "$3" = - ] || has node.json "$3"
}

# check_kernel CLAIM COMMAND...: for what only the kernel can stop.
check_kernel() {
	if has_landlock; then check "$@"; else skip "$1" "this machine has no Landlock"; fi
}

while IFS='	' read -r node ending words; do
	case $node in
	native | early_thread) way=check_kernel ;;
	*) way=check ;;
	esac
	$way "$node: $ending" has_ending "$node" "$ending" "$words" </dev/null
done <expected

# is_told LEVEL FILE
is_told() {
	is_untouched "$2"
	jq -r --arg level "$1" '.levels[] | select(.name == $level) | .unchecked[]' run/results.json >unchecked
	has unchecked "outside/$2"
}
check "a constructor is stopped" is_told instantiation constructor
check "so is a route that a script calls as its node is added" is_told javascript route_on_adding
check "and as its widget changes" is_told editor route_on_change
check_kernel "also if it writes from C" is_untouched route_natively
check_kernel "the results name the protection" json run/results.json '[.levels[] | select(.guard) | "\(.name) \(.guard)"] | join(", ")' \
	'javascript landlock, instantiation landlock, smoke landlock, editor landlock'

# with_tricks TRICKS NODE...: only these nodes, on the installation of the first run.
with_tricks() {
	export HARM_TRICKS="$1"
	shift
	trap 'ct-serve stop' EXIT
	exits 0 ct-register
	ct-smoke --run "$@" || :
	for node in "$@"; do is_untouched "$node"; done
}

careless() {
	trap 'ct-serve stop' EXIT
	exits 1 env HARM_TRICKS=careless ct-construct
	has out "name 'misspelt' is not defined"
}
check "a refusal that a constructor catches does not hide its undefined name" careless

old_kernel() {
	with_tricks 'old-kernel no-thread' native
	json run/steps/smoke.json .facts.nodes.native.reason guarded
}
check_kernel "a kernel that restricts one thread at a time stops native code too" old_kernel

early_workers() {
	with_tricks 'old-kernel early-process' early_process early_thread
	json run/steps/smoke.json .facts.nodes.early_process.reason guarded
}
check_kernel "a process and a thread that the pack starts as it loads are bound" early_workers

early_file() {
	export CT_CACHE="${CT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ct}" HOME="$scratch/outside"
	with_tricks early-file early_file
	json run/steps/smoke.json .facts.executed_nodes '["early_file"]'
}
check_kernel "a file that it keeps open in the home folder is the guard's" early_file

unguardable() {
	with_tricks 'early-process writes-at-import' early_process
	json run/steps/smoke.json .status skipped
	has run/steps/smoke.json 'does not load under the guard'
}
check_kernel "a pack that cannot be bound is not run, and that is said" unguardable
done_testing
