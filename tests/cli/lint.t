#!/bin/sh
# ct-lint's Python levels: compiling, lanes, the config, and the rules about whole files.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/lib/rules.sh
. "$root/tests/lib/rules.sh"

# new_pack LINE...: of its __init__.py.
new_pack() {
	rm -rf pack
	mkdir -p pack/lib
	: >pack/requirements.txt
	printf '%s\n' "$@" >pack/__init__.py
}

configure() {
	printf '%s\n' "$@" >pack/comfy-test.toml
}

# lint STATUS LEVEL
lint() {
	exits 0 ct-init pack
	exits "$1" ct-lint "$2"
}

severities() {
	json run/steps/syntax.json '[.findings[] | "\(.line) \(.severity)"] | join(", ")' "$1"
}

compiling() {
	new_pack 'open("ran", "w")'
	printf 'x = 1\nreturn x\n' >'pack/lib/-a b é.py'
	printf 'def (\n' >pack/ignored.py
	echo ignored.py >pack/.gitignore
	lint 1 syntax
	has out 'lib/-a b é.py:2: error: '
	finds compile syntax 'lib/-a b é.py'
	spares compile syntax ignored.py
	spares python-unavailable syntax null
	spares no-manifest syntax null
	prints_nothing find pack -name ran -o -name __pycache__
}
check "a file that does not compile fails, unless git ignores it; none is run" compiling

encodings() {
	new_pack 'from . import bom, latin, gbk'
	printf '\357\273\277x = 1\r\nx.cuda()\r\nx.cuda()  # ct: ignore[cuda-device]\r\n' >pack/bom.py
	printf '# coding: latin-1\nprint("caf\351")\nx.cuda()\n' >pack/latin.py
	printf '# coding: gbk\nprint("\326\320")\n' >pack/gbk.py
	printf 'x = "caf\351"\n' >pack/undeclared.py
	lint 1 syntax
	equal "$(findings syntax | tr '\n' ' ')" \
		'bom.py:2 cuda-device gbk.py:2 non-cp1252 latin.py:3 cuda-device undeclared.py:1 compile '
}
check "byte order marks and coding lines are read as Python reads them" encodings

scanner_comments() {
	new_pack '# ast-grep-ignore' '' 'from .lib import a' 'x.cuda()'
	printf '%s\n' 'x.cuda()  # ast-grep-ignore' '# ast-grep-ignore: cuda-device' 'y.cuda()' >pack/lib/a.py
	lint 0 syntax
	equal "$(findings syntax | tr '\n' ' ')" '__init__.py:4 cuda-device lib/a.py:1 cuda-device lib/a.py:3 cuda-device '
}
check "comments for the pack's own ast-grep hide nothing" scanner_comments

# long_file LINES: 3.2 MB or so.
long_file() {
	echo 'x.cuda()'
	yes 'row = 123456789' | head -n $(($1 - 1))
}

long_files() {
	new_pack 'from . import at_limit, past_limit'
	long_file 200000 >pack/at_limit.py
	long_file 200001 >pack/past_limit.py
	for _ in first again; do
		lint 0 syntax
		finds cuda-device syntax at_limit.py
		equal "$(grep -o '[a-z_]*.py is not checked.*' err)" \
			'past_limit.py is not checked: it has more than 200000 lines and 3 MB'
	done
}
check "a file that is too long for ast-grep is named" long_files

absent_python() {
	new_pack 'def ('
	configure '[test]' 'python_version = "3.99"'
	lint 0 syntax
	finds python-unavailable syntax null
	finds python-unavailable syntax __init__.py
	has out 'Python 3.99 is not installed'
	exits 0 ct-init --python python3 pack
	exits 1 ct-lint syntax
}
check "without the Python under test, another's complaints are warnings; --python is used" absent_python

newer_python() {
	new_pack 'match 1:' '    case _: pass'
	configure '[test]' 'python_version = "3.7.99"'
	lint 1 syntax
	has out 'Python 3.7.99 cannot compile __init__.py'
}
check "a newer Python that stands in does not let newer syntax pass" newer_python

