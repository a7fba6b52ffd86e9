#!/bin/sh
# Every workflow of the faults pack in one run, on two versions of ComfyUI. ROUNDS repeats it.
# shellcheck source=tests/lib/faults.sh
. "$(dirname "$0")/../lib/faults.sh"

as_expected() {
	exits 1 ct-run --no-shots "$@" "$pack"
	has_expected_verdicts run "$pack/EXPECT.tsv"
	json run/results.json .summary.total 68
	json run/jobs/sleep_forever/verdict.json '"\(.file):\(.line)"' \
		"probes.py:$(grep -nF 'time.sleep(seconds)' "$pack/probes.py" | head -n 1 | cut -d : -f 1)"
}

tracebacks() {
	mkdir -p stuck/workflows
	cat >stuck/__init__.py <<'END'
import asyncio, ctypes, threading, time
def idle(): time.sleep(3600)
threading.Thread(target=idle, daemon=True).start()
def cause():
    try: {}["k"]
    except KeyError as error: raise RuntimeError("wrapped") from error
def holds_gil(): ctypes.PyDLL(None).sleep(3600)
async def waits(): await asyncio.sleep(3600)
class Stuck:
    INPUT_TYPES = classmethod(lambda cls: {"required": {"how": ("STRING", {})}})
    RETURN_TYPES, FUNCTION, OUTPUT_NODE = (), "run", True
    def run(self, how): globals()[how]()
class Waits(Stuck):
    async def run(self, how): await waits()
NODE_CLASS_MAPPINGS = {"Stuck": Stuck, "Waits": Waits}
END
	printf '[test]\nlevels = ["execution_light"]\n[test.workflows]\ntimeout = 5\n' >stuck/comfy-test.toml
	for each in Stuck:cause Stuck:holds_gil Waits:waits; do
		printf '{"1": {"class_type": "%s", "inputs": {"how": "%s"}}}' "${each%:*}" "${each#*:}" >"stuck/workflows/${each#*:}.json"
	done
	exits 1 ct-run --no-shots stuck
	json run/results.json '[.workflows[] | "\(.reason) \(.file):\(.line)"] | join(", ")' \
		'node_error __init__.py:6, timeout __init__.py:7, timeout __init__.py:8'
	has run/jobs/cause/witness.ndjson KeyError
	has run/junit.xml 'KeyError: '
	lacks run/junit.xml ct_witness
}
check "an exception keeps its cause, and a timeout names the line where the pack hung" tracebacks

round=0
while [ $((round += 1)) -le "${ROUNDS:-1}" ]; do
	check "68 verdicts on the newest ComfyUI, round $round" as_expected
	check "68 verdicts on 0.3.64, round $round" as_expected --comfyui-version v0.3.64
done
done_testing
