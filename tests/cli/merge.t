#!/bin/sh
# ct-report --merge: real shards from GNU parallel and the replay server, then copies of them with one thing wrong.
# shellcheck disable=SC2016 # the variables of jq
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

lane=$(uname | sed 's/Darwin/macos/; s/Linux/linux/')-cpu
merged=site/unnamed/$lane

# edit FILE FILTER [JQ-OPTION]...
edit() {
	file=$1 filter=$2
	shift 2
	jq "$@" "$filter" "$file" >edited
	mv edited "$file"
}

# fresh SET: no site, and copies of that set's shards in 1, 2 and 3.
fresh() {
	rm -rf site 1 2 3
	cp -R "$1/1" "$1/2" "$1/3" .
}

merges() {
	exits "$1" ct-report --merge -o site 1 2 3
}

checksums() {
	find "$@" -type f -exec cksum {} + | sort | grep .
}

shard() {
	parallel --will-cite -j 2 ct-run -q --no-shots -d "$1/{}" --shard {}/3 faults ::: 1 2 3
}

as_one_run() {
	faults_pack 30 blocker_message exception save_image success too_few_outputs_unused ui_nan
	printf 'cpu = ["!ui_nan"]\n' >>faults/comfy-test.toml
	exits 2 shard red
	exits 1 ct-run --no-shots -d whole faults
	checksums red >before
	exits 1 ct-report --merge -o site red/3 red/1 red/2
	checksums red | diff before -
	steady='del(.timestamp, .provenance.install_mode, (.. | objects | .duration_seconds, .seconds, .prompt_id, .resources, .rerun))'
	jq "$steady" whole/results.json >expected
	jq "$steady" "$merged/results.json" | diff expected -
	(cd whole && find . -type f ! -path './.*' | sort) >expected
	(cd "$merged" && find . -type f | sort) | diff expected -
	equal "$(grep -c '^== shard' "$merged/server.log")" 3
	has site/index.html "href=\"unnamed/$lane/index.html#workflow/exception\""
	has site/index.html '0 of 1 lane passed'
	[ -f site/.nojekyll ]
}
check "three shards from GNU parallel, merged, are the run that one machine gives" as_one_run

idle_shard() {
	faults_pack 30 success ui_nan
	exits 0 shard green
	fresh green
	merges 0
	json "$merged/results.json" '[.success, .summary.passed, .levels[-1].status]' '[true,2,"pass"]'
	has site/index.html '<p class="verdict partial">partly tested: '
}
check "a shard that got no workflow does no harm" idle_shard

models() {
	fresh green
	echo '{"files": [{"path": "a"}, {"path": "b"}]}' >1/models.json
	echo '{"files": [{"path": "a"}, {"path": "c"}]}' >2/models.json
	merges 0
	json "$merged/models.json" '[.files[].path]' '["a","b","c"]'
}
check "the models of all shards are listed, once each" models

# not_merged STATUS TEXT RUN...: over a green site, nothing green is left.
not_merged() {
	status=$1 text=$2
	shift 2
	exits 0 ct-report --merge -o site green/1 green/2 green/3
	exits "$status" ct-report --merge -o site "$@"
	has err "$text"
	has out '0 of 1 passed'
	equal "$(ls "$merged")" not-merged.txt
	has site/index.html '>not merged<'
	refute grep -i -e '>passed' -e '>partly' site/index.html
}

# differs FILE FILTER TEXT: with the second shard changed so.
differs() {
	fresh green
	edit "2/$1" "$2"
	not_merged 2 "$3" 1 2 3
}

fresh green
check "a missing shard" not_merged 3 'shard 2/3 is missing' 1 3
check "a missing shard that had no workflow" not_merged 3 'shard 3/3 is missing' 1 2
check "a doubled shard" not_merged 2 'are both shard 2/3' 1 2 green/2 3
check "a whole run among shards" not_merged 2 'give the shards of one run' 1 2 3 whole
check "another commit" differs plan.json '.pack.commit = "c0ffee"' "the pack's commit (null and \"c0ffee\")"
check "another ComfyUI asked for" differs plan.json '.comfyui.version = "v1"' 'the ComfyUI asked for'
check "other levels" differs plan.json '.levels |= .[:-1]' 'their levels'
check "another selection" differs plan.json '.workflows[0].skip_reason = "not named by -W"' 'selection of workflows'
check "an edited workflow" differs jobs/success/workflow.json '.new = {}' 'contents of workflows/success.json'

