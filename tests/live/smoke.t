#!/bin/sh
# The smoke level: each node of one pack against a table, and then the verdict of a run without a config.
# shellcheck disable=SC2016 # the variables of jq
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"
# shellcheck source=tests/lib/smoke.sh
. "$root/tests/lib/smoke.sh"

pack=$root/tests/packs/smoke

runs() {
	exits 1 env SMOKE_API_KEY=madeup-0123456789 ct-run --no-shots "$pack"
	cp out terminal
}
check "the level fails the pack" runs

check_each_node "$pack/EXPECT.tsv"

check "later levels find the server, its files and its secrets as before, and repeat no finding" \
	json run/results.json '[.workflows[] | [.name, .status, .findings]]' '[["changes_input","pass",[]],["unspoilt","pass",[]]]'

long_list_waits() {
	sed -n '/Pick, with choice = "44"/,$p' run/session.log >later
	has later 'Pick, with choice'
	has run/session.log 'Uncloned, when'
	lacks later 'Uncloned, when'
}
check "the end of a long list of choices comes after the variations on models" long_list_waits

reported() {
	json run/results.json '[.levels[].findings[] | select(.nodes) | .file] | unique' '["__init__.py"]'
	json run/results.json '.levels[].findings[] | select(.nodes[0] == "Brighten") | .line' \
		"$(grep -n 'clamp(image' "$pack/__init__.py" | cut -d : -f 1)"
	has terminal "Nodes:     $(($(cut -f 2 expected | grep -c '^ran$') + 1)) of $(grep -vc no_outputs expected) nodes ran"
	grep -q 'nodes" name="Crash" [^>]*><failure' run/junit.xml
	grep -q 'nodes" name="OnGpu" [^>]*><skipped message="needs a GPU' run/junit.xml
	test -s "run/$(jq -r '.node_results[] | select(.name == "Invert") | .thumbnail' run/results.json)"
}
check "the reports have each node, and each finding has its line" reported

cases() {
	jq -c "select(.record == \"case\") | $2" "$1"
}

recorded() {
	cases run/cases.ndjson .id >ids
	prints_nothing sh -c 'sort ids | uniq -d'
	cases run/cases.ndjson 'select(.node == "Invert" and .role == "plain") | .outputs[0]' >summary.json
	json summary.json '[.shape, .dtype, .device, .not_finite, .range[0] >= 0 and .range[1] <= 1, (.fingerprint | length)]' \
		'[[1,64,128,3],"float32","cpu",0,true,8]'
	has ids "$(jq -r '.levels[].findings[] | select(.nodes[0] == "Mirror") | .case_id' run/results.json)"
}
check "each case is a line with an id of its own and a summary of its outputs, and findings name theirs" recorded

verdict() {
	jq -S '[.findings[] | del(.traceback)], (.facts | del(.unchecked))' "$1/steps/smoke.json"
}

# Of the nodes that cost no boot and no model but one.
replayed() {
	cp -R run first
	mkdir saved
	for node in Mirror Grain Numbered Caption; do cp "run/nodes/$node-1.json" saved/; done
	trap 'ct-serve stop' EXIT
	jq -c '["Brighten", "Divide", "Mirror", "SD15HookArguments", "Unbound"] as $some
		| if .record == "pack" then .nodes = $some else select(.node | IN($some[])) end' run/cases.ndjson >some.ndjson
	cp some.ndjson first/cases.ndjson
	exits 1 ct-smoke -d first --judge
	exits 1 ct-smoke --replay some.ndjson
	cases some.ndjson .id >some-ids
	has out "replayed $(grep -c '' some-ids) cases, of which 0 ended otherwise"
	cases run/cases.ndjson .id | cmp - some-ids
	verdict first >first.json
	verdict run | diff first.json -
	for folder in first run; do cases $folder/cases.ndjson 'select(.node == "Mirror") | .outputs' >$folder.outputs; done
	cmp first.outputs run.outputs
}
check "a replay has the same cases, outcomes and verdict" replayed