environment_inside() {
	new_pack ''
	mkdir -p pack/env311/lib
	: >pack/env311/pyvenv.cfg
	echo 'print "old"' >pack/env311/lib/old.py
	lint 0 syntax
	json run/steps/syntax.json .facts.files 1
}
check "a virtual environment in the pack's folder is not checked" environment_inside

lanes() {
	new_pack 'x.cuda()' 'print("✓")'
	lint 0 syntax
	severities '1 warning, 2 warning'
	configure '[test.lanes]' 'lanes = ["windows-cuda"]'
	lint 1 syntax
	severities '1 warning, 2 error'
	configure '[test.lanes]' 'lanes = ["macos-desktop"]'
	lint 1 syntax
	severities '1 error, 2 warning'
}
check "a finding is an error on the lanes that it breaks" lanes

callers() {
	new_pack 'def called(x): x.cuda()' \
		'def never(x): x.cuda()' \
		'def when_able(x): x.cuda()' \
		'def from_dead_code(x): x.cuda()' \
		'class Unused(nn.Module):' '    def forward(self, x): from_dead_code(x.cuda())' \
		'class Node:' '    FUNCTION = "run"' '    def run(self, x):' \
		'        called(x.cuda())' \
		'        if torch.cuda.is_available():' '            when_able(x)' \
		'NODE_CLASS_MAPPINGS = {"Node": Node}'
	configure '[test.lanes]' 'lanes = ["linux-cpu"]'
	lint 1 syntax
	severities '1 error, 10 error'
	configure ''
	lint 0 syntax
	severities '1 warning, 10 warning'
	configure '[test.lint]' 'warning = ["cuda-device"]'
	lint 0 syntax
	severities '1 warning, 2 warning, 3 warning, 4 warning, 6 warning, 10 warning'
}
check "code that nothing calls, or only a guarded caller, is reported only on request" callers

library() {
	new_pack 'from .lib.model import (Net,' '    exported)' '__all__ = [' '    "exported"]' 'Net("configs/exported/a")'
	printf '%s\n' 'def exported(x): x.cuda()' 'class Net:' '    def forward(self, x):' \
		'        x.cuda()' '        if self.window:' '            x.cuda()' '            return x' \
		'        x.cuda()' >pack/lib/model.py
	configure '[test.lanes]' 'lanes = ["linux-cpu"]'
	lint 1 syntax
	severities '4 error'
}
check "in a library, only CUDA that no branch avoids breaks a lane" library

imports() {
	new_pack 'import on_path' 'from .lib import (a as b,' '    c)' 'import_module(f".found.{name}", __name__)'
	mkdir pack/found pack/src
	for file in lib/a lib/b lib/c found/d src/on_path src/node src/train; do
		echo 'x.cuda()' >"pack/$file.py"
	done
	echo 'NODE_CLASS_MAPPINGS = {}' >>pack/src/node.py
	lint 0 syntax
	json run/steps/syntax.json '[.findings[].file] | join(" ")' \
		'found/d.py lib/a.py lib/c.py src/node.py src/on_path.py'
}
check "rules follow relative, absolute and computed imports" imports

config() {
	new_pack 'sys.path.append("/home/me")'
	configure '[test.lint]' 'ignore = ["abs-paths"]' 'error = "sys-path"'
	lint 1 warnings
	json run/steps/warnings.json '[.findings[] | .rule, .severity] | join(" ")' 'sys-path error'
	configure '[test.lint]' 'ignore = ["abs-path"]'
	exits 2 ct-init pack
	has err 'did you mean "abs-paths"?'
	configure '[test.lint]' 'ignore = ["layout"]' 'error = ["layout"]'
	exits 2 ct-init pack
	has err 'both ignored and an error'
}
check "[test.lint] drops and promotes rules, and refuses unknown ones" config

named_rules() {
	new_pack 'nn.Linear(1, 1)' 'torch.load(x)' 'torch.cuda.empty_cache()' 'sys.path.append(x)'
	lint 0 syntax
	json run/steps/syntax.json .findings '[]'
	rules='error = ["torch-load", "sys-path"]'
	configure '[test]' 'levels = ["syntax"]' '[test.lint]' "$rules" 'ignore = ["raw-layer"]'
	exits 1 ct-run pack
	json run/results.json '[.levels[].findings[].rule, .waived[].rule, .warnings]' '["torch-load","raw-layer",[]]'
	configure '[test]' 'levels = ["syntax", "hazards"]' '[test.lint]' "$rules"
	exits 1 ct-run pack
	json run/results.json '[.levels[] | [.findings[].rule]]' '[[],["torch-load"]]'
}
check "a rule on the use of torch is checked by default only if the config names it, and then once" named_rules

