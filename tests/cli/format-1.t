#!/bin/sh
# A run directory, references and a site that the first release wrote still open whole.
# tests/releases/record.sh says what the archive holds.
# shellcheck disable=SC2016 # the variables of jq
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

mkdir old "$REPLAY_MARKS"
tar -xzf "$root/tests/releases/format-1.tar.gz" -C old
main=main/linux-cpu
branch='fix-blur~f2f1b53e04dd72a8/linux-cpu'

# fresh NAME...: copies of these, as the release left them.
fresh() {
	for name in "$@"; do
		rm -rf "$name"
		cp -R "old/$name" .
	done
}

# keeps_fields OLD NEW: objects may gain keys, and nothing else differs.
keeps_fields() {
	json "$1" 'length > 0' true
	prints_nothing jq -r --slurpfile new "$2" 'paths as $path | getpath($path) as $was | ($new[0] | getpath($path)) as $is
		| select(($new[0] | getpath($path[:-1]) | has($path[-1]) | not) or ($was | type) != ($is | type)
			or ($was | if type == "object" then false elif type == "array" then length != ($is | length) else . != $is end))
		| "\($path) was \($was), and is \($is)"' "$1"
}

# is_whole OLD NEW: the run has new reports, with all that the old ones told and linked.
is_whole() {
	keeps_fields "$1/results.json" "$2/results.json"
	jq -r '.workflows[] | .screenshot, .static_screenshot, .video, .outputs[].path,
		(.comparisons[] | select(.kind == "image") | .expected, .actual, .difference) | values' "$1/results.json" >linked
	[ -s linked ]
	while IFS= read -r file; do
		cmp "$1/$file" "$2/$file"
		has "$2/index.html" "\"$file\""
	done <linked
	(cd "$1" && find . -type f) >files
	while IFS= read -r file; do [ -f "$2/$file" ] || fail "$2/$file is gone"; done <files
	grep -o '<testcase [^>]*>' "$1/junit.xml" >cases
	grep -o '<testcase [^>]*>' "$2/junit.xml" | diff cases -
}

reports() {
	fresh run
	rm run/results.json run/index.html run/junit.xml run/summary.md run/badge.svg
	exits 1 ct-report
	prints_nothing cat err
	has out 'probe: deliberate failure'
	is_whole old/run run
	equal "$(sort -u linked | grep -c '')" 16
}
check "ct-report keeps every field of the old results, and links every file" reports

expectations() {
	fresh run faults
	exits 0 ct-expect -p faults success
	has out '2 of 2 outputs matched the references'
	has out '`.texts == ["28242"]` holds'
	exits 1 ct-expect -p faults save_image
	has out 'differs in 8 pixels'
	exits 0 ct-expect -p faults --accept save_image
	exits 0 ct-expect -p faults save_image
}
check "ct-expect judges the old run by the old references, and accepts its outputs" expectations

# new_run STATUS PICTURE: of the old pack, whose nodes now give this picture.
new_run() {
	cp "old/pictures/$2.png" "$REPLAY_MARKS/view.png"
	exits "$1" ct-run -d new --no-shots -c old/light.toml -W save_image -W success faults
}

references() {
	fresh faults
	new_run 1 changed
	json new/results.json '[.workflows[] | select(.reason) | .name, .reason]' '["save_image","unexpected"]'
	has out 'differs in 8 pixels'
	new_run 0 accepted
	json new/results.json '[.workflows[].comparisons[] | [.kind, .mismatch]]' \
		'[["image",null],["image",null],["text",null],["text",null]]'
	diff -r old/faults faults
}
check "the old references match a new run, and catch a change" references

differences() {
	fresh run
	exits 0 ct-diff --json run new
	json out '[.compatible, .breaking, any(.other[]; .kind == "workflow" and .subject == "save_image")]' '[true,[],true]'
	jq 'del(.ProbeInt)' old/run/object_info.json >run/object_info.json
	jq '.facts.nodes -= ["ProbeInt"]' old/run/steps/registration.json >run/steps/registration.json
	exits 1 ct-diff --json new run
	json out '[.breaking[] | .kind, .subject]' '["node-removed","ProbeInt"]'
}
check "ct-diff compares an old run with a new one, either way round" differences

# The site has the old lanes, whole and at their addresses.
has_old_lanes() {
	for lane in $main "$branch"; do is_whole "old/site/$lane" "site/$lane"; done
	grep -o 'href="[^"]*"' old/site/index.html >addresses
	while IFS= read -r address; do has site/index.html "$address"; done <addresses
	jq '.lanes |= map(select(.branch != null))' site/site.json >old-lanes.json
	keeps_fields old/site/site.json old-lanes.json
}

old_site() {
	fresh site
	exits 0 ct-report --merge -o site new
	json site/site.json '.lanes | length' 3
	has site/index.html '0 of 3 lanes passed, 1 partly tested'
	equal "$(sed -n 's/^<p class="outcome \(.*\)<.p>$/\1/p' site/index.html | tr '\n' ,)" \
		'fail">failed at execution_light,fail">failed at execution,partial">partly tested: 3 of 30 nodes ran,'
	equal "$(grep -c 'class="badge fail"' site/index.html)" "$(grep -c 'class="badge fail"' old/site/index.html)"
	has_old_lanes
}
check "a new run merges into the old site, which keeps its lanes and addresses" old_site

old_shards() {
	rm -r site
	exits 1 ct-report --merge -o site old/shard1 old/shard2 old/run
	has_old_lanes
	fresh site
	exits 1 ct-report --merge -o site old/shard1 old/shard2
	has_old_lanes
}
check "the old runs and shards merge into the same site as they did" old_shards

done_testing
