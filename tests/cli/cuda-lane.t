#!/bin/sh
# The CUDA lane and its VRAM sampler, against a stand-in for NVML.
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

measured() {
	ct-queue success
	ct-watch success
	ct-history success
	json run/jobs/success/verdict.json '.resources | [.vram.peak, .gpu]' "$1"
}

whole_device() {
	cc -shared -fPIC -o libnvidia-ml.so.1 "$root/tests/cli/vram-stand-in.c"
	faults_pack 30 success
	ct-init --cuda --no-shots faults
	ct-install
	ct-register
	ct-convert
	measured '[8,"Stand-in 0"]'
	has run/logs/success_resources.csv ,8.000
}

visible_only() {
	for CUDA_VISIBLE_DEVICES in 1 GPU-abc1 1,7,0; do
		export CUDA_VISIBLE_DEVICES
		measured '[5,"Stand-in 1"]'
	done
	CUDA_VISIBLE_DEVICES=
	measured '[null,null]'
}

own_share() {
	STAND_IN_PID=$(ps -A -ww -o pid= -o args= | awk -v tree="$scratch/" '/main[.]py --listen/ && index($0, tree) { print $1; exit }')
	export STAND_IN_PID
	measured '[1,"Stand-in 1"]'
	export STAND_IN_LEAVES=1
	measured '[1,"Stand-in 1"]'
	has run/logs/success_resources.csv ,0.000
}

between_samples() {
	faults_pack 30 success
	REPLAY=vram_spike exits 0 ct-run --cuda --no-shots faults
	json run/jobs/success/verdict.json '.resources.vram | [.peak, .avg]' '[11,8]'
	has run/server.log 'POST /ct/release_vram'
	has run/server.log 'visible GPUs: all'
}

kernel_error() {
	faults_pack 30 async_ok success twin_nodes
	REPLAY=kernel_error exits 0 ct-run --cuda --no-shots faults
	equal "$(grep -c 'go to: ' run/server.log)" 2
	json run/jobs/success/verdict.json '.findings[0].message | test("restarted.*CUDA kernel")' true
}

cpu_lane() {
	faults_pack 30 success
	printf '[env_vars]\nCUDA_VISIBLE_DEVICES = "1"\n' >faults/comfy-env.toml
	CUDA_VISIBLE_DEVICES=0 exits 0 ct-run --no-shots faults
	has run/server.log 'visible GPUs: -1'
	json run/jobs/success/verdict.json '.resources | [.vram, .gpu]' '[null,null]'
}

unset CUDA_VISIBLE_DEVICES
check "a CPU lane hides the GPUs from the server" cpu_lane
export LD_LIBRARY_PATH="$scratch"
if [ "$(uname)" = Linux ]; then
	check "where NVML knows none of our processes, the device's use is reported" whole_device
	check "and only that of the GPUs in CUDA_VISIBLE_DEVICES" visible_only
	check "otherwise, the server's own share, and the GPU that holds it, also once it is gone" own_share
	check "torch's peak counts on top of the rest, and each workflow starts with its cache emptied" between_samples
	check "the server is restarted once a kernel's error has cost it the GPU" kernel_error
else
	skip "the VRAM sampler" "there is no CUDA lane here"
fi
done_testing
