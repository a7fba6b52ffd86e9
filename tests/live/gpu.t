#!/bin/sh
# The gpu level, and the simulated card against what a real one did.
# shellcheck disable=SC2016 # the variables of jq
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"
# shellcheck source=tests/lib/smoke.sh
. "$root/tests/lib/smoke.sh"

cp -R "$root/tests/packs/gpu" "$root/tests/packs/gpu-to-load" .

runs() {
	exits 1 ct-run --no-shots gpu
	cp out terminal
	json run/results.json '[.failed_level, .lane, .hardware.cuda]' '["gpu","linux-cpu",null]'
}
check "what fails only on a GPU fails the gpu level, on the CPU's lane" runs
check_each_node gpu/EXPECT.tsv

places() {
	line=$(grep -n 'x.shape\[-1\]))' gpu/__init__.py | cut -d : -f 1)
	json run/results.json '.levels[].findings[] | select(.nodes == ["RampOnCpu"]) | [.file, .line, .workflow]' \
		"[\"__init__.py\",$line,\"gpu/RampOnCpu-1.json\"]"
	json run/gpu/RampOnCpu-1.json 'any(.[]; .class_type == "RampOnCpu")' true
}
check "an error has the pack's line and a workflow" places

only_there() {
	json run/results.json '[.node_results[] | select(.on_simulated_gpu).name]' '["CudaNet","UseNet"]'
	has terminal '23 of 23 nodes ran, 2 only on a simulated GPU'
	has terminal 'It passed on the simulated GPU'
	json run/results.json '[.levels[].findings[] | select(.rule == "needs-gpu").severity]' '["warning"]'
}
check "nodes and workflows that need a GPU are tested there" only_there

check "what the simulation does not know is said, as is a refusal that the pack caught" \
	json run/results.json '[.levels[-1].unchecked[] | sub(":[0-9]+: Expected all.*"; "")]' \
	'["Forgiving on the simulated GPU: it caught an exception from __init__.py","Graphed on the simulated GPU: it needs a real GPU"]'
check "a node that touches no device, model or picture is not replayed" \
	json run/gpu/cases.ndjson 'select(.record == "pack" or .node == "Words").record' pack

workflows() {
	json run/results.json '[.workflows[] | [.name, .status, .simulated_gpu.status, .resources.vram]]' \
		'[["batch","pass","fail",null],["net","skipped","pass",null]]'
	json run/results.json '.levels[].findings[] | select(.message | startswith("in batch")) | [.severity, .rule]' '["error","two-devices"]'
	# Three masks of 4 MiB, beside what other nodes have left.
	json run/results.json '.workflows[1].simulated_gpu.estimated_peak_bytes / 1048576 | . >= 8 and . < 16' true
}
check "a workflow fails there if its users would see it fail, and has an estimate that is no measurement" workflows

reruns() {
	jq -r '.levels[].findings[] | select(.message | startswith("in batch")).rerun' run/results.json >rerun.sh
	exits 1 sh rerun.sh
	has out 'in batch, LeftOnGpu gave a result with which ImageBatch raised'
}
check "and the command that its finding gives repeats that" reruns

python=$(jq -r .facts.python run/steps/install.json)

idioms() {
	exits 0 "$python" -B "$root/tests/gpu/idioms.py" simulated <"$root/tests/gpu/idioms.tsv"
	awk -F '\t' '{ print $1 "\t" $NF }' "$root/tests/gpu/idioms.tsv" | diff - out
}
check "each idiom ends as on a real card, or as its third column says" idioms

operators() {
	exits 0 uv pip install --python "$python" --target site --no-deps expecttest
	for card in fake simulated; do
		PYTHONPATH=site "$python" -B "$root/tests/gpu/outcomes.py" $card >$card.ndjson 2>err || fail "$(tail err)"
	done
	gzip -dc "$root/tests/gpu/h100-torch-2.11.ndjson.gz" >card.ndjson
	exits 0 "$python" -B "$root/tests/gpu/compare.py" card.ndjson fake.ndjson simulated.ndjson
	equal "$(grep -v '^#' out | sed 's/^[a-z]*: //' | sort -u)" 'on another device: nn.functional.cosine_embedding_loss [[5], [5], []]  cuda:2'
	awk '/ alike$/ && $3 > ($2 == "card:" ? 11000 : 3000) { n++ } END { exit n != 2 }' out || fail "$(cat out)"
}
check "torch's operators are refused nothing that a card or FakeTensorMode takes" operators

to_load() {
	exits 0 ct-run -d loaded gpu-to-load
	has out 'Result:    passed on a simulated GPU'
	json loaded/results.json '[.lane, .executed_nodes, [.levels[].findings[] | [.rule, .line]]]' \
		'["linux-cpu",["InvertOnCard"],[["needs-gpu",6]]]'
	has loaded/badge.svg 'simulated GPU'
	echo 'raise ValueError("on any machine")' >>gpu-to-load/__init__.py
	exits 1 ct-run -d loaded gpu-to-load
	has out 'on any machine'
}
check "a pack that loads only with a GPU is tested on the simulated one, and fails if it does not load there" to_load

done_testing
