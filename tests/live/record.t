#!/bin/sh
# The static_capture and execution levels on the real ComfyUI.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"
# shellcheck source=tests/lib/picture.sh
. "$root/tests/lib/picture.sh"

printf '[test]\nlevels = ["static_capture", "execution"]\nres = 720\n' >config.toml

verdicts() {
	exits 1 ct-run -c config.toml --comfyui-version "$1" -W api -W ok -W subfail "$root/tests/packs/frontend"
	json run/results.json '[.workflows[] | select(.video and .screenshot and .static_screenshot)
		| "\(.name):\(.node_id // .status)"] | join(" ")' 'api:pass ok:pass subfail:20:18'
	json run/results.json '[.workflows[].findings[]]' '[]'
	json run/jobs/ok/verdict.json .evidence '["socket","history","witness"]'
	has run/jobs/api/history.json 'seed=18446744073709551615 gain=0.123456'
	has run/jobs/ok/history.json 'cat|set-in-beforeQueued'
}

# ends_on WORKFLOW RRGGBB: the video gains this colour.
ends_on() {
	frame "run/videos/$1/driver.mp4" first
	before=$(like frame.png "$2")
	frame "run/videos/$1/driver.mp4" last
	[ "$(like frame.png "$2")" -gt $((before + 50)) ] || fail "the video of $1 does not end on $2"
}

endings() {
	output=run/$(jq -r '.outputs[] | select(.node == "3") | .path' run/jobs/api/verdict.json)
	ends_on api "$(ffmpeg -loglevel error -i "$output" -vf crop=1:1:0:0 -f rawvideo -pix_fmt rgb24 - | od -An -tx1 | tr -d ' \n')"
	ends_on subfail $BANNER
	ends_on subfail $FAILED_NODE
}

for version in latest v0.3.64; do
	check "$version: each workflow gets its verdict, a video and two pictures" verdicts "$version"
	check "$version: the videos end on the outputs or the failed node" endings
done

done_testing
