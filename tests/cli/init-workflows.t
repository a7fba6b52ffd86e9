#!/bin/sh
# ct-init: which workflows run, and under what names.
# shellcheck source=tests/lib/init.sh
. "$(dirname "$0")/../lib/init.sh"

discovery() {
	new_pack workflows/f.json workflow/e.json examples/tests/d.json examples/c.json example_workflows/b.json \
		example/a.json examples/nested/g.json tests/no.json samples/i.json workflows/._f.json \
		workflows/folder.json/h.json
	selects a,b,c,d,e,f,g,h,i
	cmp pack/workflows/f.json run/jobs/f/workflow.json
}
check "workflows of the usual folders come first, in order of path" discovery

searched() {
	new_pack Workflows/a.json Examples/x/y/b.JSON examples/video/a.json tests/c.json tests/deep/d.json samples/e.json
	echo '{"nodes": [{"id": 1, "type": "Sample", "pos": [0, 0]}]}' >pack/tests/editor.json
	selects b,a,examples_video_a,c,d,editor,e
	selects d -W d
	selects examples_video_a -W examples_video_a
	selects b,c -W pack/tests/c.json -W x/y/b
	configure '[test.workflows]' 'cpu = { exclude = ["a", "deep/d"] }'
	selects b,c,editor,e
	configure '[test.workflows]' 'cpu = ["c", "tests/deep/d.json", "samples/e"]'
	selects e,c,d
}
check "failing those, in their subfolders and in tests, in any letter case" searched

listed_paths() {
	new_pack tests/old/a.json tests/real/a.json
	configure '[test.workflows]' 'cpu = ["tests/real/a.json"]'
	selects a
	json run/plan.json '.workflows | length' 1
}
check "a config that gives every path gets no other workflow" listed_paths

data_alone() {
	new_pack workflows/deep/a.json
	echo '{}' >pack/workflows/index.json
	selects a
	echo '{' >pack/workflows/index.json
	selects index,a
}
check "neither data nor a broken workflow in the usual places stops the search" data_alone

search_is_quiet() {
	new_pack tests/a.json tests/.hidden/no.json tests/node_modules/x/no.json tests/env/share/no.json \
		tests/old/jobs/no.json tests/comfy-test-references/no.json tests/ComfyUI/blueprints/no.json
	: >pack/tests/env/pyvenv.cfg
	: >pack/tests/ComfyUI/comfyui_version.py
	echo '{"ct_version": "1", "format": 1}' >pack/tests/old/plan.json
	echo '{"name": "x"}' >pack/tests/package.json
	echo '{"1": {"class_type": ' >pack/tests/torn.json
	echo '{"nodes": [{"id": 1, "type": "city"}], "links": []}' >pack/tests/map.json
	mkfifo pack/tests/pipe.json
	ln -s .. pack/tests/up
	ln -s loop pack/tests/loop
	ln -s . pack/Examples
	selects a
	json run/plan.json '[.workflows[].file]' '["tests/a.json"]'
	lacks err .json
}
check "the search passes over other JSON and other people's folders in silence" search_is_quiet

linked_folder() {
	new_pack workflows/a.json
	ln -s workflows pack/example_workflows
	selects a
	selects a -W workflows/a.json
	json run/plan.json '.workflows | length' 1
}
check "a folder that links to another adds nothing" linked_folder

listing() {
	new_pack 'workflows/my café 猫.json' workflows/b.json workflows/tests/c.json workflows/deep/d.json \
		tests/e.json workflows/v1.2.json workflows/unlisted.json
	configure '[test.workflows]' "cpu = ['my café 猫', '.\\workflows\\b.json', 'tests/c', 'deep/d', 'tests/e.json', 'v1.2', 'b']"
	selects 'e,b,d,my café 猫,c,v1.2'
	json run/plan.json '.workflows[] | select(.selected | not) | [.name, .skip_reason]' \
		'["unlisted","not named by [test.workflows] cpu"]'
	[ -f run/jobs/unlisted/workflow.json ]
}
check "a list takes stems, file names and paths" listing

outside() {
	new_pack
	printf '%s' "$graph" >a.json
	configure '[test.workflows]' 'cpu = ["../a.json"]'
	refuses 'not in the pack' pack
}
check "a listed path cannot leave the pack" outside

exclusions() {
	new_pack workflows/a.json workflows/b.json workflows/c.json
	configure '[test.workflows]' 'cpu = ["a", "!b", "!gone"]'
	selects a,c
	has err 'means all but the excluded'
	has err 'excludes "gone", which is not in the pack'
}
check "one exclusion makes a list mean all but those" exclusions

