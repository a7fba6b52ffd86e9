#!/bin/sh
# ct-cover: which nodes a pack has, and which its workflows use.
# shellcheck source=tests/lib/init.sh
. "$(dirname "$0")/../lib/init.sh"

step=run/steps/coverage.json

# source_is LINE...: a new pack with this __init__.py.
source_is() {
	new_pack workflows/core.json
	printf '%s\n' "$@" >pack/__init__.py
	configure '[test]' 'levels = ["coverage"]'
}

covers() {
	exits 0 ct-init pack
	exits "$1" ct-cover
}

# reads NAMES LINE...: this source has exactly these nodes.
reads() {
	names=$1
	shift
	source_is 'class A: pass' 'class B: NAME = "Bee"' "$@"
	mkdir pack/sub
	echo 'NODE_CLASS_MAPPINGS = {"Inner": object}' >pack/sub/inner.py
	printf '%s\n' 'from .. import M, A' 'def names(): return [' '"Low"]' 'M[names()[0]] = A' >pack/sub/low.py
	covers 1
	json $step '[(.facts.unused | join(",")), .facts.unchecked[]] | join(" ")' "$names"
}

# cannot_read RULE LINE...: the level is skipped, with a warning that names a place.
cannot_read() {
	rule=$1
	shift
	source_is 'import os, importlib' 'NODE_CLASS_MAPPINGS = M = {}' "$@"
	covers 0
	json $step '[.status, .findings[0].rule, .findings[0].file] | join(" ")' "skipped $rule __init__.py"
	has out 'after ct-register'
}

check 'a literal, with no mapping in comments or strings' reads 'One,节点' \
	'# NODE_CLASS_MAPPINGS = {"No": A}' 'NODE_CLASS_MAPPINGS: dict = {"One": A, "节点": B}' '"NODE_CLASS_MAPPINGS = 1"'
check 'merged from modules' reads 'Inner,One,Two' 'from .sub import inner' \
	'NODE_CLASS_MAPPINGS = {**inner.NODE_CLASS_MAPPINGS} | dict(One=A)' 'NODE_CLASS_MAPPINGS.update({"Two": B})'
check 'a star import' reads Inner 'from .sub.inner import *'
check 'a module that is not imported has no say' reads One 'NODE_CLASS_MAPPINGS = {"One": A}'
check 'modules named in a list' reads Inner 'import importlib' 'NODE_CLASS_MAPPINGS = {}' 'for name in ["inner"]:' \
	'  try: NODE_CLASS_MAPPINGS |= importlib.import_module(f".sub.{name}", __name__).NODE_CLASS_MAPPINGS' \
	'  except ImportError: pass'
check 'computed names' reads 'A (x),Bee (x)' 'def full(name): return "{} (x)".format(name)' \
	'NODE_CLASS_MAPPINGS = {full(getattr(c, "NAME", None) or c.__name__): c for c in (B,)}' \
	'NODE_CLASS_MAPPINGS = {full(A.__name__): A, **NODE_CLASS_MAPPINGS}'
check 'a decorator' reads Deco 'NODE_CLASS_MAPPINGS = {}' 'def node(name):' '  def add(cls):' \
	'    NODE_CLASS_MAPPINGS[name] = cls' '    return cls' '  return add' '@node("Deco")' 'class C: pass'
check 'functions end where Python ends them' reads 'Next,Doc,Sum,Low' 'NODE_CLASS_MAPPINGS = M = {}' \
	'TEXT = """' 'def quoted():' '"""' 'def doc(' '):' '  """' 'M["InText"] = A' '  """' '# "' '  return "Doc"' \
	"def sum(): return 'S' + \\" '"um"' 'def lines(): return 1' 'M["Next"] = M[doc()] = M[sum()] = A' 'from .sub.low import *'
check 'a function whose name Python normalizes' reads Micro 'def µ(): return "Micro"' 'NODE_CLASS_MAPPINGS = {µ(): A}'
check 'a node that is taken out again, or switched off' reads One 'NODE_CLASS_MAPPINGS = {"One": A, "Two": B}' \
	'del NODE_CLASS_MAPPINGS["Two"]' 'DEBUG = False' 'if DEBUG: NODE_CLASS_MAPPINGS["Debug"] = A'
