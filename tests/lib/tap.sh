# shellcheck shell=sh
# The TAP harness. A test script sources it, calls check for each claim, and ends with done_testing.
# The script runs in a scratch folder, with our programs on PATH and $root naming the checkout.
set -u
root=$(cd "$(dirname "$0")/../.." && pwd -P)
scratch=$(cd "$(mktemp -d "${TMPDIR:-/tmp}/ct-test-XXXXXX")" && pwd -P)
# Most programs start Python, and a version manager's shim takes longer over that than they do over the rest.
python=$(python3 -c 'import sys; print(sys.executable)')
PATH=$root/bin:${python%/*}:$PATH:$root/.tools/bin
checks=0 failures=0
newline='
'

# Settings of the person running the tests must not reach the programs.
for name in $(env | sed -n -E 's/^((CT_|COMFY_TEST_|GITHUB_)[A-Z_]*|NODE_PAT|GH_TOKEN|NO_COLOR)=.*/\1/p'); do
	[ "$name" = CT_BROWSER ] || unset "$name"
done
export CT_CACHE="$scratch/cache" CT_DIR=run PYTHONDONTWRITEBYTECODE=1

clean_up() {
	trap '' HUP INT TERM
	find "$scratch" -name .live -type d -prune | while IFS= read -r live; do
		ct-serve -d "${live%/.live}" stop
	done >/dev/null 2>&1
	cd / || exit
	if [ -n "${KEEP-}" ]; then echo "# kept $scratch"; else rm -rf "$scratch"; fi
}
trap clean_up EXIT
trap 'exit 130' HUP INT TERM
cd "$scratch" || exit

# check CLAIM COMMAND...: the claim holds if the command succeeds. It runs in a subshell under set -e,
# so every line of a function is an assertion. set -e ignores "! command": use refute.
check() {
	claim=$1
	shift
	checks=$((checks + 1))
	(
		set -e
		[ $# != 0 ] || fail "there is no command"
		"$@"
	) >"$scratch/check.log" 2>&1
	# shellcheck disable=SC2181 # inside "if", set -e would have no effect
	if [ $? = 0 ]; then
		echo "ok $checks - $claim"
	else
		failures=$((failures + 1))
		echo "not ok $checks - $claim"
		tail -n 40 "$scratch/check.log" | cut -c 1-400 | sed 's/^/# /'
	fi
}

skip() {
	checks=$((checks + 1))
	echo "ok $checks - $1 # SKIP $2"
}

done_testing() {
	echo "1..$checks"
	[ "$failures" = 0 ]
}

fail() {
	echo "$*"
	return 1
}

# exits STATUS COMMAND...: exactly this status, so a crash is never an expected failure.
# What the command printed is left in the files out and err.
exits() {
	expected=$1
	shift
	actual=0
	"$@" >out 2>err || actual=$?
	[ "$actual" = "$expected" ] || fail "$* exited $actual, not $expected: $(cat out err)"
}

# refute COMMAND...: it fails, with status 1.
refute() {
	refuted=0
	"$@" || refuted=$?
	[ "$refuted" = 1 ] || fail "$* exited $refuted, not 1"
}

# no_file PATH: its folder is there, so that a wrong path does not pass, and it is not.
no_file() {
	[ -d "$(dirname "$1")" ] || fail "the folder of $1 is missing" || return
	if [ -e "$1" ] || [ -L "$1" ]; then fail "$1 exists"; fi
}

# has FILE TEXT, lacks FILE TEXT: fixed strings.
has() {
	# grep finds an empty text anywhere, and is content with one line of several.
	case $2 in '' | *"$newline"*) fail "\"$2\" is not one line of text" || return ;; esac
	grep -aqF -e "$2" "$1" || fail "$1 lacks \"$2\": $(tail -n 20 "$1")"
}

lacks() {
	[ -f "$1" ] || fail "$1 is missing" || return
	if grep -aF -e "$2" "$1"; then fail "$1 has \"$2\""; fi
}

# equal ACTUAL EXPECTED. A $(command) that fails gives "" too, so that is never expected: use prints_nothing.
equal() {
	[ -n "$2" ] || fail "nothing to compare \"$1\" with" || return
	[ "$1" = "$2" ] || fail "got \"$1\", expected \"$2\""
}

# prints_nothing COMMAND...: it succeeds, and prints nothing.
prints_nothing() {
	printed=$("$@") || fail "$* exited $?: $printed" || return
	[ -z "$printed" ] || fail "$* printed: $printed"
}

# json FILE FILTER EXPECTED: jq succeeds, and its compact, raw output is exactly this.
json() {
	[ -s "$1" ] || fail "$1 is missing or empty" || return
	printed=$(jq -cr "$2" "$1") || fail "jq failed on $2 in $1" || return
	[ "$printed" = "$3" ] || fail "got \"$printed\", expected \"$3\" for $2 in $1"
}

has_landlock() {
	python3 -c 'import ctypes, sys; sys.exit(sys.platform != "linux" or ctypes.CDLL(None).syscall(444, None, 0, 1) < 2)'
}

# rows TABLE: all but its heading. Without any, a loop would check nothing, so the script ends.
rows() {
	tail -n +2 "$1" | grep . || { echo "# $1 has no rows" >&2 && exit 1; }
}

# within SECONDS COMMAND...: wait until it succeeds. Here set -e is off: join a function's claims with &&.
within() {
	tries=$(($1 * 20))
	shift
	until "$@" >/dev/null 2>&1; do
		tries=$((tries - 1))
		[ "$tries" -gt 0 ] || { "$@" && return; fail "gave up waiting for: $*"; return; }
		sleep 0.05
	done
}