old_list_gives_way() {
	new_pack workflows/a.json workflows/b.json
	configure '[test.workflows]' 'run = ["a"]' 'cpu = ["b"]'
	selects b
}
check "run gives way to an accelerator's list" old_list_gives_way

opted_out() {
	reason=$1
	shift
	new_pack workflows/a.json
	configure "$@"
	selects ''
	lacks err 'no workflow to run'
	jq -r .execution_skip run/plan.json >reason
	has reason "$reason"
	selects a -W a
	json run/plan.json .execution_skip null
}
check "an empty list opts out" opted_out 'cpu lists no workflow' '[test.workflows]' 'cpu = []'
check "so does a list for another accelerator" opted_out 'other than cpu' '[test.workflows]' 'cuda = "all"'
check "so does skip_workflow" opted_out skip_workflow "[test.$platform]" 'skip_workflow = true'

nothing_to_run() {
	new_pack workflows/a.json
	configure '[test]' 'levels = ["execution"]' '[test.workflows]' 'cpu = { exclude = ["a"] }' '[test.windows]' 'skip_workflow = true'
	selects ''
	json run/plan.json .execution_skip null
	has err 'execution has no workflow to run'
	has err "skip_workflow = true under [test.$platform-cpu]"
}
check "excluding everything is no opt-out, and is said at the start" nothing_to_run

only() {
	new_pack workflows/alpha.json workflows/beta.json workflows/gamma.json tests/delta.json
	refuses 'did you mean "alpha"?' -W alpah pack
	selects alpha,beta -W beta.json -W alpha
	selects delta -W tests/delta.json
	selects gamma -W pack/workflows/gamma.json
	selects gamma -W "$PWD/pack/workflows/gamma.json"
}
check "-W takes a stem, a file name or a path" only

collisions() {
	new_pack example/É.json examples/a.json examples/é.json workflow/A.json workflows/a.json \
		workflows/a_console.json workflows/a_executed.json workflows/workflows_a.json workflows/-n.json
	exits 0 ct-init pack
	json run/plan.json '[.workflows[].name] | join(",")' \
		É,a,examples_é,workflow_A,_n,workflows_a_2,workflows_a_console_2,workflows_a_executed_2,workflows_a
	selects a,workflows_a_2 -W a
	selects workflow_A -W workflow_A
}
check "names stay distinct, whatever the case and the suffix" collisions

not_workflows() {
	new_pack workflows/good.json
	printf '{\n  "1": oops\n}' >pack/workflows/broken.json
	echo '{}' >pack/workflows/data.json
	mkfifo pack/workflows/pipe.json
	selects broken,good,pipe
	json run/plan.json '[.workflows[].format] | join(",")' unreadable,other,api,unreadable
	json run/plan.json '.workflows[0].error | split(":")[:2]' '["workflows/broken.json"," line 2, column 8"]'
	has err 'workflows/data.json is not a workflow'
	equal "$(ls run/jobs)" good
}
check "broken JSON stays selected, and other JSON is skipped" not_workflows

limits() {
	new_pack workflows/a.json
	dd if=/dev/null of=pack/workflows/huge.json bs=1 seek=67108865
	refuses 'workflows/huge.json: larger than the limit of 64 MiB' pack
	configure '[test.workflows]' 'cpu = { exclude = ["huge"] }'
	selects a
}
check "a workflow past the limit is refused until it is excluded" limits


patterns() {
	new_pack workflows/a.json workflows/a_big.json workflows/video/b.json tests/c.json tests/deep/d.json 'workflows/e[1].json'
	configure '[test.workflows]' 'cpu = ["tests", "video/*.json"]'
	selects c,d,b
	configure '[test.workflows]' 'cpu = { include = ["workflows/**", "tests/*"], exclude = ["*_big", "workflows/video"] }'
	selects 'c,a,e[1]'
	exits 0 ct-run -n -v pack
	has out 'skip workflows/a_big.json: excluded by [test.workflows] cpu'
	has out 'run  tests/c.json'
	selects a,a_big -W 'a*'
	selects 'e[1]' -W 'e[1]'
	configure '[test.expect.a]' 'tolerance = 1' 'assert = "1"' '[test.expect."a*"]' 'tolerance = 9' 'assert = "2"'
	exits 0 ct-init pack
	json run/plan.json '[.workflows[].expect]' '[{"tolerance":1,"assert":["2","1"]},{"tolerance":9,"assert":["2"]},null,null]'
	rm -r run
	configure '[test.workflows]' 'cpu = ["tests/z*"]'
	refuses 'no workflow matches it as a pattern' pack
}
check "folders and globs name workflows in lists, exclusions and expectations" patterns
done_testing
