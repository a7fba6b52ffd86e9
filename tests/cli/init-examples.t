#!/bin/sh
# ct-init: which of the workflows that lie in a pack are its examples.
# shellcheck source=tests/lib/init.sh
. "$(dirname "$0")/../lib/init.sh"

# drawn TYPE [FILTER]: a workflow in the editor's format, changed by a jq filter.
drawn() {
	jq -n --arg type "$1" '{nodes: [
		{id: 1, type: "LoadImage", pos: [0, 0], mode: 0, widgets_values: ["example.png", "image"]},
		{id: 2, type: $type, pos: [9, 0], mode: 0, widgets_values: [7, "randomize", 5], inputs: [{name: "image", link: 1}]}
	], links: [[1, 1, 0, 2, 0, "IMAGE"]]} | '"${2:-.}"
}

# embed FILE [KEYWORD [MEGABYTES]]: standard input, as a picture of the pack.
embed() {
	python3 "$root/tests/lib/embed_workflow.py" "pack/$1" "${2:-workflow}" ${3:+"$3"}
}

pack_with_nodes() {
	new_pack "$@"
	printf '%s\n' 'class AcmeBlur:' '    INPUT_TYPES = None' 'NODE_CLASS_MAPPINGS = {"soft blur": AcmeBlur}' \
		'READS = ["KSampler", "GrowMask"]' >pack/__init__.py
}

# leaves_out "FILE: REASON"...
leaves_out() {
	json run/plan.json '[.left_out[] | "\(.file): \(.reason)"] | sort | join(";")' "$(printf '%s\n' "$@" | paste -sd';' -)"
}

anywhere() {
	new_pack workflows/a.json workflows/video/b.json samples/c.json 'd (1).JSON' example_workflow/e.json docs/a.json
	selects 'a,b,d (1),docs_a,e,c'
	leaves_out
	selects c -W c
	selects docs_a -W docs_a
}
check "workflows are found in any folder, and the usual ones keep their names" anywhere

pictures() {
	pack_with_nodes
	drawn 'soft blur' | embed docs/mapped.png
	echo '{"1": {"class_type": "AcmeBlur", "inputs": {}}}' | embed prompt.PNG prompt
	drawn AcmeGone | embed dropped.png
	drawn Other '.nodes[1].properties.aux_id = "someone/Pack"' | embed example.png workflow 65
	drawn KSampler | embed plain.png
	drawn GrowMask '.nodes[1].properties.cnr_id = "comfy-core"' | embed core.png
	drawn AcmeOther '.nodes[1].properties.cnr_id = "another"' | embed other.png
	echo 'a comment' | embed photo.png Comment
	echo 'no picture' >pack/text.png
	selects mapped,dropped,example,prompt
	json run/jobs/mapped/workflow.json '.nodes[1].type' 'soft blur'
	without="picture without the pack's nodes"
	leaves_out "core.png: $without" "other.png: $without" "plain.png: $without"
	selects plain -W plain
}
check "a picture of any size is an example if its workflow uses the pack's nodes" pictures

inputs() {
	pack_with_nodes
	drawn AcmeBlur '.nodes[0].widgets_values[0] = "start (2).png [input]"' | embed one/result.png
	drawn AcmeBlur '.nodes[1].widgets_values[2] = 1' | embed one/start.png
	drawn AcmeBlur '.nodes[1].widgets_values[2] = 2' | embed two/start.png
	selects result,start
	leaves_out 'one/start.png: input of another workflow'
}
check "a picture that an example loads is none" inputs

gallery() {
	pack_with_nodes
	echo '{"1": {"class_type": "AcmeBlur", "inputs": {}}}' | embed 10.png prompt
	for number in $(seq 11 60); do cp pack/10.png "pack/$number.png"; done
	drawn AcmeBlur | embed later/shown.png
	selects 10,shown
	json run/plan.json '[.left_out[] | select(.reason != "duplicate") | .file, .reason]' '["60.png","past the first 50 pictures of a folder"]'
}
check "a gallery is cut short" gallery

# compared NAMES FILTER: what runs of a workflow and of a changed copy.
compared() {
	pack_with_nodes
	drawn AcmeBlur >pack/a.json
	drawn AcmeBlur "$2" | sed 's/"five"/5.0/' >pack/b.json
	selects "$1"
}
check "a moved, retitled and annotated copy is a duplicate" compared a \
	'.nodes[1] += {pos: [5, 5], title: "x", properties: {ver: "2"}} | .nodes += [{id: 3, type: "Note"}] | .nodes |= reverse | .extra.ds.scale = 2'
check "so is one with a new random seed, link id and spelling of a number" compared a \
	'.nodes[1].widgets_values = [8, "randomize", "five"] | .links[0][0] = 4 | .nodes[1].inputs[0].link = 4'