check 'only the V3 nodes that are listed' reads Listed 'from comfy_api.latest import io' 'class V(io.ComfyNode):' \
	'  ID = "Unlisted"' '  @classmethod' '  def define_schema(cls): return io.Schema(node_id=cls.ID)' \
	'class W(V): ID = "Listed"' 'class E:' '  async def get_node_list(self): return [W]' \
	'async def comfy_entrypoint(): return E()'
check 'a mapping that is only printed, logged or counted' reads One 'import json, logging' \
	'NODE_CLASS_MAPPINGS = M = {"One": A}' 'print(M, len(M), ", ".join(M), "{}".format(M), json.dumps(M))' \
	'logging.info("%s", M)' 'logging.getLogger("x").info("%s", M)' 'print(*unknown(), M)'
check 'outside code that is given something else' reads One 'import lib' 'NODE_CLASS_MAPPINGS = {"One": A}' \
	'lib.use(A, list(NODE_CLASS_MAPPINGS), lambda: len(NODE_CLASS_MAPPINGS))'

# derived CHECK WANTED LINE: a V3 node takes the schema s of its base, and changes it by this line.
derived() {
	"$1" "$2" 'import dataclasses, lib, os' 'from comfy_api.latest import io' 'class V(io.ComfyNode):' \
		'  @classmethod' '  def define_schema(cls): return io.Schema("V")' 'class W(V):' '  @classmethod' \
		'  def define_schema(cls):' '    s = V.define_schema()' "    $3" '    return s' 'class E:' \
		'  async def get_node_list(self): return [W]' 'async def comfy_entrypoint(): return E()' \
		'NODE_CLASS_MAPPINGS = None'
}
for line in 's.node_id = "VW"' 's.node_id += "W"' 'setattr(s, "node_id", "VW")' 's = dataclasses.replace(s, node_id="VW")'; do
	check "a schema after $line" derived reads VW "$line"
done
for line in 'lib.rename(s)' 's = lib.schema("W")' 'if os.name == "nt": s.node_id = "W"' 'setattr(s, lib.key, "W")'; do
	check "no guess at a schema after $line" derived cannot_read nodes-unreadable "$line"
done
for line in 'lib.add(M)' 'lib.add(to=M)' 'lib.add(*lib.more, to=M)' 'lib.add({"to": [M]})' 'lib.add(M.update)' \
	'lib.add(globals())' 'lib.add(sys.modules[__name__])' 'lib.each(lambda name: M.update({name: object}))' \
	'lib.target = M' 'lib.targets["x"] = M' 'dict.update(M, One=object)'; do
	check "no guess at a mapping after $line" cannot_read nodes-unreadable 'import lib, sys' "$line"
done

check 'a folder listing is not guessed' cannot_read nodes-unreadable 'for f in os.listdir("."): M[f] = object'
check 'nor what unknown modules register' cannot_read nodes-unreadable 'importlib.import_module(os.environ["X"])'
check 'nor a file that does not compile' cannot_read nodes-unreadable 'def ('
check 'nor a function that does not' cannot_read nodes-unreadable 'def add(): M["Broken"] =' 'add()'
check 'nor a condition' cannot_read node-undecided 'if os.name == "nt": M["Windows"] = object'
check 'nor an early return' cannot_read node-undecided 'def add():' '  if os.name == "nt": return' \
	'  M["Unix"] = object' 'add()'
check 'nor a removal' cannot_read node-undecided 'M["One"] = object' 'if os.name == "nt": M.pop("One")'

runs_nothing() {
	source_is 'open("ran", "w")' 'while True: pass' 'NODE_CLASS_MAPPINGS = {"One": object}'
	covers 1
	has out 'One is in no workflow'
	prints_nothing find . -name ran -o -name __pycache__
}
check 'the source is not executed' runs_nothing

agrees_with_registration() {
	tab=$(printf '\t')
	grep -v injects_directly "$root/tests/packs/registration/EXPECT.tsv" | grep "^[^$tab]*${tab}0$tab" >registering
	while IFS=$tab read -r name _ nodes _; do
		python3 -B "$root/lib/share/tools/read_nodes.py" "$root/tests/packs/registration/$name" >nodes
		json nodes '[.gap // empty, (.nodes | keys[])] | join(",")' "$nodes"
	done <registering
}
check 'the source gives the nodes that register' agrees_with_registration

uses_registration() {
	source_is 'import os' 'NODE_CLASS_MAPPINGS = {name: object for name in os.listdir(".")}'
	covers 0
	echo '{"status": "pass", "facts": {"nodes": ["Found"]}}' >run/steps/registration.json
	exits 1 ct-cover
	json $step '[.facts.nodes_from, .facts.unused[]] | join(" ")' 'registration Found'
}
check 'a passed registration gives the nodes' uses_registration

