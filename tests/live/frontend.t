#!/bin/sh
# Conversion and screenshots on the real ComfyUI.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"
# shellcheck source=tests/lib/picture.sh
. "$root/tests/lib/picture.sh"

verdicts() {
	exits 1 ct-run --comfyui-version "$1" "$root/tests/packs/frontend"
	json run/results.json '[.workflows[] | "\(.name):\(.node_id // .status)"] | join(" ")' \
		'api:pass fail:18 ok:pass subfail:20:18'
}

values() {
	has run/jobs/api/history.json 'seed=18446744073709551615 gain=0.123456'
	has run/jobs/ok/history.json 'seed=42 gain=1.0'
	has run/jobs/ok/history.json 'cat|set-in-beforeQueued'
}

# shows_output WORKFLOW NODE: the corners of ProbeNoise's picture are of one colour each.
shows_output() {
	output=run/$(jq -r --arg node "$2" '.outputs[] | select(.node == $node) | .path' "run/jobs/$1/verdict.json")
	corner=$(ffmpeg -loglevel error -i "$output" -vf crop=1:1:0:0 -f rawvideo -pix_fmt rgb24 - | od -An -tx1 | tr -d ' \n')
	shows "run/screenshots/$1_executed.png" "$corner"
}

outputs() {
	shows_output ok 8
	shows_output api 3
	shows_output api 4
	has run/logs/ok_console.log 'pack JS: seed=42'
	equal "$(picture_size run/screenshots/ok_executed.png)" 1920x1080
	equal "$(pixels run/screenshots/ok_executed.png $BANNER)" 0
	equal "$(jq -c .findings run/jobs/*/shot.json | sort -u)" '[]'
}

failures() {
	for name in fail subfail; do
		shows "run/screenshots/${name}_executed.png" $BANNER
		shows "run/screenshots/${name}_executed.png" $FAILED_NODE
	done
}

for version in latest v0.3.64; do
	check "$version: each workflow gets its verdict" verdicts "$version"
	check "$version: the nodes get the values that users' would" values
	check "$version: the screenshots show the outputs" outputs
	check "$version: and the failed nodes" failures
done

done_testing
