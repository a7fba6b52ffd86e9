#!/bin/sh
# instantiation, validation and custom, on a pack with every kind of trouble at once.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

findings() {
	json "run/steps/$1.json" "[.findings[] | \"\(.severity) \(.rule) \($2)\"] | join(\"\n\")" "$(cat)"
}

constructs() {
	ct-init --no-shots "$root/tests/packs/oddities"
	ct-install
	ct-register
	exits 1 ct-construct
	findings instantiation '.message | capture("(?<node>Odd[A-Za-z0-9]+)").node' <<'END'
error constructor-failed OddCrashes
error constructor-failed OddExits
error constructor-failed OddHangs
error function-missing OddMisspelt
warning returns-disagree OddNames
warning needs-pack OddNeedsPack
warning parameter-not-declared OddPlaceholder
error parameter-not-declared OddPlaceholderHeir
error constructor-failed OddRaises
error input-not-taken OddRenamedInput
error parameter-not-declared OddRenamedInput
warning input-not-taken OddUnfed
error input-not-taken OddV3
END
	json run/steps/instantiation.json '.findings[] | select(.message | test("OddHangs")) | .line > 0' true
	json run/steps/instantiation.json '.findings[] | select(.rule == "function-missing").line' \
		"$(sed -n '/^class OddMisspelt/=' "$root/tests/packs/oddities/__init__.py")"
	lacks out 'raise ImportError'
	has out "exited with status 7"
	has out "([test] constructor_timeout)"
	has out "did you mean run?"
	has out 'raise RuntimeError("no cache folder")'
}
check "every bad constructor is named, the hung and the crashing one too" constructs

validates() {
	ct-convert
	exits 1 ct-validate
	findings validation .file <<'END'
error validation-failed workflows/hangs.json
warning undeclared-input workflows/healthy.json
error missing-file workflows/needs_file.json
warning backslash-path workflows/needs_file.json
error refused workflows/no_output.json
warning missing-file workflows/other_lane.json
END
	lacks run/server.log "a node was executed"
}
check "validation goes on after them, and executes nothing" validates

prints() {
	ct-queue healthy
	ct-watch healthy
	has run/logs/healthy.log "a node was executed"
}
check "what a node prints is in its own workflow's log" prints

hooks() {
	exits 0 ct-hook
	has run/hook.log "from the hook"
}
check "the hook runs a workflow of its own" hooks

done_testing
