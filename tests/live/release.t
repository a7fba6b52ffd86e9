#!/bin/sh
# The release level, and ct-diff --since, on a repository that is made here.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"
# shellcheck source=tests/lib/manual.sh
. "$root/tests/lib/manual.sh"
# shellcheck source=tests/lib/rules.sh
. "$root/tests/lib/rules.sh"

export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_COMMITTER_NAME=test EMAIL=test@example.invalid
pack=Tone-Pack

commit() {
	git -C $pack add .
	git -C $pack commit -q -m change
}

healthy() {
	mkdir -p $pack/src $pack/tests/data $pack/web
	git -C $pack init -q
	cp "$root/tests/packs/tone/nodes.py" $pack/src/
	printf '%s\n' 'from .src.nodes import Tone' 'NODE_CLASS_MAPPINGS = {"Tone": Tone}' >$pack/__init__.py
	echo '{}' >$pack/tests/data/gains.json
	printf '# for developers\ntests/\n' >$pack/.comfyignore
	printf '%s\n' '[project]' 'name = "tone-pack"' 'version = "1.0.0"' 'urls.Repository = "https://example.invalid/tone"' \
		'[tool.comfy]' 'PublisherId = "test"' 'requires-comfyui = ">=0.3.64"' >$pack/pyproject.toml
	example config-release >$pack/comfy-test.toml
	commit
	exits 0 ct-run $pack
	json run/results.json '[.comfyui_version, .pack.name, .executed_nodes, [.levels[].findings[]]]' '["0.3.64","tone-pack",["Tone"],[]]'
	no_file "$(jq -r .facts.pack_dir run/steps/install.json)/tests"
}
check "a pack that ships all it needs passes, on the oldest ComfyUI that it admits" healthy

faulty() {
	printf '[test]\nlevels = ["release"]\n' >$pack/comfy-test.toml
	cat >>$pack/__init__.py <<'END'
import os, sys
sys.path.insert(0, os.path.dirname(__file__))
from src.nodes import PITCH
FONT = os.path.join("custom_nodes", "Tone-Pack", "font.ttf")
def later():
    from .extra import more
    return eval(more)
def allowed(text):
    return eval(text)  # noqa: S307
END
	echo 'link.href = "extensions/Tone-Pack/panel.css"; // as on https://example.invalid/Tone-Pack' >$pack/web/panel.js
	printf '%s\n' 'torch>=99' 'transformers==4.0.0' 'humanize # for sizes' '-r more.txt' 'no-such-package' >$pack/requirements.txt
	echo 'raise SystemExit(1)' >$pack/install.py
	printf '%s\n' '[project]' 'name = "tone-pack"' 'dependencies = ["humanize", "numpy", "librosa", "comfyui-frontend-package<1"]' \
		'[tool.comfy]' 'requires-comfyui = "<0.1"' >$pack/pyproject.toml
	commit
	touch $pack/extra.py
	exits 1 ct-run -v $pack
	equal "$(findings release | sort | tr '\n' ,)" "$(printf '%s,' '__init__.py:5 common-module-name' '__init__.py:6 folder-name' \
		'__init__.py:8 not-shipped' '__init__.py:9 publish-warns' \
		'pyproject.toml:null dependency-not-installed' 'pyproject.toml:null registry-metadata' \
		'pyproject.toml:null version-constraint' 'requirements.txt:1 manager-skips' \
		'requirements.txt:2 manager-skips' 'requirements.txt:4 manager-fails' 'web/panel.js:1 folder-name')"
	has out 'extra.py is imported here, but was never added to git'
	has out 'Manager up to 4.3 fails on "-r more.txt"'
	has out 'requires-comfyui is "<0.1", and this run tested'
	has out 'comfyui-frontend-package is "<1", and this run tested'
	has out 'only [project] dependencies names librosa, and'
	json run/steps/install.json '.facts.packages | has("humanize")' true
}
check "names that it counts on, a file that was never added, and what Manager makes of its requirements" faulty

dropped() {
	git -C $pack reset -q --hard HEAD~1
	printf '[test]\nlevels = ["release"]\n' >$pack/comfy-test.toml
	echo 'import pathlib; GAINS = (pathlib.Path(__file__).parent / "tests/data/gains.json").read_text()' >>$pack/__init__.py
	exits 1 ct-run $pack
	has out 'tests/data/gains.json is named here, but is dropped by line 2 of .comfyignore'
	json run/results.json '[.levels[].status]' '["pass","fail","fail"]'
}
check "an import that fails for a file which .comfyignore drops is explained" dropped

untracked() {
	echo 'from . import extra' >>$pack/__init__.py
	printf '[test]\nlevels = ["registration"]\n' >$pack/comfy-test.toml
	exits 0 ct-run $pack
	equal "$(findings registration)" 'extra.py:null untracked-import'
}
check "without the level, an imported file that git does not track is a warning" untracked

since() {
	git -C $pack tag v1.4.0
	echo 'Tone.RETURN_TYPES = ("AUDIO",)' >>$pack/__init__.py
	example since >since.sh
	mkdir tmp
	exits 1 env TMPDIR="$PWD/tmp" sh -c "cd $pack && sh ../since.sh"
	equal "$(head -n 1 out)" 'Breaking changes (2)'
	lacks out 'not run'
	prints_nothing ls tmp
}
check "ct-diff --since leads with what breaks, and leaves nothing behind" since
done_testing
