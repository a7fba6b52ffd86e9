#!/bin/sh
# Nodes that load or download weights of their own, with a hub and another host on loopback.
# shellcheck disable=SC2016 # the fields of awk
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"
# shellcheck source=tests/lib/smoke.sh
. "$root/tests/lib/smoke.sh"
# shellcheck source=tests/lib/expected.sh
. "$root/tests/lib/expected.sh"

cp -R "$root/tests/packs/weights" .
mkdir hub
: >requests
python3 "$root/tests/lib/hub.py" hub requests >ports 2>hub.log &
within 20 test -s ports
read -r hub_port other_port <ports
export HF_ENDPOINT="http://127.0.0.1:$hub_port" HF_TOKEN=hf_madeup0123456789 HF_HOME="$scratch/hf"
export WEIGHTS_HOST="http://127.0.0.1:$other_port/elsewhere" WEIGHTS_HOME="/var/tmp/ct-weights-$$"

outlined() {
	exits 0 ct-init weights
	exits 0 ct-install
	"$(jq -r .facts.python run/steps/install.json)" -B "$root/tests/lib/make_weights.py" weights
	(cd weights && ct-outline ../author/models/*) >written
	equal "$(grep -c '^outlines/[a-z]*/[a-z]*\.[a-z]*\.outline$' written)" 7
	has weights/outlines/keyed/keyed.pth.outline '[["model", "0.weight"], "float32", [24, 3, 3, 3]]'
	has weights/outlines/quantised/demo.gguf.outline '[["w"], "Q8_0", [512, 64]]'
}
check "ct-outline reads what torch, safetensors and gguf write" outlined

whole() {
	printf '%s\n' '[test]' 'levels = ["smoke", "execution_light"]' 'models = "../real"' 'download_mb = 1' \
		'[test.expect.download_2_strict]' 'max_seconds = 600' >weights/comfy-test.toml
	mkdir "$WEIGHTS_HOME"
	trap 'rm -r "$WEIGHTS_HOME"' EXIT
	exits 1 ct-run --no-shots weights
	prints_nothing ls "$WEIGHTS_HOME"
}
check "the run fails the pack, and writes nothing outside itself" whole
check_each_node weights/EXPECT.tsv
check_verdicts weights/WORKFLOWS.tsv

little_fetched() {
	test "$(awk '{ bytes += $4 } END { print bytes }' requests)" -lt 1000000
	equal "$(awk '/elsewhere/ { print $2, $3 }' requests)" 'GET /elsewhere/plain.pth'
	grep -q '^hub .* Bearer hf_madeup' requests
	prints_nothing awk '$1 == "other" && $5 != "-"' requests
}
check "of 18 MB only headers are fetched, the token goes to the hub alone, and only a strict workflow downloads" \
	little_fetched

nothing_left() {
	tree=$(jq -r .facts.comfyui_dir run/steps/install.json)
	refute grep -rlF '{"__metadata__":{"ct_stand_in"' --exclude-dir=ct_witness "$tree/models" "$tree/custom_nodes"
	json run/models.json '[.files[].path]' '["mine/real.safetensors"]'
	test ! -e "$tree/ct-hub"
	prints_nothing find "$scratch" -name 'models--*'
}
check "no stand-in stays behind" nothing_left

from_hub() {
	exits 0 ct-outline "$HF_ENDPOINT/org/encoder" https://huggingface.co/org/nets/blob/main/deep/wide.pth
	equal "$(cat out)" "$(printf 'outlines/hub/org/%s\n' encoder/config.json encoder/model.safetensors.outline \
		nets/deep/wide.pth.outline)"
	exits 0 ct-outline -o local hub/org/nets/deep/wide.pth
	cmp local/wide.pth.outline outlines/hub/org/nets/deep/wide.pth.outline
	exits 2 ct-outline "$HF_ENDPOINT/org/nets/resolve/main/script.pt" "$HF_ENDPOINT/org/nets/resolve/main/no.pth"
	has err 'script.pt is TorchScript'
	has err 'no.pth is not on the hub'
}
check "ct-outline reads a model or a file on the hub as it reads one here" from_hub

# Another address has a cache of its own, and nothing listens there.
without_hub() {
	mkdir -p weights/outlines/hub/org
	cp -R outlines/hub/org/encoder weights/outlines/hub/org/
	trap 'ct-serve stop' EXIT
	export HF_ENDPOINT=http://127.0.0.1:9
	exits 0 ct-init "$@" weights
	exits 0 ct-install
	exits 0 ct-register
	exits 0 ct-smoke --run HubFile HubSnapshot Pretrained
	json run/steps/smoke.json '[.facts.nodes[] | .stand_ins[0].source]' '[null,"blank","outline"]'
	has out 'Commit its outline: ct-outline https://huggingface.co/org/nets/resolve/main/deep/wide.pth'
}
unreachable() {
	without_hub
	has run/steps/smoke.json 'HubSnapshot: the hub could not be reached'
}
check "with no hub ct says so, and goes on with a committed model or blank weights" unreachable
offline() {
	without_hub --offline
	has run/steps/smoke.json 'HubSnapshot: --offline keeps ct from the hub'
}
check "--offline does the same without asking" offline

for cached in "${XDG_CACHE_HOME:-$HOME/.cache}"/ct/hub/*/org/nets/main/deep/wide.pth.outline; do
	rm -rf "${cached%/org/nets/*}"
done
rm requests
done_testing
