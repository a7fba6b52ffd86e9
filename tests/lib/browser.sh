# shellcheck shell=sh
# The harness for tests of real Chromium and the real frontend, on the replay server.
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

# Every process of the browser has its profile's path in its arguments.
export TMPDIR="$scratch/profiles"
mkdir "$TMPDIR"
jq -s add "$root/tests/replay/object_info.json" "$root/tests/cli/browser-nodes.json" >comfyui/object_info.json
cp -R "$root/tests/packs/frontend" frontend
cp "$root/tests/cli/browser-tricks.js" frontend/web/

# variant NAME FILTER: add a workflow to the pack, which is ok.json changed by jq.
variant() {
	jq "$2" frontend/workflows/ok.json >"frontend/workflows/$1.json"
}

# tricks TRICK...: add a workflow for each of these, from browser-tricks.js.
tricks() {
	for trick in "$@"; do variant "$trick" ".extra.trick = \"$trick\""; done
}

# register OPTION...: take the pack as far as a running server.
# shellcheck disable=SC2120 # most tests need no options
register() {
	ct-init "$@" frontend
	ct-install
	ct-register
}

# replan FILTER: change the plan. A keeper that runs keeps the old one.
replan() {
	jq "$1" run/plan.json >plan.json
	mv plan.json run/plan.json
}

# process_with TEXT: the id of the process of this test that has the text in its arguments.
process_with() {
	ps -A -ww -o pid= -o args= >processes
	grep -F "$scratch/" processes | grep -F -e "$1" | grep -vF -e --type= | awk '{ print $1 }'
}

keeper() {
	process_with 'ct-browser -d'
}

chromium() {
	process_with --remote-debugging-pipe
}

# no_browser: no keeper, no process of Chromium and no profile.
no_browser() {
	[ -z "$(keeper)" ] && refute grep -F "$TMPDIR/" processes && [ -z "$(ls -A "$TMPDIR")" ]
}

# marks NAME: how often the page has reported this.
marks() {
	grep -c "POST /mark/$1" run/server.log || :
}
