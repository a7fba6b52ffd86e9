#!/bin/sh
# The VRAM sampler, against a stand-in for NVML.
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
	measured '[3,"Stand-in GPU"]'
	has run/logs/success_resources.csv ,3.000
}

own_share() {
	STAND_IN_PID=$(ps -A -ww -o pid= -o args= | awk -v tree="$scratch/" '/main[.]py --listen/ && index($0, tree) { print $1; exit }')
	export STAND_IN_PID
	measured '[1,"Stand-in GPU"]'
}

export LD_LIBRARY_PATH="$scratch"
if [ "$(uname)" = Linux ]; then
	check "where NVML knows none of our processes, the device's use is reported" whole_device
	check "otherwise, the server's own share" own_share
else
	skip "the VRAM sampler" "there is no CUDA lane here"
fi
done_testing
