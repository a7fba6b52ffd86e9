#!/bin/sh
# ct-init: comfy-test.toml in each dialect, and its mistakes.
# shellcheck source=tests/lib/init.sh
. "$(dirname "$0")/../lib/init.sh"

dialect() {
	new_pack workflows/small.json workflows/large.json
	cp "$root/tests/configs/$1.toml" pack/comfy-test.toml
}

no_config() {
	new_pack workflows/a.json
	selects a
	prints_nothing cat out err
	json run/plan.json '[.levels[].name] | join(" ")' \
		'syntax install registration api instantiation static_capture validation smoke execution gpu editor'
	json run/plan.json '[.config_file, .lane, .comfyui.version, .res, .timeout, .boot_timeout, .install_timeout, .shots]' \
		"[null,\"$platform-cpu\",\"latest\",1080,3600,600,3600,true]"
}
check "no config means the defaults" no_config

files_dialect() {
	dialect files
	selects small
	json run/plan.json '[.claimed_lanes, .expected_nodes, .timeout, .python.version]' \
		'[["linux-cpu","windows-portable-cpu"],["SampleBlur","SampleCrop"],90,"3.11"]'
	has err '[test.workflow] is an old spelling; write [test.workflows]'
	has err 'write [test.lanes] lanes = ["linux-cpu", "windows-portable-cpu"]'
	has err '; write cpu'
	has err '[test] cpu_only has no effect'
}
check "the dialect of one list of files" files_dialect

flags_dialect() {
	dialect flags
	selects small
	json run/plan.json '.claimed_lanes' '["linux-cpu","linux-cuda","macos-desktop","windows-desktop-cuda"]'
	has err 'gpu is an old spelling; write cuda'
	has err 'write { exclude = ["large"] }'
	[ "$platform" = macos ] || selects large,small --cuda
}
check "the dialect of platform flags" flags_dialect

platforms_dialect() {
	dialect platforms
	selects ''
	json run/plan.json '[.claimed_lanes, .javascript_namespaces, (.levels | length), .execution_skip]' \
		'[["linux-cpu","macos-cpu","windows-cuda"],["sample"],16,"[test.workflows] cpu lists no workflow"]'
	[ "$platform" = linux ] || return 0
	export COMFY_TEST_CUDA=1
	selects large
	has err "does not claim this machine's lane, linux-cuda"
}
check "the dialect of a platform list" platforms_dialect

lanes_dialect() {
	dialect lanes
	selects small
	prints_nothing cat err
	json run/plan.json '[.levels[] | .name + if .implicit then "*" else "" end] | join(" ")' \
		'coverage install* registration* execution_light'
	json run/plan.json '[.comfyui.version, .python.version, .torch.version, .extra_pip_indices]' \
		'["v0.3.64","3.12","2.9.1/0.24.1/2.9.1",["https://wheels.example/simple"]]'
	json run/plan.json '[.res, .timeout, .boot_timeout, .install_timeout, .claimed_lanes]' \
		'[720,20,45,900.5,["linux-cpu","macos-cpu","windows-portable-cpu"]]'
	json run/plan.json .coverage_inputs '{"SampleBlur.mode":["box","gauss"],"SampleCrop.edge":[1,2]}'
}
check "the current dialect, without a warning" lanes_dialect

# selected_in CONFIG CPU CUDA: what a config of tests/configs selects on each accelerator.
selected_in() {
	dialect "$1"
	selects "$2"
	lacks err 'not in the pack'
	[ "$platform" = macos ] || selects "$3" --cuda
}
check "files under [test.workflows]" selected_in workflow-files small ''
check "run and screenshot lists" selected_in run-all large,small ''
check "an empty list, and one that names and excludes" selected_in mixed-list '' small
check "an exclusion under cuda, with every platform off" selected_in no-platforms large,small large

negated_list() {
	dialect negated-list
	refuses 'comfy-test.toml: line 4, column 8' pack
}
check "a ! before a whole list is no TOML, and has a position" negated_list

saved_on_windows() {
	dialect lanes
	exits 0 ct-init pack
	clean=$(jq -c 'del(.timestamp, .pack.contents)' run/plan.json)
	awk 'BEGIN { printf "\357\273\277" } { printf "%s\r\n", $0 }' "$root/tests/configs/lanes.toml" >pack/comfy-test.toml
	exits 0 ct-init pack
	json run/plan.json 'del(.timestamp, .pack.contents)' "$clean"
}
check "a BOM and CRLF change nothing" saved_on_windows

overrides() {
	dialect lanes
	export COMFY_TEST_PYTHON_VERSION=3.10 COMFY_TEST_TORCH_VERSION=2.8.0
	exits 0 ct-init --comfyui-version main pack
	json run/plan.json '[.comfyui.version, .python.version, .torch.version]' '["main","3.10","2.8.0"]'
	exits 0 ct-init --torch-version latest pack
	json run/plan.json .torch.version latest
}
check "options beat variables, which beat the config" overrides