repeated() {
	cp -R "$pack" again
	cp saved/*.json again/workflows/
	printf '[test]\nlevels = ["execution_light"]\n' >again/comfy-test.toml
	rm again/workflows/unspoilt.json
	exits 1 ct-run -d repeated --no-shots again
	json repeated/results.json '[.workflows[].exception_type | values] | sort | join(" ")' 'ImportError TypeError ValueError ValueError'
	json repeated/results.json '[.workflows[].findings[].rule]' '["input-changed"]'
}
check "the saved workflows repeat their findings, and without smoke an example has its own" repeated

# lone NODE: a pack of that node, with no workflow and no config.
lone() {
	mkdir -p lone
	cp "$pack/__init__.py" lone/
	echo "NODE_CLASS_MAPPINGS = {'$1': NODE_CLASS_MAPPINGS['$1']}" >>lone/__init__.py
	printf '[project]\nname = "lone"\nversion = "1.0"\n' >lone/pyproject.toml
}

no_examples() {
	lone Invert
	exits 0 env CT_BROWSER=/nowhere ct-run -d lone-run lone
	has out 'Nodes:     1 of 1 node ran'
	json lone-run/results.json '.levels[] | select(.name == "editor") | [.status, .error]' '["skipped","the pack has no scripts"]'
	json lone-run/results.json '[.executed_nodes, .levels[-1].status, [.levels[].findings[] | select(.nodes)]]' '[["Invert"],"skipped",[]]'
	lone OnGpu
	printf '[test]\nlevels = ["smoke"]\n' >lone/comfy-test.toml
	exits 2 ct-run -d lone-run lone
	has out 'Not run:   OnGpu needs a GPU'
	has out 'Result:    nothing ran'
}
check "with no workflow or script, a pack needs no browser; it passes if a node ran, and exits 2 if none could" no_examples

shards() {
	lone Brighten
	echo "node('Invert', image=IMAGE)(invert); node('BrightenToo', image=IMAGE)(brighten); node('Tint', image=IMAGE)(tint)" >>lone/__init__.py
	for shard in 1 2; do
		ct-run -q -d "shard$shard" --shard "$shard/2" lone || :
		json "shard$shard/steps/smoke.json" '.facts.nodes | length' 2
	done
	exits 1 ct-report --merge -o site shard1 shard2
	json site/*/*/results.json '[.executed_nodes, [.levels[].findings[].nodes | values | sort]]' '[["Invert","Tint"],[["Brighten","BrightenToo"],["Tint"]]]'
	cat shard1/cases.ndjson shard2/cases.ndjson | cmp - site/*/*/cases.ndjson
	has site/*/*/results.json 'Also in Brighten'
}
check "shards divide the nodes, and a cause that both meet is one finding" shards

unfit() {
	lone DoubleBlocks
	echo 'del __import__("comfy.model_detection").model_detection.model_config_from_unet_config' >>lone/__init__.py
	exits 3 ct-run -d lone-run lone
	json lone-run/results.json '.levels[] | select(.name == "smoke") | [.fault, (.error | test("stand-in for Flux"))]' '["tool",true]'
}
check "a stand-in that does not fit this ComfyUI is ct's failure" unfit

limits() {
	lone Invert
	cat >>lone/__init__.py <<'END'
@node("Hoard", ())
def hoard():
    while True:
        spoilt.append(torch.ones(2**25))
END
	printf '[test]\nlevels = ["smoke"]\n[test.smoke]\nbudget = 1\ntimeout = 120\n' >lone/comfy-test.toml
	exits 2 ct-run -d lone-run lone
	json lone-run/results.json '[.node_results[].reason]' '["over_limit","budget"]'
	has out 'GiB of memory'
	has out 'Unchecked: cases of Invert: the 1 s of [test.smoke] budget ran out'
}
check "a node that eats memory is stopped, and what the budget cut is said" limits

costly_nodes() {
	lone Invert
	echo 'print("imported torch before prestartup:", "torch" in __import__("sys").modules)' >lone/prestartup_script.py
	for part in 1 2 3 4 5; do printf 'import time\ntime.sleep(1)\n' >"lone/part$part.py"; done
	printf 'from .part%s import time\n' 1 2 3 4 5 >lone/slow_library.py
	cat >>lone/__init__.py <<'END'
@node("Poster", width=("INT", {"default": 4096, "min": 16, "max": 8192}))
def poster(width):
    assert width < 4096
    return (torch.rand(1, 8, width, 3),)
@node("Late", ())
def late():
    from .slow_library import time
    return ()
@node("Compile", ())
def compile_():
    torch.compile(lambda x: x + 1)(torch.ones(1))
    return ()
@node("Hang", ())
def hang():
    time.sleep(60)
END
	printf '[test]\nlevels = ["smoke"]\n[test.smoke]\ntimeout = 2\nbudget = 30\n' >lone/comfy-test.toml
	exits 0 ct-run -d lone-run lone
	rm lone/prestartup_script.py
	json lone-run/results.json '.node_results | map("\(.name) \(.reason)") | join(", ")' \
		'Compile guarded, Hang over_limit, Invert null, Late null, Poster null'
	has out "Compile tried to start torch's compiler"
	equal "$(sed -n 's/^imported torch before prestartup: //p' lone-run/server.log | xargs)" "False False False"
}
check "sizes are small, an import is not timed, nothing is compiled, and a prestartup script comes before torch" costly_nodes

done_testing
