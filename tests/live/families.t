#!/bin/sh
# Which family a node gets, a few of ComfyUI's templates, and a family that only the hub knows.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

# first NODE FILTER EXPECTED: of the node's plain case.
first() {
	equal "$(jq -c --arg node "$1" "select(.node == \$node and .role == \"plain\") | $2" run/cases.ndjson)" "$3"
}

check "the pack of families passes" exits 0 ct-run --no-shots --offline "$root/tests/packs/families"
check "a word within a word names no family" first MagicWand .family '"SD 1.5"'
check "an example tells a node's family" first AsInExample .family '"SD 3.5"'
check "and so does what it reads from the network" first CountRefiners .family '"Z-Image"'
check "a node for picture and sound gets the loaders of the templates, and a latent of both" first MiniMaxSoften \
	'[.prompt[].class_type | select(test("Loader|Empty"))] | sort' '["CLIPLoader","EmptyMiniMaxH3LatentAV","UNETLoader"]'
check "a node for sound gets the family's VAE for that" first MiniMaxEncodeSound \
	'[.prompt[].inputs.vae_name | values | test("audio")]' '[true]'
check "a model that takes no prompt is not sampled" first Hunyuan3DSoften '[.family, .is_sampled // false]' '["Hunyuan3D 2",false]'
check "only the node of a family without a stand-in does not run" \
	json run/steps/smoke.json '[.facts.nodes[] | select(.reason) | .why | test("Kolors")]' '[true]'
check "a patch that acts only on a reference picture shows its fault, and no other has one" \
	json run/steps/smoke.json '[.findings[] | [.rule, (.message | test("KleinEcho"))]]' '[["state-kept",true]]'

templates() {
	TMPDIR=$scratch ONLY='3d_hunyuan3d_image_to_model audio_ace_step_1_5_split image_flux2_fp8 sd3.5_large_blur' \
		exits 0 python3 -B "$root/tests/bench/templates.py"
	has out 'passed: 4 of 4'
}
check "templates for a shape, a song, Flux 2 and a ControlNet of SD 3.5 pass" templates

python=$(jq -r .facts.python run/steps/install.json)
mkdir -p hub/org/chroma other/lib
"$python" -B "$root/tests/lib/chroma_file.py" "$(jq -r .facts.comfyui_dir run/steps/install.json)" \
	hub/org/chroma/Chroma1-HD-fp8mixed.safetensors 2>chroma.log
: >requests
python3 "$root/tests/lib/hub.py" hub requests >ports 2>hub.log &
within 20 test -s ports
read -r hub_port _ <ports
export HF_ENDPOINT="http://127.0.0.1:$hub_port" HF_HOME="$scratch/hf"

# A ct that has never heard of Chroma.
cp -R "$root/bin" other/
cp -R "$root/lib/share" other/lib/
table=lib/share/server/ct_witness/stand_ins/families.json
jq 'del(.families.chroma, .families.chroma_radiance)' "$root/$table" >"other/$table"
cp -R "$root/tests/packs/stand-ins" novel
rm novel/workflows/*
printf '[test]\nlevels = ["execution_light"]\n' >novel/comfy-test.toml
cp "$root/tests/packs/families/chroma.json" novel/workflows/

without_hub() {
	exits 2 other/bin/ct-run -d novel-run --no-shots --offline novel
	json novel-run/results.json '.workflows[0] | [.reason, (.error | test("ct-outline https://"))]' '["needs",true]'
}
check "offline, a family that has no row needs its outline" without_hub

from_hub() {
	exits 0 other/bin/ct-run -d novel-run --no-shots novel
	json novel-run/results.json '.workflows[0] | [.status, (.stand_ins[] | select(.name | test("Chroma")).source)]' '["pass","hub"]'
}
check "with the hub it runs, at the depth of that file" from_hub

for cached in "${XDG_CACHE_HOME:-$HOME/.cache}"/ct/hub/*/org/chroma; do
	rm -rf "${cached%/org/chroma}"
done
rm requests
done_testing
