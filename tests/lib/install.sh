# shellcheck shell=sh
# For the tests of ct-install: a stand-in for ComfyUI, and a package index in a folder.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

for name in $(env | sed -n -E 's/^(UV_[A-Z_]*)=.*/\1/p'); do unset "$name"; done
export UV_NO_CONFIG=1 UV_CACHE_DIR="$scratch/uv" UV_DEFAULT_INDEX="file://$scratch/index" UV_HTTP_RETRIES=0
export CT_COMFYUI="$scratch/ComfyUI" CT_TORCH_BACKEND=default
export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_COMMITTER_NAME=test EMAIL=test@example.invalid

publish() {
	"$python" "$root/tests/lib/wheel.py" "$scratch/index" "$@"
}

# put FILE LINE...
put() {
	mkdir -p "$(dirname "$1")"
	file=$1
	shift
	printf '%s\n' "$@" >"$file"
}

# commit FOLDER [TAG]
commit() {
	git -C "$1" init -q
	git -C "$1" add -A
	git -C "$1" commit -qm change
	[ $# = 1 ] || git -C "$1" tag "$2"
}

# Replace the folder pack with one that holds next to nothing.
new_pack() {
	rm -rf pack
	put pack/__init__.py 'NODE_CLASS_MAPPINGS = {}'
	put pack/comfy-test.toml '[test]' 'levels = ["install"]'
}

# installs STATUS [OPTION]...: plan the folder pack, then ct-install exits so.
installs() {
	wanted=$1
	shift
	exits 0 ct-init "$@" pack
	exits "$wanted" ct-install
}

fact() {
	jq -r ".facts.$1" "$CT_DIR/steps/install.json"
}

# step FILTER EXPECTED
step() {
	json "$CT_DIR/steps/install.json" "$@"
}

imports() {
	"$(fact python)" -c "import $1"
}

is_gone() {
	[ "$1" -gt 0 ] && ! ps -o stat= -p "$1" | grep -qv Z
}

# Set $refusing to an address of ours at which nothing listens, for as long as the calling check lasts.
refuse_connections() {
	rm -f port
	"$python" -c 'import signal, socket
holder = socket.socket()
holder.bind(("127.0.0.1", 0))
print(holder.getsockname()[1], flush=True)
signal.pause()' >port &
	# shellcheck disable=SC2064 # this process, not a later one
	trap "kill $!" EXIT
	within 10 test -s port
	# shellcheck disable=SC2034 # for the caller
	refusing=http://127.0.0.1:$(cat port)
	export no_proxy=127.0.0.1
}

put ComfyUI/main.py 'import sys, requests, torch, yarl' 'assert "--quick-test-for-ci" in sys.argv'
put ComfyUI/comfyui_version.py '__version__ = "0.2.0"'
put ComfyUI/requirements.txt torch torchvision torchaudio yarl
publish 'pip 24.0' 'setuptools 70.0' 'wheel 0.43' 'packaging 24.0' 'yarl 1.0' 'requests 2.0' \
	'qrcode 7.0' 'qrcode 8.0' \
	'torch 2.9.1' 'torchvision 0.24.1 torch==2.9.1' 'torchaudio 2.9.1 torch==2.9.1' 'torchaudio 2.11.0'
