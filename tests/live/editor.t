#!/bin/sh
# The editor level: the nodes of one pack against a table, on ComfyUI's own frontend and on the newest.
# shellcheck disable=SC2016 # the variables of jq
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

pack=$root/tests/packs/editor
rows "$pack/EXPECT.tsv" >expected

# has_finding NODE FINDING CODE WORDS
has_finding() {
	jq --arg name "$1" '[.[] | select(.nodes // [] | index($name))]' findings.json >node.json
	json node.json 'map("\(.severity) \(.rule) \(.file):\(.line)") | join(", ")' \
		"$2 web/faults.js:$(grep -nF -- "$3" "$pack/web/faults.js" | head -n 1 | cut -d : -f 1)"
	has node.json "$4"
	test -s "run/$(jq -r '.[0].picture' node.json)"
}

runs() {
	exits 1 ct-run --no-shots "$@" "$pack"
	json run/results.json .failed_level editor
	jq '.levels[-1].findings' run/results.json >findings.json
}

nothing_else() {
	json findings.json 'map(select(.nodes | not) | [.severity, .rule, .file]) | unique' '[["error","file-not-served","web/faults.js"]]'
	has findings.json renamed.css
	has findings.json former-name/healthy.js
	json findings.json 'map(select(.file | not) | [.severity, .rule, .nodes[]])' '[["error","script-throws","LaterRejects"]]'
	json findings.json length $(($(grep -c '' expected) + 3)) || fail "$(jq -r '.[].message' findings.json)"
	jq -r '.levels[-1].unchecked[]' run/results.json | LC_ALL=C sort >unchecked
	equal "$(cut -d : -f 1 unchecked | tr '\n' ,)" 'NoModels in the editor,Offline in the editor,faults.js,the prompt of Refuses in the editor,'
}

pictured() {
	for renderer in canvas vue; do
		test -s "run/$(jq -r ".node_results[] | select(.name == \"Painted\") | .pictures.$renderer" run/results.json)"
	done
	grep -q 'nodes" name="Resets" [^>]*><failure' run/junit.xml
}

for option in '' --frontend-version=latest; do
	check "the level fails the pack $option" runs $option
	while IFS='	' read -r node finding code words; do
		check "$node: $finding" has_finding "$node" "$finding" "$code" "$words" </dev/null
	done <expected
	check "a missing file and a rejection with no place are named; healthy nodes, an empty list, a blocked host and another pack's file get no finding" nothing_else
	check "the reports have each node in both renderers" pictured
done

# The pack with two of its nodes, and none of its faults.
small() {
	rm -rf small
	mkdir -p small/web
	cp "$pack/pyproject.toml" "$pack/__init__.py" small/
	cp "$pack/web/healthy.js" small/web/
	echo 'NODE_CLASS_MAPPINGS = {name: NODE_CLASS_MAPPINGS[name] for name in ("ShowsText", "LaterThrows")}' >>small/__init__.py
}

healthy() {
	small
	exits 0 ct-run -d small-run small
	json small-run/results.json '[.levels[] | .findings + .unchecked | .[]] + [.levels[-1] | .name, .status]' '["editor","pass"]'
	json small-run/steps/editor.json '.facts.core_nodes > 20' true
}
check "with no config, a healthy pack passes without a word" healthy

once() {
	small
	echo 'app.registerExtension({ name: "editor.late", nodeCreated: (node) => node.comfyClass === "LaterThrows" && null.x });' >>small/web/healthy.js
	printf '[test]\nlevels = ["javascript", "editor"]\n[test.lint]\nignore = ["foreign-node-hook"]\n' >small/comfy-test.toml
	exits 1 ct-run -d small-run small
	json small-run/results.json '[.levels[-2:][] | [.status, [.findings[].rule]]]' '[["fail",["script-throws"]],["fail",[]]]'
	has out 'the javascript level has reported its error'
}
check "a fault that javascript has reported is not repeated, and is no pass" once

slow_lists() {
	exits 1 ct-run -d lists-run "$root/tests/packs/editor-lists"
	json lists-run/results.json '.levels[-1] | [.unchecked[], (.findings[] | .rule, .nodes[])]' '["value-lost","Resets"]'
}
check "a list that is slow to arrive loses no value, unless the script then resets it" slow_lists
done_testing
