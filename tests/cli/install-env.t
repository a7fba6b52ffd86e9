#!/bin/sh
# ct-install: building the environment, running install.py, and whose fault a failure is.
# shellcheck source=tests/lib/install.sh
. "$(dirname "$0")/../lib/install.sh"

triple() {
	step '.facts.torch_triple | join("/")' "$1"
}

torch_fits() {
	new_pack
	installs 0
	triple 2.9.1/0.24.1/2.9.1
	step '.facts | [.mode, .pack_changed_environment]' '["fresh",false]'
	imports pip
	publish 'torch 2.12.0' 'torchvision 0.27.0 torch==2.12.0' 'torch 2.13.0'
	installs 0
	triple 2.12.0/0.27.0/2.11.0
	publish 'torch 2.0.1' 'torchvision 0.15.2 torch==2.0.1' 'torchaudio 2.0.1 torch==2.0.0' \
		'torchaudio 2.0.2 torch==2.0.1' 'numpy 1.26.4' 'numpy 2.0.0'
	installs 0 --torch-version 2.0.1
	triple 2.0.1/0.15.2/2.0.2
	step .facts.packages.numpy 1.26.4
	installs 2 --torch-version 2.9.1/0.27.0/2.9.1
	has err 'fit together'
}
check 'torch, torchvision and torchaudio fit, and the newest set is noticed' torch_fits
export COMFY_TEST_TORCH_VERSION=2.9.1

broken_comfyui() {
	cp -R ComfyUI broken
	put broken/requirements.txt torch
	installs 3 --comfyui broken
	has err "No module named 'yarl'"
}
check "a ComfyUI that cannot start on its own is not the pack's fault" broken_comfyui

without_torchaudio() {
	cp -R ComfyUI silent
	put silent/requirements.txt torch torchvision '# torchaudio' yarl
	new_pack
	installs 0 --comfyui silent
	refute imports torchaudio
	put pack/requirements.txt torchaudio
	installs 0 --comfyui silent
	triple 2.9.1/0.24.1/2.9.1
}
check 'torchaudio comes only when it is required, and then fits' without_torchaudio

flags() {
	cp -R ComfyUI flagged
	put flagged/comfy/cli_args.py '"--cpu", "--cache-classic", "--disable-api-nodes"'
	echo "open('$scratch/flags', 'w').write(' '.join(sys.argv[2:]))" >>flagged/main.py
	new_pack
	installs 0 --comfyui flagged --fresh
	equal "$(cat flags)" '--disable-api-nodes --cache-classic --cpu'
	echo '"--offline"' >>flagged/comfy/cli_args.py
	installs 0 --comfyui flagged --fresh --cuda
	equal "$(cat flags)" '--offline --cache-classic'
	echo '"--database-url"' >>flagged/comfy/cli_args.py
	installs 0 --comfyui flagged --fresh --cuda
	database=$(sed 's|.* sqlite:///||' flags)
	equal "$database" "$(dirname "$(fact comfyui_dir)")/database/comfyui.db"
	echo "another ComfyUI's tables" >"$database"
	installs 0
	refute test -e "$database"
}
check "the start without the pack has the server's flags, as far as the tree knows them" flags

no_gpu() {
	new_pack
	export NO_GPU=1
	installs 3 --cuda
	has err 'torch 2.9.1 has no CUDA'
	installs 3 --cuda --fresh
	installs 0
}
check 'a CUDA lane refuses a torch without CUDA, cached or new' no_gpu

old_uv() {
	put old/uv '#!/bin/sh' 'echo uv 0.9.18'
	chmod +x old/uv
	mkdir -p copy/bin copy/.tools/bin
	cp "$root/bin/ct-install" copy/bin
	ln -s "$root/lib" copy/lib
	new_pack
	exits 0 ct-init --fresh pack
	exits 3 env PATH="$scratch/old:$PATH" copy/bin/ct-install
	has err 'is uv 0.9.18, and ct needs 0.9.20'
	ln -s "$(command -v uv)" copy/.tools/bin
	exits 0 env PATH="$scratch/old:$PATH" copy/bin/ct-install
}
check 'a uv that is too old gives way to the fetched one, or is named' old_uv

frontend() {
	publish 'comfyui_frontend_package 1.9.0' 'comfyui_frontend_package 1.10.0' 'comfyui_frontend_package 1.8.0'
	cp -R ComfyUI pinning
	echo comfyui-frontend-package==1.9.0 >>pinning/requirements.txt
	export CT_COMFYUI="$scratch/pinning"
	new_pack
	installs 0
	step '.facts | [.frontend_version, .server_args]' '["1.9.0",[]]'
	echo 'frontend_version = "1.8"' >>pack/comfy-test.toml
	installs 0
	step '.facts | [.frontend_version, .mode, .pack_changed_environment, .server_args[0]]' \
		'["1.8.0","cached",false,"--front-end-root"]'
	echo patched >>"$(fact 'server_args[1]')/index.html"
	exits 0 ct-run --frontend-version 1.8 pack
	equal "$(cat "$(fact 'server_args[1]')/index.html")" 1.8.0
	json run/results.json .provenance.frontend_version 1.8.0
	installs 2 --frontend-version 7.7.7
	has err 'choose a frontend_version'
	exits 2 ct-init --frontend-version '1.9 --pre' pack
	exits 0 ct-run -d one --shard 1/2 --frontend-version latest pack
	json one/results.json .provenance.frontend_version 1.10.0
	publish 'comfyui_frontend_package 1.11.0'
	exits 0 ct-run -d two --shard 2/2 --frontend-version latest pack
	exits 2 ct-report --merge -o site one two
	has err "differ in the frontend's version"
}
check 'another frontend leaves the environment alone, is recorded, and shards must agree on it' frontend

