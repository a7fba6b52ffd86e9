#!/bin/sh
# Every workflow of the faults pack in one run, on two versions of ComfyUI. ROUNDS repeats it.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

pack=$root/tests/packs/faults

as_expected() {
	exits 1 ct-run --no-shots "$@" "$pack"
	jq -r '.workflows[] | "\(.name)\t\(.reason // .status)"' run/results.json >verdicts
	equal "$(awk -F '\t' 'NR == FNR { got[$1] = $2; next }
		FNR > 1 && got[$1] !~ "^(" $2 ")$" { print $1 ": " got[$1] ", not " $2 }' verdicts "$pack/EXPECT.tsv")" ""
	json run/results.json '[.summary.total, ([.workflows[].findings[].rule] | unique), [.levels[].unchecked[]]]' \
		'[68,["short-return"],[]]'
	json run/results.json '[.workflows[] | select(.reason == "worker_dead") | .duration_seconds < 2] | unique' '[true]'
	json run/results.json '[.workflows[] | select(.reason | IN("crashed", "worker_dead", "timeout", "node_error"))
		| select(.node_type == null) | .name]' '[]'
	json run/jobs/seed_max/verdict.json '.outputs[0].text' 18446744073709551615
}

round=0
while [ $((round += 1)) -le "${ROUNDS:-1}" ]; do
	check "68 verdicts on the newest ComfyUI, round $round" as_expected
	check "68 verdicts on 0.3.64, round $round" as_expected --comfyui-version v0.3.64
done
done_testing
