#!/bin/sh
# The javascript level, with the real frontend.
# shellcheck source=tests/lib/browser.sh
. "$(dirname "$0")/../lib/browser.sh"
# shellcheck source=tests/lib/rules.sh
. "$root/tests/lib/rules.sh"

step=run/steps/javascript.json
mv frontend broken

# start_with PACK: that pack, under the name that the replay server gives its nodes.
start_with() {
	[ ! -d run ] || ct-serve stop
	rm -rf frontend
	cp -R "$1" frontend
}

severity_is() {
	json $step "[.findings[] | select(.rule == \"$1\").severity] | unique | join(\",\")" "$2"
}

needs_registration() {
	start_with "$root/tests/rules/javascript"
	ct-init frontend
	exits 2 ct-lint javascript
	has err 'run ct-register first'
}
check 'it names the program to run first' needs_registration

examples() {
	register
	exits 1 ct-lint javascript
	agrees_with_marks javascript frontend
	severity_is unnamespaced-extension error
	severity_is unscoped-css-injection warning
	spares script-import javascript web/own.js
	spares script-throws javascript web/own.js
	spares remote-resource javascript web/own.js
}
check 'it finds what its examples mark, and nothing else' examples

guessed() {
	replan '.javascript_namespaces = [] | .pack.project_name = null'
	exits 1 ct-lint javascript
	severity_is unnamespaced-extension warning
	severity_is global-css warning
	severity_is global-write error
}
check 'a guessed namespace only warns' guessed

# script NAME LINE...
script() {
	file=frontend/web/$1
	shift
	printf '%s\n' "$@" >"$file"
}

broken_scripts() {
	start_with broken
	rm frontend/web/browser-tricks.js
	printf '[test]\nlevels = ["javascript"]\n[test.lint]\nwarning = ["global-write"]\n' >frontend/comfy-test.toml
	script 'syntax 猫.js' '' 'let = = 1;'
	script absent.js '// import "./comment.js";' 'import "./helper.mjs";'
	script helper.mjs '' '' 'import { x } from "./nowhere.js";'
	script raises.js '' 'null.x;'
	script timer.js 'setTimeout(() => {' '  throw "plain";' '});'
	script hook.js 'import { app } from "../../scripts/app.js";' \
		'app.registerExtension({ name: "probe.plain", init() { throw "plain"; } });'
	# The browser resolves no name, so these go nowhere.
	script remote.js 'import "http://cdn.invalid/lib.js";'
	script fetches.js 'fetch("http://cdn.invalid/data.json");'
	script calm.js 'console.error(new Error("only logged"));' 'window.lowered = 1;'
	register
	other=$(find cache -type d -name custom_nodes)/other/web
	mkdir -p "$other"
	echo 'setTimeout(() => null.x); null.y;' >"$other/raises.js"
	exits 1 ct-lint javascript
	findings javascript | grep -v unnamespaced >found
	sort >expected <<-'END'
		web/bad_import.js:2 script-import
		web/bad_setup.js:10 script-throws
		web/bad_setup.js:7 script-throws
		web/calm.js:2 global-write
		web/fetches.js:1 remote-resource
		web/helper.mjs:3 script-import
		web/hook.js:2 script-throws
		web/raises.js:2 script-import
		web/remote.js:1 remote-resource
		web/syntax 猫.js:2 script-import
		web/timer.js:2 script-throws
	END
	diff expected found
	no_proxy=127.0.0.1 python3 -c 'import sys, urllib.request as web; print(web.urlopen(sys.argv[1]).read())' \
		"$(jq -r .url run/.live/server.json)/extensions" >served
	has served /extensions/other/raises.js
	finds script-import javascript web/raises.js
	finds script-throws javascript web/timer.js
	finds remote-resource javascript web/remote.js
	has out 'there is no ./nowhere.js'
	severity_is remote-resource warning
	severity_is global-write warning
}
check "broken scripts are named with their lines; another pack's are not; the config lowers a rule" broken_scripts

no_web_folder() {
	start_with broken
	rm -r frontend/web
	register
	CT_BROWSER=/nowhere exits 0 ct-lint javascript
	json $step .status skipped
}
check 'with no web folder it is skipped' no_web_folder

done_testing
