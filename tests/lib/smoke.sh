# shellcheck shell=sh disable=SC2016,SC2154 # the variables of jq; tap.sh sets root
# run/results.json against the table of a pack, whether its cases were just run or are recorded.

# has_ending NODE ENDING FINDING WORDS
has_ending() {
	jq -c --arg name "$1" '(.node_results[] | select(.name == $name))
		+ {findings: [.levels[].findings[] | select(.nodes // [] | index($name))]}' run/results.json >node.json
	json node.json 'if .ran_in_smoke then "ran" else .reason end' "$2" || fail "$(cat node.json)"
	json node.json '[.findings[] | "\(.severity) \(.rule)"] | join(", ") | sub("^$"; "-")' "$3" || fail "$(cat node.json)"
	jq -r '.why, .findings[].message, .stand_ins[]?.how' node.json >words
	[ "$4" = - ] || has words "$4"
}

# check_each_node TABLE: leaves the rows in the file expected.
check_each_node() {
	rows "$1" >expected
	while IFS='	' read -r node ending finding words; do
		check "$node: $ending, $finding" has_ending "$node" "$ending" "$finding" "$words" </dev/null
	done <expected
	check "no node is left out" json run/results.json '.nodes | length' "$(grep -c '' expected)"
}
