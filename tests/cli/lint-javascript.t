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
	no_proxy=127.0.0.1 python3 -c 'import sys, urllib.request as web; print(web.urlopen(sys.argv[1]).read())' \
		"$(jq -r .url run/.live/server.json)/extensions" >served
	has served /extensions/other/raises.js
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
	finds script-import javascript web/raises.js
	finds script-throws javascript web/timer.js
	finds remote-resource javascript web/remote.js
	has out 'there is no ./nowhere.js'
	severity_is remote-resource warning
	severity_is global-write warning
}
check "broken scripts are named with their lines; another pack's are not; the config lowers a rule" broken_scripts

# extension FILE MEMBERS: a script whose second line is an extension with these members.
extension() {
	script "$1.js" 'import { app } from "../../scripts/app.js"; import { load } from "./load.mjs";' \
		"app.registerExtension({ name: 'probe.$1', $2 });"
}

# on_node FILE TYPE STATEMENTS: an extension that does this in nodeCreated.
on_node() {
	extension "$1" "nodeCreated(node) { if (node.comfyClass === '$2') { $3 } }"
}

healthy_pack() {
	start_with broken
	rm frontend/web/bad_* frontend/web/browser-tricks.js
	printf '[test]\nlevels = ["javascript"]\n[test.lint]\nignore = ["foreign-node-hook", "unnamespaced-extension"]\n' >frontend/comfy-test.toml
	script load.mjs 'export const load = (src, failure) => new Promise((onload, reject) => {' \
		'  const onerror = (event) => reject(failure ? new Error(failure) : event);' \
		'  document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));' '});'
}

# finds_only FINDING...: these, in order, and no others.
finds_only() {
	findings javascript >found
	printf '%s\n' "$@" | diff - found
}

other_hosts() {
	healthy_pack
	extension awaits 'async setup() { await load("http://cdn.invalid/a.js", "no library"); }'
	extension event 'async setup() { await load("http://cdn.invalid/b.js"); }'
	extension later 'async setup() { await load("http://cdn.invalid/c.js").catch(() => {}); setTimeout(() => window.Lib.go()); }'
	extension named 'async setup() { await new Promise((done) => setTimeout(done, 100)); THREE.go(); }'
	extension starts 'init: () => load("http://cdn.invalid/three.min.js").catch(() => {})'
	extension rethrows 'setup() { fetch("http://cdn.invalid/d").catch(() => { throw new Error("offline"); }); }'
	extension imports 'async setup() { try { await import("http://cdn.invalid/e.js"); } catch { throw new Error("no e"); } }'
	script request.js 'const request = new XMLHttpRequest(); request.open("GET", "http://cdn.invalid/f");' \
		'request.onerror = () => { throw new Error("no f"); }; request.send();'
	script picture.js 'await new Promise((_, reject) =>' \
		'  Object.assign(new Image(), { src: "http://cdn.invalid/g.png", onerror: () => reject(new Error("no g")) }));'
	extension local 'async setup() { await load("/extensions/frontend/absent.js", "not shipped"); }'
	extension slip 'setup() { ap.go(); }'
	script typo.js 'ap.registerExtension({});'
	register
	exits 1 ct-lint javascript
	finds_only 'web/imports.js:2 remote-resource' 'web/later.js:2 remote-resource' \
		'web/load.mjs:2 remote-resource' 'web/load.mjs:2 script-throws' 'web/named.js:2 remote-resource' \
		'web/picture.js:2 remote-resource' 'web/request.js:2 remote-resource' 'web/rethrows.js:2 remote-resource' \
		'web/slip.js:2 script-throws' 'web/typo.js:1 script-import'
	has out 'throws Error: not shipped'
	refute grep 'no library' out
}
check 'what comes of a blocked host is a warning, and nothing else is excused' other_hosts

without_stack() {
	healthy_pack
	extension rejects 'setup() { Promise.reject("no list").then(() => {}); }'
	extension later 'setup() { new Promise((_, reject) => setTimeout(() => reject({ code: 7 }))); }'
	extension nothing 'setup() { (async () => { await 0; throw undefined; })(); }'
	on_node made ProbeShow 'node.onAdded = () => { throw "no room"; };'
	extension handles 'setup() { debugger; Promise.reject("shared").catch(() => {}); }'
	extension busy 'setup() { for (let i = 0; i < 20; i++) try { throw i; } catch {} }'
	register
	other=$(find cache -type d -name custom_nodes)/other/web
	mkdir -p "$other"
	printf '%s\n' 'import { app } from "../../scripts/app.js";' 'Promise.reject("theirs");' \
		'app.registerExtension({ name: "other", setup() { setTimeout(() => Promise.reject("shared")); } });' >"$other/raises.js"
	exits 1 ct-lint javascript
	finds_only 'web/later.js:2 script-throws' 'web/made.js:2 script-throws' 'web/nothing.js:2 script-throws' 'web/rejects.js:2 script-throws'
	has out 'the script throws "no list"'
	has out 'the script throws {code: 7}'
}
check "a throw or rejection without a stack has its line; one that is caught, or another's, does not count" without_stack