lane_levels_and_paths() {
	new_pack 'my assets/a.png' hook.py
	configure '[test]' 'levels = "all"' 'custom = "hook.py"' 'inputs = ["my assets/", "./hook.py"]' \
		"[test.$platform]" 'levels = ["syntax"]' '[test.windows]' 'levels = ["hazards"]'
	exits 0 ct-init pack
	json run/plan.json '[.levels[].name] | join(" ")' 'syntax install registration custom'
	json run/plan.json '[.custom, .inputs[]] | join(",")' "$PWD/pack/hook.py,$PWD/pack/my assets,$PWD/pack/hook.py"
}
check "a lane's levels replace the list, and a hook adds its own" lane_levels_and_paths

# mistake TEXT LINE...
mistake() {
	message=$1
	shift
	new_pack workflows/a.json
	configure "$@"
	refuses "$message" pack
	has err comfy-test.toml:
}
check "bad TOML has a position" mistake 'line 2, column 7: Invalid value' '[test]' 'res = !'
check "so has TOML that ends too soon" mistake 'line 3, column 1' '[test]' 'levels = ["syntax",'
check "so has text that is not UTF-8" mistake 'line 1, column 6: the text is not UTF-8' "$(printf '# caf\351')"
check "a misspelt key" mistake 'did you mean "timeout"?' '[test.workflows]' 'timout = 1'
check "a version that uv would take for an option" mistake 'torch_version must be X.Y.Z' '[test]' 'torch_version = "--help"'
check "a missing hook" mistake 'custom names "hook.py"' '[test]' 'custom = "hook.py"'
check "a missing input" mistake 'inputs names "assets"' '[test]' 'inputs = ["assets"]'
check "a missing workflow, on any accelerator" mistake '"b", which is not in the pack' '[test.workflows]' 'rocm = ["b"]'
check "deep nesting" mistake nested "a = $(printf '%02000d' 0 | tr 0 '[')"

too_large() {
	new_pack
	dd if=/dev/null of=pack/comfy-test.toml bs=1 seek=1048577
	refuses 'larger than the limit of 1 MiB' pack
}
check "a config past the limit" too_large

old_python() {
	dialect lanes
	mkdir tools
	ln -s "$python" tools/python3.12
	printf '#!/bin/sh\nexit 1\n' >tools/python3
	chmod +x tools/python3
	PATH=$PWD/tools:$PATH
	selects small
}
if python3 -c 'import tomllib' 2>/dev/null; then
	check "a python3 without tomllib is passed over" old_python
else
	skip "a python3 without tomllib is passed over" "every check here shows that"
fi

manual_lists_the_levels() {
	new_pack
	configure '[test]' 'levels = ["?"]'
	exits 2 ct-init -n pack
	equal "$(sed -n '/^\.Sh LEVELS/,/^\.El/s/^\.It \([a-z_]*\).*/\1,/p' "$root/man/comfy-test.toml.5" | xargs) all" \
		"$(sed 's/.*use one of: //' err)"
	rm pack/comfy-test.toml
	equal "$(sed -n '/^\.Sh LEVELS/,/^\.El/s/^\.It \([a-z_]*\)\*.*/\1/p' "$root/man/comfy-test.toml.5")" \
		"$(ct-init -n pack | cut -d ' ' -f 1)"
}
check "the manual has the table's levels, order and defaults" manual_lists_the_levels

models_in_config() {
	new_pack
	mkdir -p pack/weights other home/kept
	configure '[test]' 'models = "weights"' 'download_mb = 2.5'
	exits 0 ct-init --offline pack
	json run/plan.json '[.models, .download_megabytes, .offline]' "[\"$PWD/pack/weights\",2.5,true]"
	configure '[test]' 'models = "~/kept"'
	exits 0 env HOME="$PWD/home" ct-init pack
	json run/plan.json .models "$PWD/home/kept"
	exits 2 ct-init pack
	has err '[test] models names "~/kept", which is no folder'
	exits 0 ct-init --models other pack
	json run/plan.json .models "$PWD/other"
	configure '[test]' 'download_mb = "1 GB"'
	exits 2 ct-init pack
	has err 'a number of megabytes'
}
check "[test] models is found from the pack or the home folder, and gives way to --models" models_in_config

# hints TABLE LINE WORDS
hints() {
	new_pack workflows/a.json
	configure "$1" "$2"
	refuses "$3" pack
}
check "an inclusion is sent to a lane" hints '[test.workflows]' 'include = ["a"]' 'write cpu = { include = [...] }'
check "a key goes only where its value is valid" hints '[test.coverage]' 'ignore = ["MyNode"]' 'move it under [test.expect.NAME]'
check "a lane's key names a real lane" hints '[test]' 'skip_workflow = true' 'such as [test.linux-cpu]'
check "a table is given its whole name" hints '[inputs]' 'Node.seed = 1' 'write [test.smoke.inputs]'

done_testing
