# shellcheck shell=sh
# The harness for tests of the real programs against the replay server. REPLAY names faults to inject.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

# A copy, so that the path of every process of this test has the scratch folder in it.
cp -R "$root/tests/replay" "$scratch/comfyui"
export CT_PYTHON="$python" CT_COMFYUI="$scratch/comfyui" REPLAY_FRONTEND="${REPLAY_FRONTEND:-$root/.tools/frontend}" REPLAY_MARKS="$scratch/marks"

# faults_pack TIMEOUT WORKFLOW...: start afresh, with ./faults holding these recorded workflows.
faults_pack() {
	[ ! -d run ] || ct-serve stop
	rm -rf faults run "$REPLAY_MARKS"
	mkdir -p faults/workflows "$REPLAY_MARKS"
	: >faults/__init__.py
	printf '[test]\nlevels = ["execution_light"]\n[test.workflows]\ntimeout = %s\n' "$1" >faults/comfy-test.toml
	shift
	for workflow in "$@"; do
		cp "$root/tests/packs/faults/workflows/$workflow.json" faults/workflows/
	done
}

# outside_server: start a replay server that no run owns, until the check ends. Sets $url and $outside.
outside_server() {
	rm -f outside.log
	"$CT_PYTHON" "$CT_COMFYUI/main.py" >outside.log 2>&1 &
	outside=$!
	trap 'kill "$outside" 2>/dev/null || :' EXIT
	within 30 grep -q 'go to: ' outside.log
	# shellcheck disable=SC2034 # for the caller
	url=$(sed -n 's/.*go to: //p' outside.log)
}

# verdicts: "name:reason" for each workflow of the run, on one line.
verdicts() {
	jq -r '[.workflows[] | "\(.name):\(.reason // .status)"] | join(" ")' run/results.json
}

# no_processes: nothing that mentions this test's folder is running.
no_processes() {
	# shellcheck disable=SC2009 # pgrep is not POSIX
	ps -A -ww -o args= >processes && refute grep -F "$scratch/" processes
}