whole_files() {
	new_pack 'from . import nodes'
	rm pack/requirements.txt
	seq 100 | tee pack/nodes.py pack/lib/copy.py >/dev/null
	seq 99 | tee pack/lib/short.py pack/scratch.py >/dev/null
	touch pack/lib/a.safetensors pack/lib/small.bin
	lint 0 warnings
	finds layout warnings scratch.py
	spares layout warnings nodes.py
	finds weights warnings lib/a.safetensors
	spares weights warnings lib/small.bin
	finds duplicates warnings nodes.py
	spares duplicates warnings scratch.py
	exits 0 ct-lint syntax
	finds no-manifest syntax null
}
check "stray files, weights, copies and a missing manifest are warnings" whole_files

pack_wide() {
	new_pack 'def run():' '    for i in tqdm(cv2.ximgproc.x):' '        mm.throw_exception_if_processing_interrupted()'
	echo opencv-contrib-python >pack/requirements.txt
	lint 0 hazards
	json run/steps/hazards.json '.findings' '[]'
}
check "a contrib build and a check for interruption silence their rules" pack_wide

flood() {
	new_pack "$(seq 2000 | sed 's/.*/x&.cuda()/')"
	lint 0 syntax
	equal "$(grep -c . out)" 1
	has out '__init__.py:1: warning: '
	has out '[cuda-device] (and 1999 more like it)'
	exits 0 env CT_VERBOSITY=verbose ct-lint syntax
	equal "$(grep -c cuda-device out)" 2000
	json run/steps/syntax.json '.findings | length' 2000
}
check "the terminal gets a repeated finding once, and the step each place" flood

nothing() {
	new_pack ''
	echo '*.py' >pack/.gitignore
	lint 0 hazards
	json run/steps/hazards.json .status skipped
	exits 2 ct-lint install
	has err 'syntax, warnings, hazards'
}
check "nothing to check is skipped, and another program's level is refused" nothing

after_edit() {
	new_pack 'x.cuda()' 'from . import spoilt'
	echo 'return 1' | tee pack/mended.py >pack/still.py
	echo 'x = 1' >pack/spoilt.py
	lint 1 syntax
	echo 'x = 1' >pack/mended.py
	printf 'x.cuda()\nreturn 1\n' >pack/spoilt.py
	lint 1 syntax
	equal "$(findings syntax | tr '\n' ' ')" \
		'__init__.py:1 cuda-device spoilt.py:1 cuda-device spoilt.py:2 compile still.py:1 compile '
}
check "after an edit the findings are those of the files as they are" after_edit

for_scripts() {
	new_pack 'import flash_attn'
	printf '[cuda]\npackages = ["flash-attn"]\n' >pack/comfy-env.toml
	exits 0 ct-init pack
	exits 0 ct-lint --json syntax
	json out '[.status, .findings[].rule]' '["pass","cuda-package-import"]'
	equal "$(jq -c . out)" "$(jq -c . run/steps/syntax.json)"
	exits 1 ct-lint --json --strict syntax
	json out '.findings | length' 1
	has err 'fails on the 1 warning'
	configure '[test.lint]' 'ignore = ["cuda-package-import"]'
	exits 0 ct-init pack
	exits 0 ct-lint --strict syntax
}
check "--json prints only the step, and --strict fails on a warning that is not waived" for_scripts

accel() {
	configure '[test]' 'levels = ["accel"]'
	lint 1 syntax
	json run/plan.json '[.levels[].name]' '["syntax"]'
	severities '1 error'
	configure '[test]' 'levels = ["accel"]' '[test.lint]' 'warning = ["cuda-package-import"]'
	lint 0 syntax
	severities '1 warning'
}
check "comfy-test's level accel makes the import of a CUDA package an error" accel

done_testing
