#!/bin/sh
# ct-install: what is reused, what never is, and what is thrown away.
# shellcheck source=tests/lib/install.sh
. "$(dirname "$0")/../lib/install.sh"
export COMFY_TEST_TORCH_VERSION=2.9.1

source_of() {
	"$(fact python)" -c "import $1; print($1.__file__)"
}

count() {
	find "$CT_CACHE/$1" -mindepth 1 -maxdepth 1 -type d | grep -c '' || :
}

reuse() {
	new_pack
	put pack/requirements.txt qrcode
	installs 0
	step .facts.mode fresh
	put pack/nodes.py '# edited'
	(
		export UV_OFFLINE=1
		installs 0
	)
	step '.facts | [.mode, .packages.qrcode]' '["cached","8.0"]'
	lacks out installing
	has "$(fact pack_dir)/nodes.py" edited
	ls "$(fact comfyui_dir)"/__pycache__/main.*.pyc "$(dirname "$(source_of torch)")"/__pycache__/*.pyc
	publish 'yarl 1.1'
	installs 0 --fresh
	step '.facts | [.mode, .packages.yarl, .packages.qrcode]' '["fresh","1.1","8.0"]'
}
check 'an environment is reused, with its bytecode, until --fresh' reuse

isolation() {
	imports qrcode
	new_pack
	(
		CT_DIR=other
		installs 0
		step .facts.mode cached
		refute imports qrcode
	)
	installs 0
	refute imports qrcode
	put pack/requirements.txt '-r more.txt'
	put pack/more.txt qrcode
	installs 0
	imports qrcode
	put pack/more.txt ''
	installs 0
	refute imports qrcode
}
check 'it never holds what another pack, or an earlier version, installed' isolation

uv_settings() {
	new_pack
	publish 'shipped 1.0'
	mv index/shipped/*.whl pack
	rm -r index/shipped
	put pack/requirements.txt qrcode ./shipped-1.0-py3-none-any.whl
	put pack/pyproject.toml '[tool.uv]' 'override-dependencies = ["qrcode==7.0"]'
	put config/uv/uv.toml 'offline = true' '[[index]]' "url = \"$UV_DEFAULT_INDEX\"" 'default = true'
	unset UV_NO_CONFIG UV_DEFAULT_INDEX
	export XDG_CONFIG_HOME="$scratch/config"
	installs 0
	step '.facts.packages | [.qrcode, .shipped]' '["8.0","1.0"]'
	rm pack/pyproject.toml
	put pack/uv.toml 'constraint-dependencies = ["qrcode==7.0"]'
	installs 0
	step .facts.packages.qrcode 8.0
}
check "the user's settings for uv apply, and the pack's do not" uv_settings

changed_by_run() {
	new_pack
	installs 0
	put "$(dirname "$(source_of torch)")/../smuggled.py" ''
	imports smuggled
	installs 0
	refute imports smuggled
	echo '# patched' >>"$(source_of torch)"
	installs 0
	lacks "$(source_of torch)" patched
}
check 'one that a run added to, or patched in place, is discarded' changed_by_run

backlog() {
	export CT_CACHE="$scratch/backlog"
	new_pack
	for CT_DIR in first second third; do installs 0; done
	rm -r first second third
	CT_DIR=fourth
	installs 0
	equal "$(count runs)" 1
}
check 'an install clears away the workspaces of run directories that are gone' backlog

script_files() {
	new_pack
	put pack/install.py 'import os, torch' "open('$scratch/times', 'a').write('x')" \
		'open("built.txt", "w").write("good")' 'open("../../models/got.bin", "w")' 'os.remove("stale")' \
		'open(torch.__file__, "a").write("# patched")'
	put pack/stale x
	installs 0
	put "$(fact comfyui_dir)/output/old.png" x
	touch pack/install.py
	installs 0
	equal "$(cat times)" x
	has "$(fact pack_dir)/built.txt" good
	has "$(source_of torch)" patched
	test -e "$(fact comfyui_dir)/models/got.bin"
	no_file "$(fact pack_dir)/stale"
	no_file "$(fact comfyui_dir)/output/old.png"
	echo spoilt >"$(fact pack_dir)/built.txt"
	installs 0
	has "$(fact pack_dir)/built.txt" good
	put pack/stale y
	installs 0
	equal "$(cat times)" xxx
	new_pack
	installs 0
	step .facts.mode cached
	lacks "$(source_of torch)" patched
}
check "install.py is skipped while nothing changes, and its work is kept for that pack alone" script_files

killed() {
	new_pack
	put pack/requirements.txt qrcode
	put pack/install.py 'open("built", "w")'
	for delay in 0.02 0.06 0.12 0.2 0.3 0.45; do
		exits 0 ct-init --fresh pack
		ct-install >/dev/null 2>&1 &
		# This sleep waits for nothing: it chooses the moment.
		sleep "$delay"
		kill -s KILL $! 2>/dev/null || :
		wait $! || :
		installs 0
		imports 'torch, qrcode'
		test -e "$(fact pack_dir)/built"
	done
}
check 'after SIGKILL at any moment the next run works' killed

together() {
	export CT_CACHE="$scratch/shared cache"
	new_pack
	put pack/requirements.txt qrcode flash-attn
	put pack/comfy-env.toml '[cuda]' 'packages = ["flash-attn"]'
	exits 0 ct-init -d one pack
	exits 0 ct-init -d two pack
	ct-install -d one &
	ct-install -d two
	wait $!
	equal "$(jq -r .facts.mode one/steps/install.json two/steps/install.json | sort | xargs)" 'cached fresh'
}
check 'two runs that share a cache build one environment' together

collection() {
	export CT_CACHE="$scratch/small"
	new_pack
	for CT_DIR in gone idle busy; do installs 0; done
	busy_python=$(fact python)
	rm -r gone
	CT_DIR=run
	installs 0
	equal "$(count runs)" 3

	"$python" -c 'import fcntl, signal
claim = open("busy/.ct-run", "a")
fcntl.lockf(claim, fcntl.LOCK_EX)
print("held", flush=True)
signal.pause()' >claim &
	# shellcheck disable=SC2064 # this process, not a later one
	trap "kill $!" EXIT
	within 10 test -s claim
	cp -R ComfyUI newer
	echo qrcode >>newer/requirements.txt
	export CT_CACHE_GB=0
	installs 0 --comfyui newer
	equal "$(count bases) $(count sources) $(count runs)" '1 1 2'
	imports qrcode
	exits 0 ct-install --clear-cache
	equal "$(count bases) $(count sources) $(count runs)" '0 0 1'
	"$busy_python" -c 'import torch'
	CT_CACHE_GB=lots
	installs 2
	has err CT_CACHE_GB
}
check 'the cache is bounded and can be cleared, and what is in use stays' collection

done_testing