check "one with another value is not" compared a,b '.nodes[1].widgets_values[2] = 6'
check "nor one with another link" compared a,b '.links[0][2] = 1'
check "nor one with a bypassed node" compared a,b '.nodes[1].mode = 4'
check "nor one with a setting that a node may read" compared a,b '.extra.keeps_metadata = true'
check "nor one with another subgraph" compared a,b '.definitions.subgraphs = [{nodes: [{id: 1, type: "X"}]}]'

long_seeds() {
	new_pack a.json
	sed 's/18446744073709552000/18446744073709551615/' pack/a.json >pack/b.json
	selects a,b
}
check "nor one whose seed differs past 64 bits" long_seeds

duplicates() {
	pack_with_nodes workflows/a.json
	cp pack/workflows/a.json pack/workflows/b.json
	drawn AcmeBlur >pack/workflows/c.json
	drawn AcmeBlur | embed shown.png
	selects a,c
	exits 0 ct-init -n -v pack
	has out 'omit shown.png: duplicate of workflows/c.json'
	selects c --shard 2/2
	selects b -W b
	configure '[test.workflows]' 'cpu = ["a", "b"]'
	selects a,b
	configure '[test.workflows]' 'exclude = ["a", "c"]'
	selects b
	configure '[test.expect.b]' 'max_seconds = 1'
	selects a,b,c
	configure ''
	mkdir -p pack/comfy-test-references/b
	selects a,b,c
}
check "a duplicate runs only if the config or a reference sets it apart" duplicates

not_examples() {
	new_pack workflows/a.json subgraphs/b.json tests/c.json tests_gpu.json data/fixtures/d.json
	printf '{"1": {"class_type": "Sample", "inputs": {{' >pack/torn.json
	selects a
	leaves_out 'data/fixtures/d.json: test fixture' 'subgraphs/b.json: subgraph blueprint' \
		"tests/c.json: part of the pack's tests" "tests_gpu.json: part of the pack's tests" 'torn.json: unreadable'
	mv pack/workflows/a.json pack/tests/broken_link.json
	selects c,tests_gpu
	configure '[test.expect.broken_link]' 'error = "link"'
	selects c,tests_gpu,broken_link
}
check "blueprints, tests and fixtures are left out, with the reason" not_examples

not_the_packs() {
	new_pack samples/a.json private/no.json .github/no.json web/node_modules/x/no.json third_party/x/no.json \
		lib/x/examples/no.json venv/no.json site/main/no.json comfy-test-references/a/no.json
	echo private >pack/.gitignore
	: >pack/lib/x/setup.py
	: >pack/venv/pyvenv.cfg
	echo '{"ct_site": 1}' >pack/site/site.json
	echo '{"nodes": 1, "pos": 2, "class_type": 3, "inputs": 4}' >pack/vocabulary.json
	echo '{"Sample": {"display_name": "x", "inputs": {"seed": {"name": "y"}}}}' >pack/nodeDefs.json
	exits 0 ct-init -d pack/earlier pack
	selects a
	leaves_out
	configure '[test.workflows]' 'cpu = ["private/*"]'
	selects no
}
check "data, and what is ignored, hidden, vendored or ct's own, is not even mentioned" not_the_packs

configs() {
	pack_with_nodes workflows/a.json samples/a.json samples/ab.json
	drawn AcmeBlur | embed workflows/shown.png
	for list in a 'a*' workflows; do
		configure '[test.workflows]' "cpu = ['$list']"
		selects a
		json run/plan.json '[.left_out[].reason] | [length, unique]' '[3,["in no list of the config"]]'
	done
	configure '[test.workflows]' 'cpu = ["ab", "*.png"]'
	selects ab,shown
	json run/plan.json '[.workflows[].stand_ins] | any' false
	configure '[test.workflows]' 'cpu = "all"'
	selects a,samples_a,ab,shown
	json run/plan.json '[.workflows[].stand_ins]' '[false,true,true,true]'
}
check "a list takes none of the others by chance, and \"all\" leaves them their stand-ins" configs

excluding() {
	pack_with_nodes workflows/a.json samples/b.json
	drawn AcmeBlur | embed docs/shown.png
	configure '[test.workflows]' 'exclude = ["samples", "shown", "gone"]'
	selects a --cuda
	has err '[test.workflows] excludes "gone", which is not in the pack'
	json run/plan.json '[.workflows[] | [.stand_ins, .in_view, .excluded]]' \
		'[[true,true,false],[false,false,true],[false,false,true]]'
	selects b -W b
}
check "exclude leaves workflows out on every lane, and makes no other strict" excluding
done_testing
