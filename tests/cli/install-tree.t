#!/bin/sh
# ct-install: the private tree and what goes into it, and attaching.
# shellcheck source=tests/lib/install.sh
. "$(dirname "$0")/../lib/install.sh"
export CT_PYTHON="$python"

needs_a_plan() {
	exits 2 ct-install
	has err 'run ct-init first'
}
check 'without a plan it names ct-init' needs_a_plan

bare_tree() {
	new_pack
	put pack/install.py 'raise SystemExit(1)'
	put pack/.gitignore secret
	put pack/secret x
	put bare/main.py ''
	"$python" -m venv --without-pip bare-env
	installs 0 --comfyui bare --python bare-env/bin/python
	step '.facts | [.mode, .comfyui_version, .comfyui_commit, .torch_triple.torch, .packages]' \
		'["existing",null,null,null,{}]'
	step '[.facts.server_env.VIRTUAL_ENV, .findings[].rule]' "[\"$scratch/bare-env\",\"not-installed\"]"
	equal "$(fact pack_dir)" "$(fact comfyui_dir)/custom_nodes/pack"
	cmp pack/__init__.py "$(fact pack_dir)/__init__.py"
	no_file "$(fact pack_dir)/secret"
}
check '--python takes a bare tree and Python, and says what it did not try' bare_tree

environments() {
	new_pack
	for file in env311/pyvenv.cfg env311/lib/old.py tools/conda/conda-meta/history tools/conda/lib/old.py \
		tools/kept.py env/kept.py; do
		put "pack/$file" x
	done
	ln -s env311 pack/.venv
	for _ in folder repository; do
		installs 0
		equal "$(cd "$(fact pack_dir)" && find . ! -type d | LC_ALL=C sort | xargs)" \
			'./__init__.py ./comfy-test.toml ./env/kept.py ./tools/kept.py'
		commit pack || :
	done
}
check "a Python environment in the pack's folder is not copied, even if git tracks it" environments

owners_things() {
	new_pack
	cp -R ComfyUI used
	for file in models/checkpoints/big.ckpt models/own/x custom_nodes/other/__init__.py custom_nodes/one.py \
		user/default/settings.json output/a.png input/me.png temp/t extra_model_paths.yaml env/pyvenv.cfg \
		models/checkpoints/put_checkpoints_here input/example.png comfy/ldm/models/autoencoder.py; do
		put "used/$file" x
	done
	before=$(ls -lR used)
	installs 0 --comfyui used
	equal "$(ls -lR used)" "$before"
	equal "$(cd "$(fact comfyui_dir)" && find . -type f ! -path '*/pack/*' | LC_ALL=C sort | xargs)" \
		"./comfy/ldm/models/autoencoder.py ./comfyui_version.py ./input/example.png ./main.py \
./models/checkpoints/put_checkpoints_here ./requirements.txt"
	put "$(fact comfyui_dir)/output/stale.png" x
	put used/nodes.py '# new'
	installs 0 --comfyui used
	has "$(fact comfyui_dir)/nodes.py" new
	no_file "$(fact comfyui_dir)/output/stale.png"
}
check "a tree in use gives up nothing of its owner's, and an edit to it is noticed" owners_things

wrong_tree() {
	installs 2 --comfyui-version v0.1.0
	has err 'holds ComfyUI 0.2.0, not v0.1.0'
	installs 0 --comfyui-version v0.2.0
	installs 2 --comfyui pack
	has err 'no main.py'
	step '[.status, .fault]' '["fail","usage"]'
}
check 'a plain tree of another version, or of something else, is refused' wrong_tree

# versions SOURCE
versions() {
	rm -rf repo
	cp -R ComfyUI repo
	put repo/comfyui_version.py '__version__ = "0.1.0"'
	commit repo latest
	old=$(git -C repo rev-parse HEAD)
	put repo/comfyui_version.py '__version__ = "0.2.0"'
	commit repo v0.2.0
	installs 0 --comfyui "$1"
	step '.facts | [.comfyui_version, .comfyui_commit]' "[\"0.2.0\",\"$(git -C repo rev-parse HEAD)\"]"
	put repo/comfyui_version.py '__version__ = "0.3.0"'
	commit repo
	installs 0 --comfyui "$1"
	step .facts.comfyui_version 0.3.0
	installs 0 --comfyui "$1" --comfyui-version v0.2.0
	step .facts.comfyui_version 0.2.0
	installs 0 --comfyui "$1" --comfyui-version "$(echo "$old" | cut -c 1-9)"
	step .facts.comfyui_commit "$old"
	installs 2 --comfyui "$1" --comfyui-version v9
	has err 'name a branch, tag or commit'
	prints_nothing git -C repo status --porcelain
}
check 'local repository: latest is the moving HEAD; tags and commits work' versions repo
check 'git URL: the same' versions "file://$scratch/repo"

