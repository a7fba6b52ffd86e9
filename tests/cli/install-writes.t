#!/bin/sh
# What a pack writes to models and installed files stays in its run, with mounts and without.
# shellcheck disable=SC2016 # code for other shells and for Python
# shellcheck source=tests/lib/install.sh
. "$(dirname "$0")/../lib/install.sh"
export COMFY_TEST_TORCH_VERSION=2.9.1
# As by default, the dot puts ComfyUI outside the cache.
export CT_CACHE="$scratch/.cache" TMPDIR="$scratch/temporary"
mkdir "$TMPDIR"

publish 'heavy 1.0'
echo heavy >>ComfyUI/requirements.txt
# A server that runs the pack's node.py, and then says only that it is there.
cat >ComfyUI/main.py <<'END'
import http.server, json, runpy, sys
if "--quick-test-for-ci" in sys.argv:
    sys.exit()
runpy.run_path("custom_nodes/pack/node.py")
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"system": {"argv": sys.argv}}).encode())
http.server.HTTPServer(("127.0.0.1", int(sys.argv[sys.argv.index("--port") + 1])), Handler).serve_forever()
END

as_it_is() {
	"$@"
}

# Root's right to mount is dropped, so that a user namespace is needed.
unprivileged() {
	unshare --user --map-user=1000 --map-group=1000 "$@"
}

without_mounts() {
	unshare -Ur sh -c 'echo 0 >/proc/sys/user/max_mnt_namespaces && exec "$@"' sh "$@"
}

# install_with WRAPPER [OPTION]...
install_with() {
	wrapper=$1
	shift
	exits 0 ct-init "$@" pack
	exits 0 "$wrapper" ct-install
}

boot() {
	"$1" ct-serve start || fail "$(cat run/server.log)"
	ct-serve stop
}

only_this_run_has_it() {
	refute grep -rl spoilt "$CT_CACHE/bases" "$UV_CACHE_DIR" "$(jq -r .facts.server_env.VIRTUAL_ENV other/steps/install.json)"
}

prepare_other_run() {
	new_pack
	(CT_DIR=other && install_with "$1")
}

