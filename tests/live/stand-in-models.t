#!/bin/sh
# Each family and kind of model, without weights. The pack's nodes assert widths, depths and pictures.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

of() {
	json run/results.json ".workflows[] | select(.name == \"$1\") | $2" "$3"
}

# shows WORKFLOW WIDTH HEIGHT
shows() {
	of "$1" '[.status, .error, .findings]' '["pass",null,[]]'
	picture=$(jq -r --arg name "$1" '.workflows[] | select(.name == $name) | [.outputs[].path | select(endswith(".png"))][0]' run/results.json)
	size=$(od -An -tu1 -j16 -N8 "run/$picture" | awk 'NF { print $3 * 256 + $4, $7 * 256 + $8 }')
	equal "$size" "$2 $3"
}

check "the pack passes with no model on the machine" exits 0 ct-run --no-shots "$root/tests/packs/stand-ins"
check "SD 1.5" shows sd15 512 512
check "SDXL" shows sdxl 1024 1024
check "Flux" shows flux 1024 1024
check "Wan" shows wan 832 480
check "Qwen-Image" shows qwen_image 1328 1328
check "Z-Image" shows z_image 1024 1024
check "a LoRA and a ControlNet each change the picture" shows lora_controlnet 520 392
check "a patch changes the picture, and one that does nothing does not" shows patch_effect 256 256
check "image to image and inpainting keep the picture" shows inpaint 512 384
check "an upscaler has the scale of its name" shows upscaler 1200 400
check "a vision encoder has ViT-H's tokens and width" shows vision_encoder 256 256
check "a sound has the length of its latent" of sound '[.status, .error]' '["pass",null]'
check "a model of picture and sound gives both, with the usual encoder for one of no known name" shows joint 512 320

cuts() {
	of sdxl '.cuts | sort' "$(jq -nc '[
		"3 of 30 steps went through the network",
		"the VAE ran on 32x32 pixels",
		"the diffusion model ran on a latent of 24x24, not 128x128"]')"
}
check "what was cut is said once" cuts

own_sampler() {
	shows own_sampler 1024 1024
	of own_sampler '[.cuts[] | select(test("diffusion model .*(7 tokens|not 128x128)"))] | length' 2
}
check "a sampler that calls the network itself is cut short too" own_sampler

check "each runs on the simulated GPU too, in half precision" \
	json run/results.json '[([.workflows[].simulated_gpu.status] | unique), .levels[-1].findings, .levels[-1].unchecked]' '[["pass"],[],[]]'
# The file of SDXL has 6.9 GB.
check "the estimate there counts stand-ins at their real size" of sdxl '.simulated_gpu.estimated_peak_bytes / 1e8 | round' 69

# fingerprints < FACTS: those of the picture that a workflow's ProbePicture saw.
fingerprints() {
	jq -sc '[.[] | select(.fact == "outputs") | .data[] | select(.shape | length == 4) | .fingerprint[]]'
}

in_float32() {
	cp -R "$root/tests/packs/stand-ins" full
	printf '%s\n' 'from comfy.cli_args import args' 'args.force_fp32 = args.fp32_unet = args.fp32_text_enc = True' >full/prestartup_script.py
	exits 0 ct-run --no-shots -d full-run -W wan full
	fingerprints <full-run/jobs/wan/witness.ndjson >both.json
	jq 'select(.node == "wan").facts[]' full-run/gpu/cases.ndjson | fingerprints >>both.json
	jq -se '(.[0] | length) > 0 and (transpose | all(.[0] - .[1] | fabs < 0.001))' both.json || fail "$(cat both.json)"
}
check "in float32 it gives the CPU's pictures" in_float32

done_testing
