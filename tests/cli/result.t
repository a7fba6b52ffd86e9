#!/bin/sh
# The result of a run: how many nodes ran, and a summary that stays short.
# shellcheck disable=SC2016 # the variables of jq
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/lib/rundir.sh
. "$root/tests/lib/rundir.sh"

ran='{reason: null}'
patched='{reason: null, on_stand_ins: true}'
needy='{reason: "needs", why: "needs a GPU"}'

# smoke_run SHARPEN [FILTER]: Blur runs in a workflow alone, and smoke has this record of Sharpen.
# The filter changes the plan.
smoke_run() {
	plan_file install,registration,smoke,execution_light blur "${2:-.}"
	for level in install registration execution_light; do step_file "$level"; done
	verdict_file blur
	step_file smoke ".facts.nodes = {Blur: $needy, Sharpen: $1}
		| .facts.executed_nodes = [.facts.nodes | to_entries[] | select(.value.reason | not) | .key]"
}

# says STATUS RESULT
says() {
	exits "$1" ct-report
	equal "$(tail -n 1 out)" "Result:    $2"
}

every_node() {
	smoke_run "$ran"
	says 0 passed
	has out 'Nodes:     2 of 2 nodes ran'
	lacks out 'Not run:'
	lacks run/junit.xml 'name="run"'
	smoke_run '{reason: "no_outputs", why: "has no outputs"}'
	says 0 passed
	has out 'Nodes:     1 of 1 node ran'
}
check "it is a plain pass if every node that can run did, in smoke or in a workflow" every_node

partly() {
	words='partly tested: 1 of 2 nodes ran'
	smoke_run "$needy"
	says 0 "$words"
	equal "$(grep -c '1 of 2' out)" 1
	has out 'Not run:   Sharpen needs a GPU [needs]'
	json run/results.json '[.success, .result.state, .result.text]' "[true,\"partial\",\"$words\"]"
	has run/badge.svg ">$words<"
	equal "$(head -n 1 run/summary.md)" "## \`Pack\`: $words"
	has run/junit.xml "name=\"run\" time=\"0.000\"><skipped message=\"$words\""
	exits 0 ct-report --merge -o site run
	has site/index.html "<p class=\"verdict partial\">$words"
	has out 'Lanes:     0 of 1 passed, 1 partly tested'
}
check "otherwise every report leads with how few ran, and the status is 0" partly

few_levels() {
	passed_run blur
	says 0 'partly tested: 1 of 2 nodes ran'
	plan_file install,registration ''
	step_file install
	step_file registration
	says 0 'partly tested: 0 of 2 nodes ran'
	step_file registration '.facts.nodes = []'
	says 0 passed
	plan_file syntax ''
	step_file syntax
	says 0 'partly tested: no node ran'
}
check "leaving levels out makes no plain pass, unless the pack has no nodes" few_levels

breaking() {
	smoke_run "$patched"
	says 0 'passed on stand-ins'
	smoke_run '{reason: "inconclusive", why: "raised"}'
	says 0 'partly tested: 1 of 2 nodes ran'
	smoke_run "$ran" '.default_levels = true | .workflows[0].stand_ins = true'
	stand_in='.stand_ins = [{kind: "model", name: "a.safetensors"}]'
	verdict_file blur "$stand_in"
	says 0 'passed on stand-ins'
	verdict_file blur "$stand_in"' | . + {status: "skipped", reason: "inconclusive", error: "it raised"}'
	says 0 'passed on stand-ins'
}
check "breaking a node or a workflow on stand-ins does not improve the result" breaking

required() {
	smoke_run "$needy" '.require_all_nodes = true'
	says 1 'failed at smoke'
	has out '| [test] require_all_nodes is set, and 1 node did not run: Sharpen'
	smoke_run '{reason: "no_outputs"}' '.require_all_nodes = true'
	says 0 passed
	smoke_run '{reason: "excluded"}' '.require_all_nodes = true | .smoke.exclude = ["Sharpen"]'
	says 0 'partly tested: 1 of 2 nodes ran'
	passed_run blur '.require_all_nodes = true'
	says 1 'failed at execution_light'
}
check "require_all_nodes fails a node that did not run, unless the config excludes it" required

planned() {
	mkdir -p pack/workflows
	: >pack/__init__.py
	echo '{"1": {"class_type": "Blur", "inputs": {}}}' >pack/workflows/blur.json
	printf '[test]\nrequire_all_nodes = true\n' >pack/comfy-test.toml
	exits 0 ct-init -d planned pack
	json planned/plan.json .require_all_nodes true
	exits 0 ct-init -d planned -W blur pack
	json planned/plan.json .require_all_nodes false
}
check "the config sets it, and -W lifts it" planned

# shard NUMBER NODES: of two, in which these nodes ran.
shard() {
	plan_file install,registration,smoke '' ".require_all_nodes = true | .shard = {index: $1, count: 2}"
	step_file install
	step_file registration
	step_file smoke ".facts.executed_nodes = $2"
	says 0 "partly tested: $(echo "$2" | jq length) of 2 nodes ran in this shard"
	rm -rf "shard$1"
	mv run "shard$1"
}