requirements() {
	new_pack
	printf '\357\273\277qrcode<8\r\n# a comment\r\nflash_attn>=2\r\n' >pack/requirements.txt
	installs 1
	has err flash-attn
	step '[.status, .fault]' '["fail","pack"]'
	put pack/nodes/comfy-env.toml '[cuda]' 'packages = ["flash-attn"]'
	installs 0
	step '.facts | [.packages_before.qrcode, .packages.qrcode, .pack_changed_environment]' '[null,"7.0",true]'
	installs 1 --cuda
}
check 'an unsatisfiable requirement fails the pack, but CPU lanes skip [cuda] packages' requirements

extra_index() {
	"$python" "$root/tests/lib/wheel.py" other 'rare 1.0'
	new_pack
	echo "extra_pip_indices = \"file://$scratch/other\"" >>pack/comfy-test.toml
	put pack/requirements.txt rare qrcode
	installs 0
	imports 'rare, qrcode'
}
check 'extra indices are searched' extra_index

script_runs() {
	new_pack
	put Needed/requirements.txt qrcode
	put Needed/install.py 'open("built", "w")'
	commit Needed
	put pack/comfy-env-root.toml '[node_reqs]' "needed = \"file://$scratch/Needed\""
	put pack/install.py 'import os, qrcode' 'open("../Needed/built")' 'print(os.environ)' \
		'open("seen", "w").write(os.environ["COMFY_ENV_CUDA_VERSION"])'
	export NODE_PAT=s3cret1 GH_TOKEN=s3cret2 GITHUB_TOKEN=s3cret3
	installs 0
	has "$(fact pack_dir)/seen" 12.8
	no_file pack/seen
	has run/session.log COMFYUI_PATH
	refute grep -r s3cret run out err "$CT_CACHE"
}
check 'install.py runs in the copy, after the dependencies, without tokens' script_runs

# script_fails STATUS FAULT TEXT CODE
script_fails() {
	new_pack
	put pack/install.py "$4"
	installs "$1"
	step .fault "$2"
	has err "$3"
	exits "$1" ct-install
}
check 'a failing install.py fails the pack, each time' \
	script_fails 1 pack 'no luck' 'print("no luck", end=""); raise SystemExit(4)'
check 'so does one that crashes' script_fails 1 pack SIGKILL 'import os; os.kill(os.getpid(), 9)'
check 'and one that prompts' script_fails 1 pack EOFError 'input("Go on?")'
check 'so does one that only claims a full disk' \
	script_fails 1 pack 'No space' 'import errno, os; raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))'
if [ -w /dev/full ]; then
	check 'a full disk is ours' script_fails 3 tool 'the disk is full' 'open("/dev/full", "wb", 0).write(b"x")'
else
	skip 'a full disk is ours' 'there is no /dev/full'
fi

no_network() {
	refuse_connections
	new_pack
	put pack/requirements.txt "far @ $refusing/far-1.0-py3-none-any.whl"
	installs 3
	has err 'check the network'
	UV_DEFAULT_INDEX=$refusing/simple
	installs 3
	has err 'check the network'
}
check 'no network is ours' no_network

# An install.py that starts a daemon, writes both process ids to the file pids, and goes on with CODE.
daemon_then() {
	rm -f pids
	put pack/install.py 'import os, subprocess, time' \
		'daemon = subprocess.Popen(["sleep", "60"], start_new_session=True)' \
		"open('$scratch/pids', 'w').write(f'{os.getpid()} {daemon.pid}\\n')" "$1"
}

both_are_gone() {
	read -r script daemon <pids
	is_gone "$script" && is_gone "$daemon"
}

daemon() {
	new_pack
	daemon_then pass
	installs 0
	both_are_gone
}
check 'a daemon of install.py does not outlive us' daemon

hang() {
	new_pack
	echo 'install_timeout = 2' >>pack/comfy-test.toml
	daemon_then 'time.sleep(60)'
	installs 1
	has err 'did not end within 2 s'
	both_are_gone
}
check 'a hung install.py fails the pack at install_timeout' hang

interrupted() {
	new_pack
	daemon_then 'time.sleep(60)'
	exits 0 ct-init pack
	ct-install &
	within 20 test -s pids
	exits 2 ct-install
	has err 'in use by another run'
	kill -s TERM $!
	exits 3 wait $!
	both_are_gone
	step '[.status, .fault, .error]' '["fail","tool","interrupted by SIGTERM"]'
}
check 'SIGTERM stops install.py and its daemon' interrupted

no_ruff() {
	new_pack
	put pack/comfy-test.toml '[test]' 'levels = ["release"]'
	put pack/requirements.txt no-such-package
	installs 1
	exits 0 ct-release
	json run/steps/release.json '.facts.unchecked | map(test("comfy node publish.*ruff"))' '[true]'
}
check 'where the index has no ruff, the release level says what it did not check' no_ruff

done_testing
