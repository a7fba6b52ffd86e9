#!/bin/sh
# ct-install: ComfyUI gets a path without a dot, which is private and goes with the workspace.
# shellcheck source=tests/lib/install.sh
. "$(dirname "$0")/../lib/install.sh"
case $scratch in *.*)
	skip "a path without a dot" "TMPDIR has one"
	done_testing
	exit
	;;
esac
export COMFY_TEST_TORCH_VERSION=2.9.1 CT_CACHE="$scratch/first.last/cache" TMPDIR="$scratch/temporary"
mkdir "$TMPDIR"
own=$TMPDIR/ct-$(id -u)
warning="ComfyUI's path has a dot"

# lies_in FOLDER: the real path of the run's ComfyUI.
lies_in() {
	real=$(cd "$(fact comfyui_dir)" && pwd -P)
	case $real in "$1"/*) ;; *) fail "$real is not in $1" ;; esac
}

trees() {
	find "$own" -name main.py -path '*/ComfyUI/*' | grep -c '' || :
}

moved() {
	new_pack
	put pack/requirements.txt qrcode flash-attn
	put pack/comfy-env.toml '[cuda]' 'packages = ["flash-attn"]'
	put pack/install.py 'import os' 'assert "." not in os.path.realpath(os.getcwd())' 'open("built", "w")'
	installs 0
	lacks err "$warning"
	lies_in "$own"
	equal "$(find "$own" -prune -perm 700)" "$own"
	installs 0
	lacks out install.py
	test -e "$(fact pack_dir)/built"
}
check 'with a dot in the cache, ComfyUI lies in a private temporary folder, and its install is reused' moved

stays() {
	new_pack
	CT_CACHE=$scratch/plain CT_DIR=plain-run
	installs 0
	lies_in "$CT_CACHE"
}
check 'without one it stays in the cache' stays

lost() {
	new_pack
	installs 0
	mv "$own" planted
	ln -s "$scratch/planted" "$own"
	exits 3 ct-serve start
	has err 'run ct-install again'
	find planted >before
	installs 0
	equal "$(grep -c "$warning" err)" 1
	lies_in "$CT_CACHE"
	find planted | cmp - before
	rm "$own"
	mkdir -m 777 "$own"
	installs 0
	has err "$warning"
	rmdir "$own"
	installs 0
	lies_in "$own"
}
check "a link or an open folder in its place is never used, and ct says so" lost

anothers() {
	TMPDIR=$scratch/taken CT_DIR=taken-run
	mkdir "$TMPDIR"
	mkdir -m 700 "$TMPDIR/ct-0"
	chown 12345 "$TMPDIR/ct-0"
	installs 0
	has err "$warning"
	rmdir "$TMPDIR/ct-0"
}
if [ "$(id -u)" = 0 ]; then
	check "nor is another user's folder" anothers
else
	skip "another user's folder" "only root can make one"
fi

no_programs() {
	TMPDIR=$scratch/noexec CT_DIR=noexec-run
	exits 0 ct-init pack
	# shellcheck disable=SC2016 # for the other shell
	exits 0 unshare -Urm sh -c 'mount -t tmpfs -o noexec,size=1g tmpfs "$TMPDIR" && ct-install'
	has err "$warning"
}
mkdir noexec
if unshare -Urm mount -t tmpfs tmpfs noexec 2>/dev/null; then
	check "nor one in which a pack's programs could not run" no_programs
else
	skip "a noexec folder" "this machine allows no private mounts"
fi

within_pack() {
	new_pack
	mkdir pack/temporary
	TMPDIR=$scratch/pack/temporary CT_DIR=within-run
	installs 0
	installs 0
	lies_in "$TMPDIR"
	prints_nothing find "$(fact pack_dir)" -name main.py
}
check 'a temporary folder within the pack does not make ComfyUI part of the pack' within_pack

removed() {
	new_pack
	for CT_DIR in gone run; do installs 0; done
	equal "$(trees)" 2
	rm -r gone
	installs 0
	equal "$(trees)" 1
	exits 0 ct-install --clear-cache
	equal "$(trees)" 0
	installs 0
	rm -rf "$CT_CACHE"
	CT_DIR=next
	installs 0
	equal "$(trees)" 1
	dd if=/dev/urandom of="$(fact comfyui_dir)/models/download" bs=1048576 count=120 2>/dev/null
	rm "$CT_CACHE/weighed"
	export CT_CACHE_GB=0.1
	CT_DIR=last
	installs 0
	equal "$(trees)" 1
	lies_in "$own"
}
check 'it goes with its workspace, also one that was deleted by hand, and counts towards the limit' removed

done_testing