static_pack() {
	rm -rf "$1"
	mkdir -p "$1/lib"
	: >"$1/__init__.py"
	printf '[test]\nlevels = ["syntax"]\n' >"$1/comfy-test.toml"
	dd if=/dev/null of="$1/lib/model.bin" bs=1048576 seek=65536 2>/dev/null
}

# edited_between STATUS COMMAND [OPTION]...: the second shard runs on a pack elsewhere, after the command there.
edited_between() {
	status=$1 command=$2
	shift 2
	rm -rf site 2
	static_pack there/pack
	(cd there/pack && sh -c "$command")
	ct-run -q -d 2 --shard 2/2 "$@" there/pack
	exits "$status" ct-report --merge -o site 1 2
}

other_files() {
	rm -rf 1
	static_pack pack
	ct-run -q -d 1 --shard 1/2 pack
	edited_between 0 'touch .DS_Store lib/run.log out.txt; mkdir www; echo "{\"ct_site\": 1}" >www/site.json'
	edited_between 2 'echo X = 1 >__init__.py'
	has err "differ in the pack's __init__.py"
	edited_between 2 'echo >>lib/model.bin'
	has err "differ in the pack's lib"
	edited_between 2 ': >requirements.txt'
	printf '[test]\nlevels = ["syntax"]\nres = 720\n' >other.toml
	edited_between 2 : -c other.toml
	has err 'their configuration'
}
check "shards of other code or config are not merged; litter, the place and 64 GiB of model do not matter" other_files

other_packs() {
	rm -rf site
	for name in q r; do
		static_pack $name
		ct-run -q -d run-$name $name
	done
	exits 0 ct-report --merge -o site run-q
	checksums site >before
	exits 2 ct-report --merge -o site run-r
	has err 'different packs, q and r'
	checksums site | diff before -
	exits 2 ct-report --merge -o site run-q run-r
	has site/index.html 'different packs, q and r'
}
check "runs of different packs are refused as such, together or in turn" other_packs

told_to_github() {
	fresh green
	exits 3 env GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=step.md ct-report --merge -o site 1 3
	has out "::error title=unnamed/$lane%3A not merged::shard 2/3 is missing"
	has step.md 'shard 2/3 is missing'
}
check "on GitHub, a lane that is not merged gets an annotation and a summary" told_to_github

moved_comfyui() {
	fresh green
	edit 2/steps/install.json '.facts.comfyui_commit = "aaa"'
	edit 3/steps/install.json '.facts.comfyui_commit = "bbb"'
	not_merged 2 "2 and 3 differ in ComfyUI's commit" 1 2 3
}
check "a ComfyUI that moved between shards" moved_comfyui

unfinished() {
	fresh green
	rm 3/results.json
	merges 3
	json "$merged/results.json" '[.success, .unfinished]' '[false,true]'
	has site/index.html 'shard 3/3 did not finish: it has no results.json'
	fresh red
	rm 2/steps/execution_light.json
	exits 3 ct-report -d 2
	merges 3
	has out 'shard 2/3 did not finish'
}
check "an unfinished shard leaves the run unfinished, whatever the others found" unfinished

failed_somewhere() {
	fresh green
	for each in 2 3; do
		edit $each/steps/registration.json '.status = "fail" | .fault = "pack" | .error = "bad \($n)" | .findings = [
			{severity: "warning", message: "everywhere"}, {severity: "error", message: "bad \($n)", file: "\(5 - $n)"}]' \
			--argjson n $each
	done
	merges 1
	json "$merged/results.json" '.levels[1] | [.status, .error, [.findings[].message]]' \
		'["fail","bad 3 (and 1 more error)",["everywhere","bad 3","bad 2"]]'
	echo '{"name": "regis' >1/steps/registration.json
	merges 3
	has out '1/steps/registration.json is damaged'
	fresh green
	rm 3/steps/registration.json
	merges 3
}
check "a level that failed, is damaged or is absent in any shard does not pass" failed_somewhere

