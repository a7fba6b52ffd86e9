#!/bin/sh
# The execution level, with the real frontend and ffmpeg, on the replay server.
# shellcheck source=tests/lib/browser.sh
. "$(dirname "$0")/../lib/browser.sh"
# shellcheck source=tests/lib/picture.sh
. "$root/tests/lib/picture.sh"

# recorded_pack TIMEOUT WORKFLOW...: with a script that reports what the page hears. An odd height.
recorded_pack() {
	faults_pack "$@"
	printf '[test]\nlevels = ["execution"]\nres = 361\n[test.workflows]\ntimeout = %s\n' "$1" >faults/comfy-test.toml
	mkdir faults/web
	cat >faults/web/hear.js <<-'EOF'
		import { api } from "../../scripts/api.js";
		api.addEventListener("execution_start", () => console.log("the pack heard the start"));
	EOF
}

whole_run() {
	recorded_pack 4 all_invalid blocker_message die_segfault exception seed_max sleep_polling slow ui_nan
	exits 1 ct-run --no-shots faults
	equal "$(verdicts)" "$(awk -F '\t' '{ print $1 ":" $2 }' "$root/tests/packs/faults/EXPECT.tsv" | sort |
		while IFS=: read -r name reason; do
			[ ! -f "faults/workflows/$name.json" ] || echo "$name:$reason"
		done | xargs)"
	json run/results.json '[.workflows[] | select(.video != "videos/\(.name)/driver.mp4") | .name, .video]' \
		'["all_invalid",null]'
	json run/results.json '[.workflows[].findings[].rule]' '[]'
	json run/jobs/slow/verdict.json .evidence '["socket","history","witness"]'
	has run/server.log 18446744073709551615
	has run/logs/slow_console.log 'the pack heard the start'
	no_processes
}
check 'the verdicts are those of execution_light, and each workflow that started has a video' whole_run

format() {
	video=run/videos/sleep_polling/driver.mp4
	probe_picture $video stream=codec_name,pix_fmt,r_frame_rate,width,height,duration >probe.json
	json probe.json '.streams[] | [.codec_name, .pix_fmt, .r_frame_rate, .width, .height]' '["h264","yuv420p","5/1",640,360]'
	json probe.json '.streams[].duration | tonumber > 4' true
	probe_picture $video stream=color_primaries,color_transfer >probe.json
	json probe.json '.streams[] | [.color_primaries, .color_transfer]' '["bt709","iec61966-2-1"]'
	head -c 64 $video | grep -aq moov
}
check 'a video is H.264 at 5 frames a second, as long as its workflow, with its index first' format

plays() {
	echo '<video src="run/videos/slow/driver.mp4" onloadeddata="document.body.append([this.videoWidth, this.videoHeight])">' >play.html
	"$(ct-browser check)" --headless --no-sandbox --disable-gpu --user-data-dir="$scratch/player" --no-proxy-server \
		--host-resolver-rules='MAP * ~NOTFOUND' --dump-dom "file://$scratch/play.html" >played 2>/dev/null
	has played 640,360
}
check 'Chromium decodes it' plays

endings() {
	for name in die_segfault exception sleep_polling; do
		frame "run/videos/$name/driver.mp4" last
		[ "$(like frame.png $BANNER)" -gt 5000 ] || fail "$name ends without a banner"
	done
	frame run/videos/seed_max/driver.mp4 first
	[ "$(like frame.png $BANNER)" -lt 100 ]
	frame run/videos/slow/driver.mp4 last
	[ "$(like frame.png $BANNER)" -lt 100 ]
}
check 'a failure ends its own video, and shows in no other' endings

attached() {
	recorded_pack 30 blocker_message success
	# As on a busy machine, the page passes on the first workflow's events long after it has ended.
	mkdir -p comfyui/custom_nodes/busy/web
	cat >comfyui/custom_nodes/busy/web/busy.js <<-'EOF'
		import { api } from "../../scripts/api.js";
		const work = () => { for (const end = Date.now() + 9000; Date.now() < end; ); };
		api.addEventListener("execution_start", work, { once: true });
	EOF
	outside_server
	exits 1 ct-run --no-shots --server-url "$url" faults
	equal "$(verdicts)" 'blocker_message:node_error success:pass'
	json run/jobs/success/verdict.json .evidence '["socket","history"]'
}
check "attached, the page's events are evidence, however late" attached
rm -r comfyui/custom_nodes

