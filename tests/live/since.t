#!/bin/sh
# What an edit has changed, and one node in the debugger.
# shellcheck disable=SC2016 # the variables of jq
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"
# shellcheck source=tests/lib/manual.sh
. "$root/tests/lib/manual.sh"

cp -R "$root/tests/packs/since" pack
# The scratch folder's name keeps an earlier test's old side from serving.
echo "# $scratch" >pack/requirements.txt
printf '[test]\nlevels = ["syntax", "smoke", "execution_light"]\n[test.smoke]\ntimeout = 2\n' >pack/comfy-test.toml
git -C pack init -q -b main
git -C pack add .
git -C pack -c user.name=test -c user.email=test@example.invalid commit -qm first

# edit SED-ARGUMENT...: of the committed file.
edit() {
	git -C pack show HEAD:__init__.py | sed "$@" >pack/__init__.py
}

# finding RULE NODE FILTER VALUE
finding() {
	json run/results.json ".levels[].findings[] | select(.rule == \"$1\" and .nodes == [\"$2\"]) | $3" "$4"
}

nothing_new() {
	edit -e '1a\
# Every line moves.' -e 's/image \* 0.5/image \/ 2/'
	exits 0 ct-run --since HEAD pack
	has out 'installing pack/requirements.txt'
	has out 'testing HEAD first'
	has out 'Since:     HEAD: 2 findings from before, and 0 mended'
	has out 'Unchecked: the results of '
	json run/results.json '[.levels[].findings[], .workflows[].findings[]]' '[]'
	json run/results.json '[.since.old[].nodes[0]] | sort' '["Broken","Mended"]'
	json run/results.json '[.workflows[] | [.name, .status, .reason]]' '[["broken","skipped","known_broken"],["tinted","pass",null]]'
	cp -R run unchanged
	old_log=$(jq -r .facts.python run/steps/install.json | sed 's|env/bin/python.*|old-run.log|')
	has "$old_log" 'pass install'
	lacks "$old_log" 'installing pack/requirements.txt'
}
check "an edit that alters nothing passes, with old errors, a clock, a path and noise in the pack" nothing_new

changes() {
	edit -e 's/image \* 0.5/image * 0.4/; s/image + 0.25/image + 0.3/; s/image \/ 3/image \/ 4/; s/\* 1.1/* 1.2/' \
		-e 's/hello/Hello/; s/apples/pears/; s/image.darker()/image/; s/\["pixels", "frames"\]/["pixels"]/' \
		-e 's/^@node("Greet", TEXT,/& optional={"loud": ("BOOLEAN",)},/; s/^def greet(name):/def greet(name, loud=False):/' \
		-e 's/^def flip(image):/&\
    if len(image) == 2 and image.shape[1] == 64:\
        raise ValueError("one at a time")\
    if len(image) * 3 == 27:\
        return (image,)/'
	(cd pack && export CT_DIR=../run && follows 1 run-since && mv out err ..)
	lacks out 'testing main first'
	json run/results.json '[.levels[].findings[] | "\(.severity) \(.rule) \(.nodes[0])"] | sort | join(", ")' \
		"error breaking-change null, error regression Flip, $(printf 'warning output-changed %s, ' Boost Dim Greet Tell Tint)warning output-changed Wrap"
}
check "each change is laid at the first node that has it, and the old side comes from the cache" changes

details() {
	finding regression Flip '.message | test("with a batch of two, Flip ran at main, and now it raised ValueError")' true
	finding output-changed Greet '.message | test("\"hello you\", and then \"Hello you\"")' true
	finding output-changed Tint '.message | test("in the workflow tinted")' true
	finding output-changed Dim .rerun 'ct-run --since main --node Dim'
	for picture in $(jq -r '.levels[].findings[].picture | values' run/results.json) since/changes.png; do test -s "run/$picture"; done
	json run/results.json '.since | [.mended, .pictured, (.lines_not_run | map_values(length))]' '[1,["Dim","Boost","Tint"],{"__init__.py":1}]'
	has out "changed lines that never ran: __init__.py:$(grep -n -A 1 '== 27' pack/__init__.py | sed -n 's/-.*//p')"
}
check "the findings show both sides, and the changed lines that never ran are listed" details

stored() {
	jq '."4".inputs.filename_prefix = "yesterday"' run/jobs/tinted/prompt.json >unchanged/jobs/tinted/prompt.json
	exits 1 ct-diff --json unchanged run
	json out '[.breaking[] | .kind, .subject]' '["choice-removed","Count","regression","Flip"]'
	json out '[.other[] | select(.kind == "output-changed") | .subject] | sort' '["Boost","Dim","Greet","Tell","Tint","Wrap"]'
}
check "ct-diff says the same of two stored runs, also if a file is named after the time" stored

stale_copy() {
	edit 's/image \* 0.5/image * 0.3/'
	exits 2 ct-smoke --run Dim
	has err '__init__.py has changed since ct-install'
	test -s run/cases.ndjson
}
check "a step refuses to run the copy from before an edit" stale_copy

one_node() {
	edit 's/^def dim(image):/&\
    breakpoint()/'
	cd pack
	exits 1 python3 "$root/tests/lib/terminal.py" 'p image.shape' 'wait 15' c 'p image.dtype' n q -- ct-run -d ../run --node Broken --node Dim --pdb
	mv out err ..
	cd ..
	has out 'torch.Size([1, 64, 128, 3])'
	has out 'torch.float32'
	has out 'Dim, with plain inputs: a breakpoint'
	has out '    return (image.brighter(),)'
	has out 'you quit the debugger'
	has out 'rerun: ct-run -d ../run --node Broken'
	json run/results.json '[.node_results[] | select(.cases > 0) | [.name, .reason]]' '[["Broken","failed"],["Dim",null]]'
	refute pgrep -f "$(jq -r .facts.comfyui_dir run/steps/install.json)"
}
check "--pdb stops at an exception and at a breakpoint, past the deadline, and quitting leaves no process" one_node

done_testing