# placed NAME BRANCH LANE: a copy of the whole run.
placed() {
	rm -rf "$1"
	cp -R whole "$1"
	edit "$1/plan.json" '.pack.branch = $branch | .lane = $lane' --arg branch "$2" --arg lane "$3"
}

updates() {
	fresh green
	placed a main linux-cuda
	placed b main macos-cpu
	exits 1 ct-report --merge -o site a b 1 2 3
	checksums site/main >before
	: >"$merged/stale"
	merges 0
	no_file "$merged/stale"
	checksums site/main | diff before -
	has site/index.html '0 of 3 lanes passed, 1 partly tested'
	rm -r site/main/macos-cpu
	merges 0
	json site/site.json '[.lanes[].path]' "[\"main/linux-cuda\",\"unnamed/$lane\"]"
}
check "a merge replaces the lanes given, keeps the others, and forgets a removed one" updates

# green_lane NAME BRANCH LANE COMMIT
green_lane() {
	rm -rf "$1"
	cp -R run-q "$1"
	edit "$1/plan.json" '.pack += {branch: $branch, commit: $commit} | .lane = $lane' \
		--arg branch "$2" --arg lane "$3" --arg commit "$4"
}

out_of_date() {
	rm -rf site
	green_lane a main cpu old
	green_lane b main cuda old
	green_lane c dev cpu other
	exits 0 ct-report --merge -o site a b c
	green_lane a2 main cpu new
	exits 3 ct-report --merge -o site a2
	has out '0 of 2 passed, 1 partly tested'
	has err 'it tested commit old, and the branch is at new'
	has site/main/cuda/badge.svg 'out of date'
	exits 0 ct-report --merge -o site c
	has site/index.html '0 of 3 lanes passed, 2 partly tested'
	exits 3 ct-report --merge -o site a2 b
	exits 0 ct-report --merge -o site a
	has site/main/cuda/badge.svg 'partly tested'
	rm -r site/main/cuda
	exits 0 ct-report --merge -o site a2
}
check "a lane from another commit of the branch does not pass, until it is merged anew or removed" out_of_date

kept_failure() {
	green_lane b main cuda new
	edit b/steps/syntax.json '.status = "fail" | .fault = "pack"'
	exits 1 ct-report --merge -o site b
	exits 1 ct-report --merge -o site a2
}
check "nor does a merge pass while another lane of the branch has failed" kept_failure

no_plan() {
	fresh green
	merges 0
	rm 2/plan.json
	exits 3 ct-report --merge -o site 1 2 3 a
	has site/index.html '2 is not a run directory'
	has site/index.html 'shard 2/3 is missing'
	json site/main/cpu/results.json .success true
	exits 2 ct-report --merge -o site a 2
	has site/index.html 'not every run could be read'
	exits 3 ct-report --merge -o site 2
	has site/main/cpu/badge.svg 'out of date'
	refute grep -i -e '>passed' -e '>partly' site/index.html
}
check "a run without a plan is named in the index, stops no other lane, and leaves no old pass" no_plan

odd_names() {
	rm -rf site
	set --
	for branch in a/b a-b A-b a ../../up .. -rf unnamed index.html site.json '<i>"&ü #?' "$(printf '%0300d' 0)"; do
		placed "odd$#" "$branch" ../linux-cpu
		set -- "$@" "odd$#"
	done
	edit odd0/plan.json '.pack.name = "<i>" | .workflows[5] += {name: "<i> (1)", skip_reason: "\"><i>"}'
	exits 1 ct-report --merge -o site "$@"
	json site/site.json '[.lanes[].path | select(test("^[a-z0-9_][a-z0-9_.~-]*/_[a-z0-9_.~-]*$"))] | unique | length' $#
	equal "$(find . -path './site/*/*/results.json' | grep -c '')" $#
	lacks site/index.html '<i>'
	has site/index.html '<h2>&lt;i&gt;&quot;&amp;ü #?</h2>'
	has site/index.html '#workflow/%3Ci%3E%20(1)"'
}
check "odd names stay text, and get folders of their own inside the site" odd_names

