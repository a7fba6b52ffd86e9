#!/bin/sh
# The smoke level's verdict on recorded cases, with no server.
# shellcheck disable=SC2016 # the variables of jq
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/lib/rundir.sh
. "$root/tests/lib/rundir.sh"
# shellcheck source=tests/lib/smoke.sh
. "$root/tests/lib/smoke.sh"

recorded=$root/tests/recorded/smoke.ndjson

# judged STATUS FILTER: the recorded lines, changed by the filter.
judged() {
	plan_file install,registration,smoke '' ".smoke = {budget: 300} | .pack.name = \"$(basename "$recorded" .ndjson)\""
	step_file install
	step_file registration ".facts = {sees_calls: true, nodes: $(head -n 1 "$recorded" | jq -c .nodes)}"
	jq -c "$2" "$recorded" >run/cases.ndjson
	exits "$1" ct-smoke --judge
	cp out terminal
	ct-report >/dev/null || :
}

# only NODE...: a filter.
only() {
	names=$(printf '"%s",' "$@")
	echo "if .record == \"pack\" then .nodes = [${names%,}] else select(.node | IN(${names%,})) end"
}

check "the recorded cases fail the pack" judged 1 .
check_each_node "$root/tests/packs/smoke/EXPECT.tsv"

saves_workflows() {
	id=$(jq -r '.findings[] | select(.workflow == "nodes/Mirror-1.json") | .case_id' run/steps/smoke.json)
	json run/nodes/Mirror-1.json . "$(jq -c --arg id "$id" 'select(.id == $id) | .prompt' "$recorded")"
}
check "a finding's workflow is the prompt of its case" saves_workflows

controls() {
	judged 0 "$(only Divide) | select(.role != \"control\")"
	has_ending Divide ran 'warning variation-raises' ZeroDivisionError
}
check "without the control that ran, a variation that raises is a finding" controls

guarded() {
	judged 0 "$(only Invert) | if .role == \"plain\" then
		.facts += [{fact: \"tried\", t: (.facts[] | select(.fact == \"call\") | .t), what: \"write /a\"}] else . end"
	has_ending Invert guarded - 'tried to write /a'
	json run/steps/smoke.json .status skipped
}
check "a node that the guard stopped has not run, though it returned" guarded

cut_short() {
	judged 0 "$(only Invert Halve) | if .record == \"node\" then .cases_left = 2 else . end
		| if .node == \"Halve\" and .role == \"variation\" and (.variation | test(\"alpha\")) then .limit = \"hung\" else . end"
	json run/steps/smoke.json '[.facts.nodes[].cases_left, .facts.unchecked[]] | join("; ")' \
		'2; 3; cases of Invert: the 300 s of [test.smoke] budget ran out; variations of Halve: one crashed, or went past the limit of time or memory'
}
check "cases that were left are said, with the cause" cut_short

joined() {
	judged 1 "$(only Brighten)"
	mv run/cases.ndjson one
	judged 1 "$(only BrightenToo Invert)"
	cat one run/cases.ndjson >both
	mv both run/cases.ndjson
	exits 1 ct-smoke --judge
	json run/steps/smoke.json '[[.findings[].nodes], .facts.executed_nodes]' '[[["Brighten","BrightenToo"]],["Invert"]]'
}
check "two files, joined, have one finding for a cause that both met" joined

damaged() {
	judged 0 "$(only Invert)"
	head -c 2000 run/cases.ndjson >torn
	mv torn run/cases.ndjson
	exits 3 ct-smoke --judge
	has err 'line 2 is not one whole JSON object'
	json run/steps/smoke.json .fault tool
}
check "a torn file is no pass, and no fault of the pack's" damaged

# incomplete WORDS FILTER
incomplete() {
	judged 3 "$2"
	has err "$1"
}
check "nor is one that ends early" incomplete 'no line for Invert' "$(only Invert) | select(.record != \"node\")"
check "or lacks a node" incomplete 'no line for Halve' "$(only Invert Halve) | select(.node != \"Halve\")"
check "or is another pack's" incomplete 'not of this pack' '.name = "other"'

as_windows_saves_it() {
	judged 1 "$(only Brighten Invert)"
	{ printf '\357\273\277' && sed 's/$/\r/' run/cases.ndjson && printf '\r\n\n'; } >saved
	mv saved run/cases.ndjson
	exits 1 ct-smoke --judge
	cmp out terminal
}
check "a byte order mark, CRLF and blank lines change nothing" as_windows_saves_it

# refused WORDS ARGUMENT...
refused() {
	words=$1
	shift
	exits 2 ct-smoke "$@"
	has err "$words"
	test -s run/cases.ndjson && test -s run/steps/smoke.json
}
head -n 1 "$recorded" >no-case
jq -c 'select(.id) | del(.prompt)' "$recorded" >no-prompt
check "--replay refuses a missing file, and keeps the last result" refused 'cannot read nowhere' --replay nowhere
check "and one without a case" refused 'it has no case' --replay no-case
jq -c 'select(.node == "Invert")' "$recorded" | sed 's/"Invert"/"Other"/g' >foreign
check "and another pack's" refused "no case of this pack's nodes" --replay foreign
check "and a case without its prompt" refused 'line 1 is no record' --replay no-prompt
check "and another kind of file" refused 'line 1 is not one whole' --replay run/plan.json
check "and a second thing to do" refused 'only one of' --replay no-case --run

recorded=$root/tests/recorded/laws.ndjson
check "the recorded breaches of laws only warn" judged 0 .
check_each_node "$root/tests/packs/laws/EXPECT.tsv"

# quiet NODE FILTER: no finding, once the filter has changed its cases.
quiet() {
	judged 0 "if .node == \"$1\" and .record == \"case\" then $2 else . end"
	has_ending "$1" ran - -
}
check "a node whose results vary anyway breaks no law of batches" quiet BrightParts '.is_unsteady = true'
check "a seed is not blamed if two runs on an empty cache agree" quiet Moods '.is_unsteady = false'
check "a model that an earlier node may have spoilt is held against none" quiet WrapEdges '.on_empty_cache = false'
check "a patch whose code has not all run may be waiting for something" quiet Boost '(.facts[] | select(.fact == "missed") | .data["__init__.py"]) += [1]'
check "a node that hands its input on may run each time" quiet Shout '.outputs[]?.is_passed_on = true'
check "without the case that it is compared with, a law says nothing" quiet Harden 'select(.variation // "" | test("soft mask$") | not)'
done_testing
