#!/bin/sh
# What the witness says of patches and late installs, in a stand-in for ComfyUI's loader.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

python3 -m venv --without-pip env
mkdir -p core/custom_nodes
cat >core/nodes.py <<'END'
import importlib.util, sys
NODE_CLASS_MAPPINGS = {}
HOOK = print
def sample(): pass
class Base:
    def run(self): pass
    @classmethod
    def describe(cls): pass
class Node(Base): pass
async def load_custom_node(path, ignore=()):
    spec = importlib.util.spec_from_file_location(path, path + "/__init__.py")
    sys.modules[path] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[path])
    return True
END
printf 'def blend(): pass\nclass Mask:\n    def grow(self): pass\n' >core/extra.py
echo 'from nodes import sample' >core/borrower.py
cat >core/main.py <<'END'
import asyncio, glob, runpy, sys
import nodes
class Server:
    def send(self): pass
nodes.server = Server()
packs = sys.path[0] + "/custom_nodes/"
for script in sorted(glob.glob(packs + "*/prestartup_script.py"), key=lambda path: "ct_witness" in path):
    runpy.run_path(script)
from ct_witness.observing import loading
loading.Imports(nodes, nodes.server)
for pack in ("other", "p"):
    asyncio.run(nodes.load_custom_node(packs + pack))
END

# boots CODE [OTHER_CODE [PRESTARTUP_CODE]]: the code of the packs p and other starts on line 2.
boots() {
	rm -rf core/custom_nodes/* boot.ndjson env/lib/*/site-packages/*
	mkdir core/custom_nodes/p core/custom_nodes/other "$(echo env/lib/*/site-packages)/old-1.0.dist-info"
	header='import functools, os, site, nodes; packages = site.getsitepackages()[0]'
	printf '%s\n' "$header" "$1" >core/custom_nodes/p/__init__.py
	printf '%s\n' "$header" "${2-}" >core/custom_nodes/other/__init__.py
	printf '%s\n' "$header" "${3-}" >core/custom_nodes/p/prestartup_script.py
	cp -R "$root/lib/share/server/ct_witness" core/custom_nodes
	CT_WITNESS_DIR=$scratch env/bin/python core/main.py
	lacks boot.ndjson patches_unseen
}

# says EXPECTED CODE...
says() {
	expected=$1
	shift
	boots "$@"
	jq -s . boot.ndjson >facts.json
	json facts.json 'map(select(.fact == "patched") | "\(.target) \(.pack)/\(.file):\(.line)") +
		map(select(.fact == "packages") | "\(.during) +\(.installed | join(",")) -\(.removed | join(","))") |
		join("; ")' "$expected"
}

here=p/__init__.py
check 'additions, settings, mappings and a value put back are nothing' says '' \
	'nodes.mine = nodes.HOOK = lambda: 0; nodes.NODE_CLASS_MAPPINGS["A"] = int; nodes.Node.describe = nodes.Node.describe'
check 'a wrapper with the name of the original' says "nodes.sample $here:2" \
	'nodes.sample = functools.wraps(nodes.sample)(lambda: 0)'
check "a partial that holds none of the pack's code" says "nodes.sample $here:2" \
	'nodes.sample = functools.partial(nodes.sample)'
check 'an inherited method' says "nodes.Node.run $here:2" 'nodes.Node.run = lambda self: 0'
check 'a class, by setattr' says "nodes.Node $here:2" 'setattr(nodes, "Node", type("Mine", (), {}))'
check 'a method of the server' says "server.PromptServer.instance.send $here:2" 'nodes.server.send = print'
check 'a computed name is placed at the definition' says "nodes.sample $here:2" \
	'vars(nodes)["sam" + "ple"] = functools.lru_cache(lambda: 0)'
check 'a module that the pack imports first' says "extra.blend $here:2; extra.Mask.grow $here:2" \
	'import extra; extra.blend = extra.Mask.grow = extra.mine = extra.Mask.mine = lambda: 0'
check "another pack's patch stays that pack's, also where it is imported anew" \
	says 'nodes.sample other/__init__.py:2' 'import borrower' 'nodes.sample = lambda: 0'
check 'a prestartup script that ran before the witness' says 'nodes.sample p/prestartup_script.py:2' \
	'' '' 'nodes.sample = lambda: 0; import borrower'