script_edits() {
	prepare_other_run "$1"
	put pack/install.py 'import heavy, os, shutil, subprocess, torch, yarl, requests' \
		'open(torch.__file__, "a").write("# spoilt")' \
		'subprocess.run(["sh", "-c", "echo spoilt >>library.so"], cwd=heavy.__path__[0], check=True)' \
		'os.remove(requests.__file__)' \
		'shutil.rmtree(yarl.__path__[0]); os.mkdir(yarl.__path__[0]); open(yarl.__path__[0] + "/new.py", "w")'
	install_with "$1"
	only_this_run_has_it
	packages=$(echo "$(fact server_env.VIRTUAL_ENV)"/lib/*/site-packages)
	has "$packages/torch/__init__.py" spoilt
	has "$packages/heavy/library.so" spoilt
	no_file "$packages/requests/__init__.py"
	equal "$(ls "$packages/yarl")" new.py
	install_with "$1"
	lacks out install.py
}

# node_edits WRAPPER CODE
node_edits() {
	prepare_other_run "$1"
	put pack/node.py 'import heavy, os, subprocess, sys' 'library = heavy.__path__[0] + "/library.so"' \
		'assert "spoilt" not in open(library).read()' "$2" 'assert open(library).read().endswith("x\nspoilt")'
	for _ in first second; do
		install_with "$1"
		step .facts.mode cached
		boot "$1"
		only_this_run_has_it
	done
}
by_python='open(library, "a").write("spoilt")'
by_shell='subprocess.run(["sh", "-c", "printf spoilt >>$0", library], check=True)'

# models_edited WRAPPER CODE...
models_edited() {
	wrapper=$1
	shift
	rm -rf 'the, store' elsewhere
	new_pack
	put 'the, store/llm/settings.toml' old
	put 'the, store/llm/small.db' old
	mkdir -p elsewhere/folder
	for file in 'the, store/llm/a' 'the, store/llm/b' 'the, store/llm/c' elsewhere/folder/d elsewhere/e; do
		head -c 5000000 /dev/zero >"$file"
	done
	ln -s ../elsewhere/folder ../elsewhere/e 'the, store'
	before=$(find 'the, store' elsewhere -type f -exec cksum {} + | sort)
	put pack/node.py 'import contextlib, os, subprocess, sys' 'os.chdir("models")' \
		'def shell(code): subprocess.run(code, shell=True, check=True)' \
		'open("llm/settings.toml", "w").write("new")' 'shell("echo new >llm/small.db")' \
		'open("e", "a").write("new"); assert os.path.getsize("e") == 5000003' "$@"
	install_with "$wrapper" --models 'the, store'
	boot "$wrapper"
	equal "$(find 'the, store' elsewhere -type f -exec cksum {} + | sort)" "$before"
	install_with "$wrapper" --models 'the, store'
	boot "$wrapper"
}

python_edits_models() {
	models_edited "$1" 'assert os.path.getsize("llm/a") == 5000000' 'os.truncate("llm/a", 1)' \
		'subprocess.run([sys.executable, "-c", "open(\"folder/d\", \"wb\")"], check=True)' \
		'assert os.path.getsize("folder/d") == 0' \
		'with contextlib.suppress(OSError): open(os.path.realpath("llm/b"), "wb")' \
		'with contextlib.suppress(OSError): os.remove(os.path.realpath("llm/c"))'
}

shell_edits_models() {
	models_edited "$1" 'assert os.path.getsize("llm/a") == 5000000' 'shell("echo new >llm/a; echo new >>folder/d")' \
		'assert open("llm/a").read() == "new\n"' 'shell("rm \"$(readlink llm/b)\"")'
}

# The models lie in the home folder, which a pack must still be able to write in.
native_edits_models() {
	export HOME="$scratch"
	mkdir -p beside
	models_edited "$1" 'os.system("echo new >llm/a; echo new >>folder/d; rm \"$(readlink llm/b)\"")' \
		'os.system("cd \"$(dirname \"$(readlink llm/c)\")\" && mv c moved; touch new")' \
		'shell("mkdir -p ~/.new && echo new >~/.new/file && echo new >~/beside/file && mktemp")'
	has beside/file new
	step .facts.models_protection landlock
}

run_among_models() {
	new_pack
	put store/checkpoints/a old
	put store/b old
	put pack/node.py 'import os' 'os.system("echo new >models/checkpoints/a; echo new >models/b")' \
		"open('$scratch/store/run/written', 'w')"
	CT_DIR=store/run
	install_with as_it_is --models store
	boot as_it_is
	test -e store/run/written
	equal "$(cat store/checkpoints/a store/b | xargs)" 'old old'
}

# hook_runs WRAPPER NODE-CODE HOOK-CODE: neither changes the model in store/.
hook_runs() {
	new_pack
	mkdir -p store/checkpoints
	head -c 5000000 /dev/zero | tee model >store/checkpoints/a
	put pack/node.py 'import os' "$2"
	put pack/hook '#!/bin/sh' "cd '$scratch/store/checkpoints' && $3"
	chmod +x pack/hook
	echo 'custom = "hook"' >>pack/comfy-test.toml
	install_with "$1" --models store
	"$1" ct-serve start
	echo '{"status": "pass", "facts": {}, "findings": []}' >run/steps/registration.json
	exits 0 ct-hook
	ct-serve stop
	cmp model store/checkpoints/a
}

hook_edits() {
	hook_runs "$1" 'os.system("echo node >>models/checkpoints/a")' 'grep -q node a && echo hook >a'
}

mkdir -p probe/lower probe/upper probe/work
if unshare -Urm mount -t overlay -o userxattr,lowerdir=probe/lower,upperdir=probe/upper,workdir=probe/work \
	overlay probe/lower 2>/dev/null; then
	for way in as_it_is unprivileged; do
		check "$way: install.py edits files of any size, for this run alone" script_edits $way
		check "$way: so does a node's subprocess" node_edits $way "$by_shell"
		check "$way: a subprocess writes and removes models, and the originals stay" shell_edits_models $way
		check "$way: the hook sees what the server wrote, and is held back too" hook_edits $way
	done
	check "Python writes models, and the originals stay" python_edits_models as_it_is
	check "a run directory among the models is still written" run_among_models
	plain=without_mounts
else
	skip "overlays" "this machine allows no private mounts"
	plain=as_it_is
fi
check "without mounts: install.py edits files of any size, for this run alone" script_edits $plain
check "without mounts: so does a node" node_edits $plain "$by_python"
check "without mounts: Python writes models, and the originals stay" python_edits_models $plain
if has_landlock; then
	check "without mounts: a subprocess cannot change the models, and writes elsewhere as ever" native_edits_models $plain
	check "without mounts: nor can the hook" hook_runs $plain '' '! (true >a)'
else
	skip "without mounts: subprocesses" "this machine has no Landlock"
fi

done_testing
