# shellcheck shell=sh
# What the faults pack must come to on the real ComfyUI.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

# shellcheck disable=SC2034 # for the tests
pack=$root/tests/packs/faults

# has_expected_verdicts RUN TABLE
has_expected_verdicts() {
	jq -r '.workflows[] | "\(.name)\t\(.reason // .status)"' "$1/results.json" >verdicts
	# shellcheck disable=SC2016 # the fields of awk
	prints_nothing awk -F '\t' 'NR == FNR { got[$1] = $2; next }
		FNR > 1 && got[$1] !~ "^(" $2 ")$" { print $1 ": " got[$1] ", not " $2 }' verdicts "$2"
	json "$1/results.json" '[.summary.total, ([.workflows[].findings[].rule] | unique), [.levels[].unchecked[]]]' \
		"[$(rows "$2" | grep -c ''),[\"is-changed-raises\",\"short-return\"],[]]"
	json "$1/results.json" '[.workflows[] | select(.reason == "worker_dead") | .duration_seconds < 2] | unique' '[true]'
	json "$1/results.json" '[.workflows[] | select(.reason | IN("crashed", "worker_dead", "timeout", "node_error"))
		| select(.node_type == null) | .name]' '[]'
	json "$1/jobs/seed_max/verdict.json" '.outputs[0].text' 18446744073709551615
}
