#!/bin/sh
# Smoke's laws and its search for new lines, and the count of the lines that ran.
# shellcheck disable=SC2016 # the variables of jq
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"
# shellcheck source=tests/lib/smoke.sh
. "$root/tests/lib/smoke.sh"

cp -R "$root/tests/packs/laws" .

runs() {
	printf '%s\n' '[test]' 'levels = ["javascript", "smoke", "custom"]' 'pytest = "tests"' '[test.coverage]' 'lines = 95' >laws/comfy-test.toml
	exits 0 ct-run laws
	cp out terminal
}
check "a breach of a law only warns" runs
check_each_node laws/EXPECT.tsv

cases_of() {
	jq -c --arg node "$2" 'select(.record == "case" and .node == $node)' "$1/cases.ndjson"
}

long_list() {
	cases_of run Words | jq -s '[.[] | select(.law == null) | .prompt[].inputs.word | values]' >words.json
	json words.json '[length, .[-1]]' '[10,"word 299"]'
}
check "a list that reaches nothing new is left, but for its last choice" long_list

shared() {
	cases_of run Mix | jq -s '[.[] | select(.varied) | .variation | gsub("with |, and"; "")]' >mix.json
	json mix.json . '["red = 2.0 green = 2.0 blue = 2.0","red = 1.08 green = 1.08 blue = 1.08","red = 0.0","green = 0.0","blue = 0.0"]'
}
check "values that no line tests share a case, which is taken apart if it fails" shared

both_sides() {
	json run/nodes/Harden-1.json '[.[] | select(.class_type == "Harden") | .inputs.device]' '["cpu","gpu"]'
	for picture in $(cases_of run CutOut | jq -r 'select(.role == "plain") | .inputs[].picture, .outputs[].picture'); do
		test -s "run/thumbnails/cases/$picture"
	done
}
check "a finding's workflow has both sides, and each input and output has a picture" both_sides

# hits FILE TEXT: how often lcov.info says that the line with the text ran.
hits() {
	line=$(grep -nF "$2" "laws/$1" | cut -d : -f 1)
	sed -n "/^SF:$1/,/^end_of_record/s/^DA:$line,//p" run/lcov.info
}

counted() {
	equal "$(hits __init__.py 'return (str(marks / 0),)')" 1
	equal "$(hits __init__.py 'return later')" 1
	equal "$(hits __init__.py 'return (torch.zeros(1, 1, 1),)')" 0
	json run/lines.json '[(.files | keys), .unimported]' '[["__init__.py","used_later.py"],["scripts/train.py","tests/test_laws.py"]]'
	json run/results.json '.lines | [.ran, .total]' "[$(grep -c '^DA:.*,1' run/lcov.info),$(grep -c '^DA:' run/lcov.info)]"
	has terminal 'Lines:     9'
}
check "lines count from smoke and pytest, and files that no node imports are apart" counted

killed() {
	cp -R run whole
	cat >laws/__init__.py <<END
$(cat "$root/tests/packs/laws/__init__.py")
@node("Crash", TEXT)
def crash():
    time.sleep(0.5)
    __import__("ctypes").string_at(0)
    return ("after",)
END
	trap 'ct-serve stop' EXIT
	exits 0 ct-init laws
	exits 0 ct-install
	exits 0 ct-register
	exits 1 ct-smoke --run Crash Frame Grade Harden
	for node in Frame Grade Harden; do
		cases_of whole $node | jq .id >whole.ids
		cases_of run $node | jq .id | cmp - whole.ids
	done
	jq '.levels |= map(select(.name | IN("install", "registration")))' run/plan.json >plan.json
	mv plan.json run/
	exits 1 ct-report
	has out '[test.coverage] lines is 95, and '
	equal "$(hits __init__.py 'time.sleep(0.5)') $(hits __init__.py 'return ("after",)')" '1 0'
}
check "a node's cases are the same without the others, a crash keeps its lines, and too few fail the run" killed

done_testing
