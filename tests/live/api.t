#!/bin/sh
# The api level, on a pack whose lines say what they must draw.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

cp -R "$root/tests/packs/api" .

check "the pack fails" exits 1 ct-run --no-shots api

as_marked() {
	(cd api && grep -rnE '# [a-z-]+ (error|warning)$' --include='*.py' .) |
		sed -E 's|^\./([^:]+:[0-9]+):.*# |\1 |' | sort >expected
	jq -r '.findings[] | "\(.file):\(.line) \(.rule) \(.severity)"' run/steps/api.json | sort >found
	[ "$(grep -c '' expected)" -gt 12 ]
	diff expected found
}
check "each marked line is reported, and no other" as_marked

shares_server() {
	sed -n '/+ ct-api/,/ instantiation (/p' run/session.log >between
	has between '+ ct-construct'
	equal "$(grep -c 'ct-serve: starting' between)" 0
	json run/steps/instantiation.json '.facts.guard | type' string
}
check "instantiation goes on with the same guarded server" shares_server

# said_by WORD: the levels whose findings have it.
said_by() {
	json run/results.json "[.levels[] | select(any(.findings[]; .message | contains(\"$1\"))).name]" "$2"
}
check "smoke does not repeat an error" said_by blurred '["api"]'
check "but the node has still failed" json run/steps/smoke.json .facts.nodes.Always.reason failed
check "a warning gives way to the exception that smoke met" said_by load_nothing '["smoke"]'

printf '[test]\nlevels = ["api"]\n' >api/comfy-test.toml
printf '[project]\nname = "api"\nversion = "1.0.0"\nrequires-python = ">=3.11"\n' >api/pyproject.toml
printf '%s\n' 'from comfy.utils import gone_first, gone_second' >>api/faults.py

unloadable() {
	exits 1 ct-run api
	json run/steps/api.json '[.findings[].message | select(test("gone_|UTC"))]' '["this ComfyUI has no comfy.utils.gone_second"]'
}
check "of a pack that does not load, it names what else is missing, and holds it to its own Python" unloadable

done_testing