check 'a lazy object is not woken' says '' '' '' \
	'nodes.lazy = type("Lazy", (), {"__getattribute__": lambda *_: os._exit(9), "__call__": print})()'
check 'an upgrade during the import' says 'import +old 2.0 -old 1.0' \
	'os.rename(packages + "/old-1.0.dist-info", packages + "/old-2.0.dist-info")'
check 'an install by a prestartup script' says 'prestartup +new 1.0 -' '' '' 'os.mkdir(packages + "/new-1.0.dist-info")'

dumps_stacks() {
	rm -f stacks.txt
	boots 'import signal; signal.raise_signal(signal.SIGURG)'
	has stacks.txt 'custom_nodes/p/__init__.py", line 2'
}
check 'SIGURG has the stacks written down, and the pack goes on' dumps_stacks

# relations EXPECTED STATEMENT: the statement runs while a KeyError is handled.
relations() {
	boots "
import json, traceback; from ct_witness.observing import facts
try:
    try: {}[0]
    except KeyError as error: $2
except Exception as last:
    json.dump(facts.causes(traceback.TracebackException.from_exception(last)), open('causes.json', 'w'))"
	json causes.json 'map("\(.relation) \(.traceback | capture("(?<type>[A-Za-z]+Error)").type)") | join(", ")' "$1"
}
check 'the cause of an exception' relations 'cause KeyError' 'raise OSError from error'
check 'its context, and the members of a group' relations 'context KeyError, member OSError' \
	'raise ExceptionGroup("all", [OSError()])'
check 'but not a context that the pack hid' relations '' 'raise OSError from None'

parses_once() {
	seq 50 | sed 's/.*/class N&: pass/' >many.py
	CT_WITNESS_DIR=. PYTHONPATH=$root/lib/share/server:. exits 0 python3 - <<'END'
import sys, many
from ct_witness.observing.constructing import source_place
parses = []
sys.addaudithook(lambda event, details: event == "compile" and parses.append(details))
places = [source_place(getattr(many, f"N{number}")) for number in range(1, 51)]
print(places[-1], "after", len(parses), "parse")
END
	has out 'many.py", line 50 after 1 parse'
}
check "a file is parsed once, however many nodes are placed in it" parses_once

# gpu_says EXPECTED STATEMENTS: on a torch whose CUDA prints what is done to it.
gpu_says() {
	PYTHONPATH=$root/lib/share/server CT_WITNESS_DIR=. exits 0 python3 - <<END
import sys, types
from ct_witness.observing import gpu
def refuse(): raise RuntimeError
cuda = types.SimpleNamespace(is_initialized=lambda: True, max_memory_reserved=lambda: 7)
for name in "synchronize", "empty_cache", "reset_peak_memory_stats":
    setattr(cuda, name, lambda name=name: print(name))
sys.modules["torch"] = types.SimpleNamespace(cuda=cuda)
$2
END
	equal "$(xargs <out)" "$1"
}
check "the witness does not start CUDA" gpu_says '{}' \
	'cuda.is_initialized = bool; gpu.forget_peak(); gpu.release_memory(); print(gpu.account())'
check "a prompt's peak of VRAM is read once its kernels have ended" \
	gpu_says 'reset_peak_memory_stats synchronize {vram_peak_bytes: 7}' 'gpu.forget_peak(); print(gpu.account())'
check "a kernel's error is noted" gpu_says '{gpu_failed: True}' 'cuda.synchronize = refuse; print(gpu.account())'
check 'an allocator without statistics fails no prompt' gpu_says 'synchronize {}' \
	'cuda.max_memory_reserved = cuda.reset_peak_memory_stats = refuse; gpu.forget_peak(); print(gpu.account())'

signatures() {
	cat >changed.py <<'END'
import runpy, sys, types
def execute(app, dynprompt, caches, current_item): pass
def get_output_data(prompt_id, on_block): pass
def get_output_from_returns(return_values): pass
def merge_result_data(node, results): pass
def _async_map_node_over_list(prompt_id, unique_id, obj, input_data_all, func): pass
class PromptExecutor:
    def execute(self, graph, prompt_id): pass
print(runpy.run_path(sys.argv[1])["Hooks"](types.SimpleNamespace(**globals())).unfit())
END
	equal "$(python3 changed.py "$root/lib/share/server/ct_witness/observing/signatures.py")" "['execution.get_output_data']"
}
check "a hook is lost only when a parameter that it reads is gone" signatures

done_testing