adds_nodes() {
	healthy_pack
	on_node hook ProbeNoise 'node.widgets.find(({ name }) => name === "gone").value = 1;'
	on_node draws ProbeFail 'node.onDrawForeground = () => null.drawn;'
	on_node late ProbeShow 'setTimeout(() => null.late, 50);'
	on_node misuses ProbeShow 'node.onAdded = () => node.addCustomWidget(null);'
	on_node stays ProbeText 'setTimeout(() => node.graph.change(), 100);'
	on_node foreign PreviewImage 'null.foreign;'
	extension virtual 'registerCustomNodes() { LiteGraph.registerNodeType("Mine", class extends LGraphNode { x = null.made; }); }'
	extension lists 'beforeRegisterNodeDef(type, data) { if (data.name === "ProbeText") data.input.optional = { model: [[]] }; }'
	on_node empty ProbeText 'null.model;'
	register
	exits 1 ct-lint javascript
	finds_only 'web/draws.js:2 script-throws' 'web/empty.js:2 empty-list-throws' 'web/hook.js:2 script-throws' \
		'web/late.js:2 script-throws' 'web/misuses.js:2 script-throws' 'web/virtual.js:2 script-throws'
	has out 'hook.js:2: error: when ProbeNoise is added'
	has out 'draws.js:2: error: when ProbeFail is added'
	has out 'late.js:2: error: when ProbeShow is added'
	has out 'virtual.js:2: error: when Mine is added'
	finds empty-list-throws javascript web/empty.js
	spares empty-list-throws javascript web/hook.js
}
check "each of the pack's nodes is added, and what its scripts throw is named" adds_nodes

# Finding the node behind a timer takes the others out of the graph.
removal_is_not_checked() {
	healthy_pack
	on_node late ProbeShow 'setTimeout(() => null.late, 50);'
	on_node polls ProbeText 'setInterval(() => node.graph.id, 100);'
	register
	exits 1 ct-lint javascript
	has run/session.log "reading 'id'"
	finds_only 'web/late.js:2 script-throws'
}
check "what a script throws only once its node is removed does not count" removal_is_not_checked

leaves_page_clean() {
	healthy_pack
	on_node spoils ProbeFail 'Object.assign(app, { queuePrompt: null });'
	# ComfyUI's own method throws, through the pack's wrapper.
	on_node wraps ProbeFail 'const own = node.addCustomWidget; node.onAdded = () => own.call(node, null);'
	register
	replan '.waivers += [{name: "ours", rule: "shared-object-monkeypatch"}]'
	exits 0 ct-lint javascript
	json $step '.facts.added | sort | join(",")' ProbeFail,ProbeNoise,ProbeShow,ProbeText,ProbeVirtual
	exits 0 ct-convert ok
	[ -s run/jobs/ok/prompt.json ]
}
check "the frontend's errors do not count, and later levels get a clean page" leaves_page_clean

endless_node() {
	healthy_pack
	on_node loops ProbeShow 'for (;;);'
	register
	replan '.timeout = 10'
	exits 1 ct-lint javascript
	has out "when ProbeShow is added, ComfyUI's page hangs"
}
check 'a node that hangs the page is named' endless_node

many_slow_nodes() {
	healthy_pack
	extension slow 'nodeCreated(node) { if (/^Probe/.test(node.comfyClass)) for (const end = Date.now() + 3000; Date.now() < end; ); }'
	register
	replan '.timeout = 10'
	exits 0 ct-lint javascript
	json $step '.facts.added | length' 5
}
check 'nodes that together take longer than the limit are no hang, and all are added' many_slow_nodes

no_web_folder() {
	start_with broken
	rm -r frontend/web
	register
	CT_BROWSER=/nowhere exits 0 ct-lint javascript
	json $step .status skipped
}
check 'with no web folder it is skipped' no_web_folder

done_testing