dependencies() {
	new_pack
	put Middle/comfy-env-root.toml '[node_packs]' "leaf = { github = \"file://$scratch/Leaf\", tag = \"v1\" }"
	put Leaf/comfy-env-root.toml '[node_reqs]' "circle = { repo = \"file://$scratch/Middle\" }"
	commit Middle
	commit Leaf v1
	put Leaf/later x
	commit Leaf
	put pack/comfy-env-root.toml '[node_reqs]' "middle = \"file://$scratch/Middle\""
	put pack/comfy-env.toml '[env_vars]' 'GREETING = "a b"' 'THREADS = 2'
	installs 0
	step '.facts | [.dependencies, .env_vars]' '[["Leaf","Middle"],["GREETING","THREADS"]]'
	equal "$(ls -A "$(fact custom_nodes_dir)/Leaf")" comfy-env-root.toml
	put pack/comfy-env-root.toml '[node_reqs]' 'middle = 3'
	installs 2
	has err 'pack/comfy-env-root.toml: middle names no repository'
	put pack/comfy-env-root.toml '[node_reqs'
	installs 2
	has err 'pack/comfy-env-root.toml: line 1'
}
check 'dependencies come recursively, at their tag, through a cycle' dependencies

assets() {
	new_pack
	echo 'inputs = ["my photos", "one.png"]' >>pack/comfy-test.toml
	put 'pack/my photos/sub/é.png' photo
	put pack/one.png one
	put store/checkpoints/big.ckpt weights
	put store/llm/config.json '{}'
	ln -s .. store/llm/circle
	before=$(ls -lR store)
	installs 0 --models store
	tree=$(fact comfyui_dir)
	has "$tree/input/sub/é.png" photo
	has "$tree/input/one.png" one
	has "$tree/models/checkpoints/big.ckpt" weights
	put "$tree/models/checkpoints/download.ckpt" new
	put "$tree/models/llm/config.json" '{"patched": true}'
	installs 0
	exits 0 ct-install --clear-cache
	no_file "${tree%/*}"
	equal "$(ls -lR store)" "$before"
}
check 'inputs are copied; models are linked, and outlast downloads and clean-up' assets

attach() {
	unset CT_PYTHON
	new_pack
	put site/system_stats '{"system": {"comfyui_version": "0.3.64", "python_version": "3.12.1 (main)",' \
		'"comfy_package_versions": [{"name": "comfyui-frontend-package", "installed": "1.2.3"}],' \
		'"pytorch_version": "2.9.1+cpu"}}'
	(cd site && exec "$python" -u -m http.server --bind 127.0.0.1 0) >serving 2>/dev/null &
	# shellcheck disable=SC2064 # this process, not a later one
	trap "kill $!" EXIT
	within 10 has serving port
	url=http://127.0.0.1:$(sed -n 's/.* port \([0-9]*\).*/\1/p' serving)
	installs 0 --server-url "$url"
	step '.facts | [.mode, .comfyui_version, .python_version, .torch_triple.torch, .comfyui_dir]' \
		'["attach","0.3.64","3.12.1","2.9.1+cpu",null]'
	step .facts.frontend_version 1.2.3
	put site/system_stats '{"system": {"argv": ["main.py", "--front-end-version", "a/b@v1.5.0"]}}'
	installs 0 --server-url "$url"
	step .facts.frontend_version 1.5.0
	rm site/system_stats
	exits 3 ct-install
	has err 'HTTP 404'
}
check 'attached, it only reads /system_stats' attach

unreachable() {
	refuse_connections
	installs 3 --comfyui "$refusing/ComfyUI"
	has err 'check the network'
	unset CT_PYTHON
	installs 3 --server-url "$refusing"
	has err "cannot reach $refusing"
	step '[.status, .fault]' '["fail","tool"]'
}
check 'a repository or server out of reach is our failure' unreachable

done_testing
