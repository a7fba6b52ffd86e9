#!/bin/sh
# Every workflow of the faults pack in one run, on two versions of ComfyUI. ROUNDS repeats it.
# shellcheck source=tests/lib/faults.sh
. "$(dirname "$0")/../lib/faults.sh"

as_expected() {
	exits 1 ct-run --no-shots "$@" "$pack"
	has_expected_verdicts run
}

round=0
while [ $((round += 1)) -le "${ROUNDS:-1}" ]; do
	check "68 verdicts on the newest ComfyUI, round $round" as_expected
	check "68 verdicts on 0.3.64, round $round" as_expected --comfyui-version v0.3.64
done
done_testing