shards() {
	shard 1 '["Blur"]'
	shard 2 '["Sharpen"]'
	exits 0 ct-report --merge -o joined shard1 shard2
	has joined/index.html '1 of 1 lane passed'
	shard 2 '[]'
	exits 1 ct-report --merge -o joined shard1 shard2
	has out '1 node did not run: Sharpen'
}
check "shards are partly tested, and their merge is judged as a whole" shards

# lines_file RAN: of four statements.
lines_file() {
	echo "{\"files\": {\"a b.py\": {\"statements\": [1, 2, 4, 5], \"ran\": $1, \"source\": \"\"}}, \"unimported\": [\"c.py\"]}" >run/lines.json
}

least_lines() {
	passed_run blur '.least_lines = 50'
	says 3 'not tested in full: ct or its environment failed'
	has out 'none could be measured'
	lines_file '[4]'
	says 1 'failed at execution_light'
	has out '[test.coverage] lines is 50, and 25% of the statements ran'
	lines_file '[1, 4]'
	says 0 'partly tested: 1 of 2 nodes ran'
	has out 'Lines:     50% ran (2 of 4 statements)'
	has run/summary.md 'Lines: 50% ran'
	json run/results.json .lines '{"ran":2,"total":4}'
	equal "$(xargs <run/lcov.info)" 'TN: SF:a b.py DA:1,1 DA:2,0 DA:4,1 DA:5,0 LF:4 LH:2 end_of_record'
}
check "too few lines fail a run, and lines that were not measured do not pass it" least_lines

lines_of_shards() {
	for number in 1 2; do
		shard $number "$(echo '["Blur"] ["Sharpen"]' | cut -d ' ' -f $number)"
		jq '.least_lines = 75' "shard$number/plan.json" >plan.json
		mv plan.json "shard$number/"
		mv "shard$number" run
		lines_file "[$number, 5]"
		exits 0 ct-report
		mv run "shard$number"
	done
	exits 0 ct-report --merge -o united shard1 shard2
	json united/*/*/results.json .lines '{"ran":3,"total":4}'
}
check "the lines of shards add up" lines_of_shards

unloadable() {
	plan_file install,registration,smoke,execution_light blur
	step_file install
	step_file registration '. + {status: "skipped", error: "the pack needs a GPU to load"}'
	says 2 'nothing ran: the pack needs a GPU to load'
	json run/results.json '[.nothing_ran, .unfinished, [.levels[], .workflows[] | .state]]' \
		'[true,false,["pass","skipped","skipped","skipped","skipped"]]'
	equal "$(grep -c GPU out)" 1
	lacks out Nodes:
	lacks out BLOCKED
}
check "a pack that cannot load on this machine is not failed, and nothing ran" unloadable

# findings SEVERITY COUNT RULES MESSAGES: a filter, for this many findings of so many rules and messages.
findings() {
	echo ".findings += [range($2) | {rule: \"rule\\(. % $3)\", severity: \"$1\", message: \"text \\(. % $4)\", file: \"a.py\", line: (. + 1)}]"
}

repeated() {
	passed_run blur,sharpen
	step_file registration "$(findings warning 6 1 2)"
	for name in blur sharpen; do verdict_file $name "$(findings warning 1 1 1)"; done
	exits 0 ct-report
	grep warning: out >said
	printf '%s\n' 'a.py:1: warning: text 0 [rule0] (and 4 more like it)' \
		'a.py:2: warning: text 1 [rule0] (and 2 more like it)' | diff - said
	equal "$(grep -c 'text 0' run/summary.md)" 1
	json run/results.json '[.levels[], .workflows[] | .findings[]] | length' 8
}
check "a finding that levels and workflows repeat is said once, with a count" repeated

crowded() {
	levels='syntax install registration instantiation static_capture validation smoke editor'
	for failing in '' smoke 'syntax instantiation static_capture validation smoke editor'; do
		plan_file "$(echo "$levels" | tr ' ' ,)" ''
		for level in $levels; do
			step_file "$level" "$(findings warning 300 30 300)"' | .facts.unchecked = [range(20) | "check \(.)"]
				| [range(100) | "Node\(.)"] as $nodes | .facts.executed_nodes = ["Node0"]
				| .facts.nodes = if .name != "smoke" then $nodes
					else $nodes[1:] | map({(.): {reason: "reason\(.[-1:])", why: .}}) | add end'
		done
		for level in $failing; do
			step_file "$level" "$(findings error 300 30 300)"' | . + {status: "fail", fault: "pack", error: "a\nb\nc"}'
		done
		exits "$([ -z "$failing" ] && echo 0 || echo 1)" ct-report
		[ "$(grep -c '' out)" -le 24 ] || fail "too long: $(cat out)"
		for level in $failing; do has out "FAIL $level"; done
	done
}
check "however much was found, the summary has at most 24 lines, and names each level that failed" crowded

done_testing