# Only the proxy knows the server by this name.
proxied() {
	recorded_pack 30 success
	outside_server
	"$CT_PYTHON" comfyui/proxy.py "${url##*:}" >proxy.log &
	proxy=$!
	trap 'kill "$outside" "$proxy"' EXIT
	within 30 grep -q 'listening on' proxy.log
	http_proxy=http://me:secret@$(sed -n 's/listening on //p' proxy.log)
	export http_proxy no_proxy='' NO_PROXY=''
	for level in execution execution_light; do
		printf '[test]\nlevels = ["%s"]\nres = 360\n' $level >faults/comfy-test.toml
		exits 0 ct-run --no-shots --server-url http://comfy.invalid:8188 faults
		json run/jobs/success/verdict.json .evidence '["socket","history"]'
	done
	equal "$(awk '/HTTP/ { sub("http://", "", $2); sub("/.*", "", $2); print $2 }' proxy.log | sort -u)" comfy.invalid:8188
}
check "the page and the socket reach a server behind a proxy, and send it nothing else" proxied

hanging_script() {
	recorded_pack 10 success
	echo 'api.addEventListener("execution_start", () => { for (;;); });' >>faults/web/hear.js
	exits 0 ct-run --no-shots faults
	json run/results.json '.workflows[] | [.status, .findings[].rule, .video]' \
		'["pass","video-incomplete","videos/success/driver.mp4"]'
}
check 'a script that hangs the page during the run changes no verdict' hanging_script

encoder() {
	process_with libx264
}

renderers() {
	ps -A -ww -o pid= -o args= | awk 'index($0, ENVIRON["TMPDIR"] "/") && /--type=renderer/ { print $1 }'
}

# killed VICTIM WORDS STATUS: it dies while a workflow runs, and ct-history then exits so.
killed() {
	if [ ! -d run/.live ]; then
		recorded_pack 120 sleep_polling
		ct-init faults && ct-install && ct-register && ct-convert
	fi
	rm -f run/jobs/sleep_polling/queued.json
	(within 90 test -f run/jobs/sleep_polling/queued.json && $1 | xargs kill -9) &
	exits 3 ct-record sleep_polling
	has err "$2"
	exits "$3" ct-history sleep_polling
	refute test -e run/videos/sleep_polling/driver.mp4
	prints_nothing encoder
}
check 'ffmpeg dying is our failure' killed encoder 'ffmpeg was killed by SIGKILL' 2
check 'so is the page' killed renderers 'page crashed' 3
check 'so is its keeper' killed keeper 'keeper was stopped or killed' 3

restarted() {
	recorded_pack 120 sleep_polling success
	(within 120 test -f run/jobs/sleep_polling/queued.json && kill -9 "$(chromium)") &
	exits 3 ct-run faults
	equal "$(verdicts)" 'sleep_polling:no_evidence success:pass'
	json run/results.json '[.fault, .workflows[].video]' '["tool",null,"videos/success/driver.mp4"]'
	has run/jobs/sleep_polling/verdict.json 'Chromium was killed by SIGKILL'
	test -f run/screenshots/success_executed.png
}
check 'so is Chromium, and the remaining workflows get a new one' restarted

# fake_ffmpeg ENCODERS: it lists these, and fails at the end of any other work.
fake_ffmpeg() {
	mkdir -p fake
	cat >fake/ffmpeg <<-EOF
		#!/bin/sh
		[ "\$2" != -encoders ] || exec echo ' V $1 encoder'
		cat >/dev/null
		echo 'No space left on device' >&2
		exit 1
	EOF
	chmod +x fake/ffmpeg
	PATH=$scratch/fake:$PATH
}

late_failure() {
	recorded_pack 30 success
	fake_ffmpeg libx264
	exits 3 ct-run --no-shots faults
	json run/results.json '[.success, .fault, .failed_level, .summary.passed]' '[false,"tool","execution",0]'
	has run/results.json 'No space left on device'
}
check 'a video that cannot be finished is no pass' late_failure

unfit_encoder() {
	fake_ffmpeg mpeg4
	exits 3 ct-run faults
	has err 'has no libx264 encoder'
	refute test -e run/steps/install.json
	exits 3 env PATH="$root/bin" ct-record --check
	has err 'cannot find ffmpeg'
}
check 'an ffmpeg that will not do is found before the install' unfit_encoder

done_testing