without_nodes() {
	source_is 'NODE_CLASS_MAPPINGS = {}'
	covers 1
	has out '[no-nodes]'
	: >pack/script.js
	covers 0
	json $step .status skipped
}
check 'no nodes fail, unless there are scripts' without_nodes

counts_live_nodes() {
	source_is 'NAMES = "Top", "Muted", "Bypassed", "Deep", "Off", "Idle", "Grouped", "Ungrouped", "Api"' \
		'NODE_CLASS_MAPPINGS = {name: object for name in NAMES}'
	configure '[test.workflows]' 'cpu = ["editor"]'
	echo '{"1": {"class_type": "Api", "inputs": {}}}' >pack/workflows/api.json
	echo '{' >pack/workflows/torn.json
	cat >pack/workflows/editor.json <<-'END'
		{"links": [], "nodes": [{"type": "Top", "mode": 0}, {"type": "Muted", "mode": 2}, {"type": "Bypassed", "mode": 4},
		  {"type": "outer"}, {"type": "off", "mode": 4}, {"type": "workflow>used"}],
		 "definitions": {"subgraphs": [{"id": "outer", "nodes": [{"type": "inner"}, {"type": "Muted", "mode": 2}]},
		  {"id": "inner", "nodes": [{"type": "Deep"}, {"type": "outer"}]},
		  {"id": "off", "nodes": [{"type": "Off"}]}, {"id": "idle", "nodes": [{"type": "Idle"}]}]},
		 "extra": {"groupNodes": {"used": {"nodes": [{"type": "Grouped"}]}, "idle": {"nodes": [{"type": "Ungrouped"}]}}}}
	END
	covers 1
	json $step '.facts.unused | join(",")' Muted,Bypassed,Off,Idle,Ungrouped
	has out 'not counted: workflows/torn.json'
}
check 'subgraphs, groups and unselected workflows count; muted and bypassed nodes do not' counts_live_nodes

# value STATUS WANTED SAVED: the level's status when the config wants this and a node saves that.
value() {
	source_is 'class N:' '  @classmethod' '  def INPUT_TYPES(cls): return {"optional": {"last": ("FLOAT",)}, "required": {' \
		'    "image": ("IMAGE",), "seed": ("INT", {}), "text": ("STRING", {"forceInput": True}),' \
		'    "file": (listing(),), "mode": (["a", "b"],)}}' 'NODE_CLASS_MAPPINGS = {"My.Node": N}'
	configure '[test.coverage.inputs]' "\"My.Node\".$2"
	echo "{\"links\": [], \"nodes\": [{\"type\": \"My.Node\", \"widgets_values\": $3}]}" >pack/workflows/editor.json
	echo '{"1": {"class_type": "My.Node", "inputs": {"mode": "api"}}}' >pack/workflows/api.json
	covers "$([ "$1" = fail ] && echo 1 || echo 0)"
	json $step .status "$1"
	[ $# = 3 ] || has out "$4"
}
check 'values in both formats' value pass 'mode = ["a", "api"]' '[1, "fixed", "b", "a", 2]'
check "another input's value does not count" value fail 'mode = ["b"]' '[1, "fixed", "b", "a", 2]' 'mode = "b" is in no'
check 'a number equals itself with a point' value pass 'last = [2.0]' '[1, "fixed", "b", "a", 2]'
check "an older frontend's value for a socket, which beside a seed the editor keeps" \
	value skipped 'mode = ["a"]' '[1, "fixed", "", "b", "a", 2]' value-undecided
check 'values by name' value pass 'mode = ["a"]' '{"mode": "a"}'
check 'names beside the positions' value pass 'mode = ["a"]' '[1, "a"], "widgets_values_named": {"mode": "a"}'
check 'a list that does not fit is not guessed at' value skipped 'mode = ["a"]' '[1, "a"]' value-undecided
check 'but cannot hold what it lacks' value fail 'mode = ["b"]' '[1, "a"]'
check 'a misspelt input' value fail 'mdoe = ["api"]' '[]' 'did you mean mode?'

demo_is_covered() {
	exits 0 ct-init -d demo-run "$root/tests/demo"
	exits 0 ct-cover -d demo-run
	json demo-run/steps/coverage.json .status pass
}
check 'the demo pack passes' demo_is_covered

done_testing
