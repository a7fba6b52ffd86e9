# shellcheck shell=sh
# Holding each workflow of one run to a table, so that many cases share a boot.

# has_verdict WORKFLOW VERDICT WORD: the verdict is pass, stand-ins, warn, fail, tool, or the reason of a skip.
has_verdict() {
	jq -c --arg name "$1" '.workflows[] | select(.name == $name)' run/results.json >workflow.json
	json workflow.json 'if .on_stand_ins then "stand-ins"
		elif .status == "skipped" then .reason
		elif .status == "fail" then (.fault | sub("pack"; "fail"))
		elif .findings == [] then "pass" else "warn" end' "$2" || fail "$(jq '{error, findings}' workflow.json)"
	jq -c '{error, findings, needs, stand_ins, outputs}' workflow.json >words.json
	[ "$3" = - ] || has words.json "$3"
}

# check_verdicts TABLE: its columns are those of has_verdict, and it names every workflow of the run.
check_verdicts() {
	rows "$1" >expected
	while IFS='	' read -r workflow verdict word _; do
		check "$workflow: $verdict" has_verdict "$workflow" "$verdict" "$word" </dev/null
	done <expected
	check "no workflow is left out" json run/results.json .summary.total "$(grep -c '' expected)"
}
