#!/bin/sh
# The javascript level on the real ComfyUI, and coverage against the nodes that really register.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"
# shellcheck source=tests/lib/rules.sh
. "$root/tests/lib/rules.sh"

# Its web folder is computed, and has a twin that is not served.
cp -R "$root/tests/packs/frontend" frontend
mv frontend/web frontend/built
mkdir frontend/a-draft
for script in frontend/built/*; do echo 'window.draft = 1;' >"frontend/a-draft/${script##*/}"; done
echo 'WEB_DIRECTORY = "".join(["bu", "ilt"])' >>frontend/__init__.py
cat >frontend/built/bad_node.js <<'END'
import { app } from "../../scripts/app.js";
app.registerExtension({ name: "probe.node", nodeCreated: (node) => node.comfyClass === "ProbeFail" && null.x });
END
printf '[test]\nlevels = ["javascript"]\n[test.javascript]\nnamespaces = ["probe"]\n' >frontend/comfy-test.toml

names_broken_scripts() {
	exits 1 ct-run --comfyui-version "$1" frontend
	equal "$(findings javascript | tr '\n' ,)" \
		'built/bad_import.js:2 script-import,built/bad_node.js:2 script-throws,built/bad_setup.js:10 script-throws,built/bad_setup.js:7 script-throws,'
	has out 'when ProbeFail is added'
}
for version in latest v0.3.64; do
	check "broken scripts are named on $version, in the folder that is served" names_broken_scripts $version
done

reads_what_registers() {
	python3 -B "$root/lib/share/tools/read_nodes.py" frontend >declared
	json run/results.json '.nodes | sort' "$(jq -c '.nodes | keys' declared)"
	order='map_values(.input.required | keys_unsorted) | to_entries | sort_by(.key)'
	json declared ".nodes | $order" "$(jq -c "with_entries(select(.key | startswith(\"Probe\"))) | $order" run/object_info.json)"
}
check 'the source gives the nodes and inputs that register' reads_what_registers

done_testing
