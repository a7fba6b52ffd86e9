#!/bin/sh
# The custom level; and instantiation and validation on a server without the witness.
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

# hook FILE STATUS [TIMEOUT]: run the pack with the hook on stdin.
hook() {
	faults_pack 30
	printf '[test]\nlevels = ["registration"]\ncustom = "%s"\n[test.workflows]\ntimeout = %s\n' "$1" "${3:-30}" \
		>faults/comfy-test.toml
	cat >"faults/$1"
	if [ "$(head -c 2 "faults/$1")" = '#!' ]; then chmod +x "faults/$1"; fi
	exits "$2" ct-run faults
}

python_hook() {
	hook hook.py 0 <<'END'
def check(ctx):
    assert "ProbeInt" in ctx.registered_nodes and ctx.api.get_system_stats()["system"]
    (ctx.node_dir / "written").touch()
    ctx.log(ctx.server.base_url, ctx.output_base.name)
END
	has run/hook.log " run"
	json run/results.json '.levels[-1] | [.name, .status]' '["custom","pass"]'
	no_file faults/written
}
check "a Python hook gets its context, and writes to the copy of the pack" python_hook

raises() {
	printf 'def run(ctx):\n    raise ValueError("too dark")\n' | hook hook.py 1
	json run/results.json '[.success, .failed_level, (.levels[-1].findings[0] | .message, .file, .line)]' \
		'[false,"custom","the hook hook.py exited with status 1: ValueError: too dark","hook.py",2]'
}
check "raising fails the run, with the line" raises

no_silent_pass() {
	echo 'def main(ctx): pass' | hook hook.py 1
	has out "neither run(ctx) nor check(ctx)"
	echo 'async def check(ctx): return False' | hook hook.py 1
	echo 'def check(ctx): yield' | hook hook.py 1
	printf '#!/usr/bin/env python3\ndef run(context):\n    raise ValueError("called")\n' | hook hook.py 1
	has out "ValueError: called"
	printf 'def run(ctx):\n    ctx.api.execute_workflow(%s)\n' \
		"$(jq -c . "$root/tests/packs/faults/workflows/exception.json")" | hook hook.py 1
	has out "deliberate failure"
}
check "so does a hook with no entry point, a False, or a workflow that raises" no_silent_pass

executable() {
	hook check.sh 0 <<'END'
#!/bin/sh
test -f "$CT_DIR/plan.json" && test "$(ct-serve status)" = "ready $CT_SERVER_URL"
END
	printf '#!/usr/bin/env python3\ndef check(a, b):\n    assert a == b\ncheck(1, 1)\n' | hook script.py 0
	echo 'exit 0' | hook check.sh 2
	has err "chmod +x"
}
check "any executable gets CT_DIR and the server's URL" executable

hangs() {
	printf 'import signal\ndef run(ctx):\n    signal.pause()\n' | hook hook.py 1 1
	has out "did not end within 1 s"
	no_processes
}
check "a hook that hangs is ended" hangs

attached() {
	faults_pack 30 partial_invalid partial_dangling_link success
	printf '[test]\nlevels = ["instantiation", "validation"]\n' >faults/comfy-test.toml
	outside_server
	exits 1 ct-run --server-url "$url" faults
	json run/results.json '[.levels[-2].status, (.levels[-1] | (.unchecked | length), (.findings[] | .severity, .file))]' \
		'["skipped",1,"error","workflows/partial_dangling_link.json","warning","workflows/partial_invalid.json"]'
	lacks outside.log POST
}
check "attached, nothing is constructed, and validation says how far it went" attached

done_testing
