#!/bin/sh
# Secrets reach the server and the hook, and nothing that we write. Each holds "madeup".
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

TOKEN=hf_madeup0123456789

# The server gives the token away in its log, in a default and in its outputs, and keeps what it is sent.
cat >leaky.py <<'END'
TOKEN = os.environ["HF_TOKEN"]
for character in f"slowly {TOKEN} {os.environ.get('SHOP_PASSWORD')} {os.environ.get('GREETING')}\n":
    os.write(1, character.encode())
NODES["ProbeInt"]["description"] = TOKEN
take_prompt = Handler.take_prompt
def keep_prompt(self, request):
    with open(Path(os.environ["REPLAY_MARKS"], "prompts"), "a") as file:
        print(request, file=file)
    print("running with", TOKEN)
    take_prompt(self, request)
Handler.take_prompt = keep_prompt
main()
END
sed '$d' "$root/tests/replay/main.py" | cat - leaky.py >"$CT_COMFYUI/main.py"
# Its output is of any format here, and must not be judged as a picture.
sed 's/_\.png/_.out/g' "$root/tests/replay/recordings/save_image.json" >"$CT_COMFYUI/recordings/save_image.json"

nowhere() {
	refute grep -ra madeup run out err "$@"
}

whole_run() {
	faults_pack 30 save_image die_segfault
	printf '[test]\nlevels = ["execution_light"]\ncustom = "hook.sh"\n' >faults/comfy-test.toml
	printf '[env_vars]\nSHOP_PASSWORD = "madeup-of-the-pack"\nGREETING = "good day"\n' >faults/comfy-env.toml
	echo "{\"token\": \"$TOKEN\"}" >"$REPLAY_MARKS/view.png"
	cat >faults/hook.sh <<'END'
#!/bin/sh
echo "hook $HF_TOKEN $SHOP_PASSWORD $GREETING" | tee "$CT_DIR/notes"
END
	chmod +x faults/hook.sh
	jq '.[keys[0]].label = "madeup-of-the-pack"' faults/workflows/save_image.json >faults/workflows/unrecorded.json
	HF_TOKEN=$TOKEN exits 1 ct-run -v --no-shots faults
	equal "$(verdicts)" 'die_segfault:crashed save_image:pass unrecorded:rejected'
	HF_TOKEN=$TOKEN ct-hook >>out
	has run/server.log 'slowly [hidden-HF_TOKEN] [hidden-SHOP_PASSWORD] good day'
	has run/hook.log 'hook [hidden-HF_TOKEN] [hidden-SHOP_PASSWORD] good day'
	has run/logs/save_image.log 'running with [hidden-HF_TOKEN]'
	has run/logs/die_segfault.log 'running with [hidden-HF_TOKEN]'
	json run/jobs/save_image/outputs/1-* .token '[hidden-HF_TOKEN]'
	lacks run/steps/install.json 'good day'
	ct-serve stop
	cat out err >terminal
	exits 1 ct-report
	exits 1 ct-report --merge -o site run
	test -f site/index.html
	nowhere site terminal
}
check "a run, its hook and its site have masks, and the pack has the values" whole_run

killed() {
	faults_pack 30 sleep_forever
	HF_TOKEN=$TOKEN ct-run --no-shots faults >out 2>err &
	within 30 grep -q 'running with' run/server.log
	kill -s KILL "$(jq .keeper run/.live/server.json)" $!
	within 10 no_processes
	nowhere cache
}
check "a run that is killed leaves none behind, in the cache either" killed

by_hand() {
	faults_pack 30 save_image
	echo "$TOKEN" >"$REPLAY_MARKS/view.png"
	ct-init --no-shots faults
	ct-install
	HF_TOKEN=$TOKEN ct-serve
	ct-register
	ct-convert
	ct-queue save_image
	ct-watch save_image
	exits 0 ct-history save_image
	has run/jobs/save_image/outputs/1-* '[hidden-HF_TOKEN]'
	ct-serve stop
	nowhere cache
}
check "by hand, it is enough that the server was started with the variable" by_hand

# saves FILE: the server's output is this file, and ours is left in $saved.
saves() {
	faults_pack 30 save_image
	cp "$1" "$REPLAY_MARKS/view.png"
	HF_TOKEN=$TOKEN exits 0 ct-run --no-shots faults
	saved=$(echo run/jobs/save_image/outputs/1-*)
	nowhere
}

media() {
	ffmpeg -loglevel error -f lavfi -i sine=d=0.2 -c:a flac -metadata "prompt=$TOKEN" sound.ogg
	has sound.ogg "$TOKEN"
	saves sound.ogg
	exits 0 ffmpeg -loglevel error -f ogg -i "$saved" -f null -
	prints_nothing cat err
	ffmpeg -loglevel error -f lavfi -i color=s=8x8 -frames:v 1 plain.png
	python3 - "$TOKEN" <<'END'
import sys, zlib
plain, chunk = open("plain.png", "rb").read(), b"zTXtprompt\0\0" + zlib.compress(sys.argv[1].encode() * 9)
chunk = (len(chunk) - 4).to_bytes(4, "big") + chunk + zlib.crc32(chunk).to_bytes(4, "big")
open("noted.png", "wb").write(plain[:33] + chunk + plain[33:])
END
	saves noted.png
	cmp "$saved" plain.png
}
if command -v ffmpeg >/dev/null; then
	check "a sound keeps its checksums, and a picture loses only its compressed text" media
else
	skip "sounds and pictures" "no ffmpeg"
fi

# A workflow that asks for three secrets by their masks. The server has no recording of it.
asking_pack() {
	faults_pack 30 success
	jq '.[keys[0]]._meta.title = "[hidden-HF_TOKEN] [hidden-OTHER_TOKEN] [hidden-GH_TOKEN]"' \
		"$root/tests/packs/faults/workflows/success.json" >faults/workflows/success.json
	export HF_TOKEN=$TOKEN OTHER_TOKEN=madeup-other-1 GH_TOKEN=madeup-for-git-1
}

reveals() {
	asking_pack
	ct-run --no-shots faults >out 2>err || :
	has "$REPLAY_MARKS/prompts" "$TOKEN madeup-other-1 [hidden-GH_TOKEN]"
	nowhere
}
check "a mask in a prompt is the value again, but never a token that packs are denied" reveals

attached() {
	asking_pack
	outside_server
	ct-run --no-shots --server-url "$url" faults >out 2>err || :
	has run/object_info.json '[hidden-HF_TOKEN]'
	has "$REPLAY_MARKS/prompts" "$TOKEN [hidden-OTHER_TOKEN] [hidden-GH_TOKEN]"
	nowhere
}
check "an attached server is masked too, and gets back only what it sent" attached

done_testing
