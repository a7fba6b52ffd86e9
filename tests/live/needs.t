#!/bin/sh
# Workflows that need models, media and other packs' nodes, on a machine that has none.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"
# shellcheck source=tests/lib/expected.sh
. "$root/tests/lib/expected.sh"

pack=$root/tests/packs/needs

whole() {
	printf '[test]\nlevels = ["validation", "execution_light"]\n' >light.toml
	exits 1 ct-run --no-shots -c light.toml "$pack"
	json run/results.json '.nodes - .executed_nodes' '["SuiteBadKey","SuiteCountFaces","SuiteLoadDetector","SuiteOldPatch"]'
	json run/jobs/own_weights/verdict.json '[.outputs[].text]' '["64x48"]'
	json run/jobs/foreign_filter/verdict.json '.outputs | length' 3
	equal "$(cat out err | grep -c 'faces\.onnx')" 1
	json run/models.json .files '[]'
}
check "what does not depend on a need runs, each need is said once, and no stand-in is left behind" whole
check_verdicts "$pack/EXPECT.tsv"

# The strict workflow names the picture that the one before it got a stand-in for.
selected_is_strict() {
	printf '[test]\nlevels = ["validation", "execution"]\n[test.workflows]\ncpu = ["ok_checkpoint", "undefined_name"]\n' >strict.toml
	exits 1 ct-run --no-shots -c strict.toml -W ok_checkpoint -W ok_picture -W undefined_name "$pack"
	json run/results.json '[.workflows[] | select(.evidence != []) | [.name, .status, .reason, .video != null]]' \
		'[["ok_checkpoint","fail","rejected",false],["ok_picture","pass",null,true],["undefined_name","fail","rejected",false]]'
	equal "$(cat out err | grep -c 'v1-5-pruned-emaonly')" 1
	has out 'it needs the checkpoint v1-5-pruned-emaonly.safetensors. Give --models DIR'
	lacks out 'not in []'
}
check "a workflow that the config selects fails for a missing file, said once, and gets no video" selected_is_strict

nothing_can_run() {
	printf '[test]\nlevels = ["execution_light"]\n' >light.toml
	exits 2 ct-run --no-shots -c light.toml -W ok_foreign_type "$pack"
	has out 'needs the node OtherFindFaces of example-face-tools'
	json run/results.json '[.success, .fault, .nothing_ran]' '[false,"usage",true]'
	has run/index.html example-face-tools
}
check "when no workflow can run, the run exits 2 with its reports and the needs" nothing_can_run

by_hand() {
	mkdir -p models/checkpoints/elsewhere
	echo 'no model' >models/checkpoints/elsewhere/v1-5-pruned-emaonly.safetensors
	exits 0 ct-init --models models -c light.toml "$pack"
	exits 0 ct-install
	exits 0 ct-register
	exits 0 ct-convert mask ok_checkpoint own_weights
	for program in ct-queue ct-watch 'ct-history --defer'; do
		# shellcheck disable=SC2086 # a program and its option
		exits 0 $program mask
	done
	has out 'on stand-ins for clipspace/painted.png'
	exits 1 ct-expect --accept -p "$scratch" mask
	has err 'a workflow with references gets no stand-ins'
	exits 0 ct-supply ok_checkpoint own_weights
	has out 'ok_checkpoint needs the checkpoint v1-5-pruned-emaonly.safetensors: found in another folder'
	has out 'own_weights needs the model faces.onnx. Give --models DIR'
	json run/jobs/ok_checkpoint/supplied_prompt.json '."1".inputs.ckpt_name' elsewhere/v1-5-pruned-emaonly.safetensors
}
check "by hand, ct-queue supplies by itself; a real file wins; made-up outputs are not accepted" by_hand

done_testing