# refused TEXT ARGUMENT...
refused() {
	text=$1
	shift
	exits 2 ct-report "$@"
	has err "$text"
	no_file site
}

bad_commands() {
	fresh green
	refused 'usage: ct-report --merge -o DIR RUN...' --merge 1
	refused 'usage: ct-report --merge -o DIR RUN...' --merge -o site
	refused 'go with --merge' -o site 1
	refused 'faults is not a run directory' --merge -o site faults
	refused 'one within the other' --merge -o 1/site 1 2 3
	checksums faults >before
	refused 'is not a site' --merge -o faults 1 2 3
	checksums faults | diff before -
	merges 0
	exits 2 ct-report --merge -o site "$merged"
	[ -f "$merged/results.json" ]
}
check "a wrong command, a foreign folder and a run inside the site are refused" bad_commands

links() {
	mkdir -p outside/"$lane"
	echo secret >outside/"$lane"/x.log
	for link in logs/more.log videos server.log; do
		fresh green
		ln -sf "$PWD/outside" "2/$link"
		not_merged 2 "2/$link is a link" 1 2 3
	done
	fresh green
	edit 1/plan.json '.workflows[0].name = "../../outside/x"'
	not_merged 2 'impossible name' 1 2 3
	fresh green
	echo '{"screenshot": "../outside/x.png"}' >1/jobs/success/shot.json
	not_merged 2 'names a file outside the run' 1 2 3
	fresh green
	merges 0
	rm -r site/unnamed
	ln -s ../outside site/unnamed
	merges 2
	equal "$(ls outside/"$lane")" x.log
}
check "nothing in a run or in an old site leads outside" links

# branch_is NAME VARIABLE=VALUE...
branch_is() {
	name=$1
	shift
	env "$@" ct-init faults
	json run/plan.json .pack.branch "$name"
}

detached() {
	git -C faults init -q
	git -C faults add .
	git -C faults -c user.name=test -c user.email=test@example.invalid commit -qm pack
	git -C faults checkout -q --detach
	commit=$(git -C faults rev-parse HEAD)
	branch_is v1/x GITHUB_SHA="$commit" GITHUB_REF_NAME=v1/x GITHUB_HEAD_REF=
	branch_is fix GITHUB_SHA="$commit" GITHUB_REF_NAME=7/merge GITHUB_HEAD_REF=fix
	branch_is fix GITHUB_SHA=other GITHUB_HEAD_REF=fix GITHUB_WORKSPACE="$PWD/faults"
	branch_is null GITHUB_SHA=other GITHUB_REF_NAME=main GITHUB_HEAD_REF=fix GITHUB_WORKSPACE="$PWD"
}
check "a detached checkout takes its branch from GitHub, if it is the one that GitHub means" detached

# version RUN VERSION: a copy of a whole run, on that ComfyUI.
version() {
	rm -rf "$1"
	cp -R whole "$1"
	edit "$1/plan.json" '.comfyui.version = $version' --arg version "$2"
}

columns() {
	rm -rf site
	version old v0.3.64
	version new latest
	exits 1 ct-report --merge -o site old new
	json site/site.json '[.lanes[].path] | sort | join(" ")' "unnamed/$lane unnamed/${lane}_comfyui-v0.3.64"
	json "$merged/plan.json" .comfyui.version latest
	rm -r site
	exits 1 ct-report --merge -o site old
	exits 1 ct-report --merge -o site new
	exits 1 ct-report --merge -o site new old
	json site/site.json '[.lanes[].path] | sort | join(" ")' "unnamed/$lane unnamed/${lane}_comfyui-latest"
	json "$merged/plan.json" .comfyui.version v0.3.64
	rm -r site
	version old latest
	edit old/steps/install.json '.facts.python_version = "3.9.1"'
	exits 1 ct-report --merge -o site old new
	json site/site.json '.lanes | length' 2
}
check "runs that differ in ComfyUI or Python become columns, and an address keeps its version" columns
done_testing
