#!/bin/sh
# ct-run --watch: every edit is noticed, and leaves what a full install would.
# shellcheck source=tests/lib/install.sh
. "$(dirname "$0")/../lib/install.sh"
# shellcheck source=tests/lib/watch.sh
. "$root/tests/lib/watch.sh"
export COMFY_TEST_TORCH_VERSION=2.9.1 CT_CACHE="$scratch/a .cache" TMPDIR="$scratch/temporary files"
mkdir "$TMPDIR"

# watch_pack: until the calling check ends.
watch_pack() {
	: >watch.out
	start_watching pack
	stop_at_exit
}

stop_at_exit() {
	trap 'kill "$watcher"; wait || :' EXIT
	await_rounds 1
}

# contents: of the tree in which the pack is installed.
contents() (
	cd "$(fact comfyui_dir)"
	find custom_nodes input -type f -exec cksum {} + -o -print | sort
	find custom_nodes -type f -perm -100 | sort
)

# mirrors COMMAND...: after this edit, the watch has what another run directory gets.
mirrors() {
	after_edit "$@"
	json run/results.json .success true
	(
		CT_DIR=full
		installs 0
		contents >expected
	)
	contents | diff expected -
}

installed() {
	equal "$(grep -c 'pass install' watch.out)" "$1"
}

is_installed() {
	test -e "$(fact pack_dir)/$1" && json run/results.json .success true
}

environment_inside() {
	new_pack
	put pack/env311/pyvenv.cfg 1
	watch_pack
	put pack/env311/lib/added.py 1
	after_edit write pack/nodes.py 1
	is_installed nodes.py
	no_file "$(fact pack_dir)/env311"
	lacks watch.out env311
}
check "a virtual environment in the pack's folder is not watched" environment_inside

files() {
	new_pack
	echo 'inputs = ["assets"]' >>pack/comfy-test.toml
	put pack/.gitignore '*.bin'
	for name in assets/a.txt assets/big.bin helpers/__init__.py nodes/a.py table.csv; do put "pack/$name" 1; done
	watch_pack
	mirrors write pack/.gitignore '*.bin' table.csv
	mirrors write pack/assets/big.bin 2
	mirrors chmod +x pack/nodes/a.py
	mkdir pack/nodes/extra
	mirrors write pack/__init__.py '# the empty folder has now been seen'
	mirrors write pack/nodes/extra/b.py 1
	mirrors write pack/data 1
	installed 1
	mirrors rm pack/assets/big.bin
	mirrors mv pack/helpers helpers
	rm pack/data
	put pack/data/x.txt 1
	within 60 is_installed data/x.txt
}
check 'the copy and the inputs are those of a full install' files

git_alone() {
	new_pack
	put pack/table.csv 1
	git -C pack init -q
	watch_pack
	mkdir -p pack/.git/info
	mirrors write pack/.git/info/exclude table.csv
	mirrors git -C pack add -f table.csv
}
check 'also when only git knows that the pack has changed' git_alone

new_input() {
	new_pack
	put pack/.gitignore media
	put pack/media/a.txt 1
	watch_pack
	mirrors write pack/comfy-test.toml '[test]' 'levels = ["install"]' 'inputs = ["media"]'
	mirrors write pack/media/a.txt 2
	changed media/a.txt
}
check 'an input is watched from when the config names it' new_input

linked() {
	new_pack
	mkdir elsewhere
	ln -s "$scratch/elsewhere" pack/workflows
	watch_pack
	mirrors write elsewhere/a.json '{"1": {"class_type": "A"}}'
	has elsewhere/a.json class_type
}
check 'nothing is removed through a link' linked

failed_update() {
	new_pack
	put pack/nodes/a.py 1
	watch_pack
	rm -r "$(fact pack_dir)/nodes"
	: >"$(fact pack_dir)/nodes"
	mirrors write pack/nodes/a.py 2
	installed 2
}
check 'an update that fails gives way to an install' failed_update

included() {
	new_pack
	put pack/requirements.txt '-r base.txt'
	put pack/base.txt qrcode
	watch_pack
	after_edit write pack/__init__.py '# edited'
	installed 1
	after_edit write pack/base.txt ''
	refute imports qrcode
}
check 'a file that requirements.txt includes is installed again, and Python needs no install' included

downloaded() {
	new_pack
	refuse_connections
	put pack/requirements.txt "unwanted @ $refusing/unwanted-1.0-py3-none-any.whl ; python_version < '3'"
	installs 0
	step .facts.reads_pack_files false
}
check 'a requirement that is only a URL does not make every file matter' downloaded

built() {
	new_pack
	put pack/requirements.txt ./vendor
	put pack/vendor/pyproject.toml '[build-system]' 'requires = []' 'build-backend = "backend"' 'backend-path = ["."]'
	put pack/vendor/backend.py 'import glob, os, shutil, subprocess, sys' \
		'def build_wheel(into, *_, **__):' \
		'    version = open("version.py").read().strip()' \
		"    subprocess.run(['$python', '$root/tests/lib/wheel.py', into, 'vendored ' + version])" \
		'    return os.path.basename(shutil.copy(glob.glob(into + "/*/*.whl")[0], into))'
	put pack/vendor/version.py 1.0
	watch_pack
	after_edit write pack/vendor.py ''
	installed 1
	after_edit write pack/vendor/version.py 2.0
	step .facts.packages.vendored 2.0
}
check 'Python that was built into a package is installed again' built

# own_output: the log in the pack starts no round, and an edit does.
own_output() {
	stop_at_exit
	for edit in a.py b.py; do
		after_edit write "pack/$edit" 1
		changed "$edit"
	done
	equal "$(rounds)" 3
}

redirected() {
	new_pack
	: >pack/ct.log
	ln -sf pack/ct.log watch.out
	start_watching pack
	own_output
}
check 'output sent to a file in the pack is no edit' redirected

# watch_through FILTER...: it reads the output.
watch_through() {
	new_pack
	rm -f pipe watch.out
	mkfifo pipe
	"$@" <pipe >watch.out &
	ct-run --watch pack >pipe 2>&1 &
	watcher=$!
}

piped() {
	watch_through tee pack/ct.log
	own_output
}
check 'nor is output that gets there through tee' piped

note_passes() {
	while IFS= read -r line; do
		case $line in *'pass install'* | changed:*) echo "$line" >>pack/passes ;; esac
		echo "$line"
	done
}

filtered() {
	watch_through note_passes
	stop_at_exit
	within 60 grep -q 'passes changed during each' watch.out
	after_edit write pack/a.py 1
	changed a.py
}
check 'whatever else each round writes stops starting rounds' filtered

done_testing
