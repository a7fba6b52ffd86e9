#!/bin/sh
# Which Python the programs take.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

mkdir -p pack/workflows shims
printf 'class Node: INPUT_TYPES = classmethod(lambda cls: {})\nNODE_CLASS_MAPPINGS = {"Node": Node}\n' >pack/__init__.py
echo '{"1": {"class_type": "Node", "inputs": {}}}' >pack/workflows/one.json
printf '[test]\nlevels = ["syntax", "coverage"]\n' >pack/comfy-test.toml

# counted NAME PROGRAM: each start adds a line to NAME.starts.
counted() {
	printf '#!/bin/sh\necho "$*" >>"%s/%s.starts"\nexec "%s" "$@"\n' "$PWD" "$1" "$2" >"shims/$1"
	chmod +x "shims/$1"
}
counted python3 "$python"
counted uv "$(command -v uv)"
PATH=$scratch/shims:$PATH

static_run() {
	: >python3.starts
	: >uv.starts
	exits 0 ct-run "$@" pack
	json run/steps/syntax.json .status pass
}

by_default() {
	static_run
	has python3.starts toml_json.py
	has uv.starts 'python find'
}

same_for_coverage() {
	counted chosen "$python"
	static_run --python shims/chosen
	has chosen.starts compile_files.py
	has chosen.starts read_nodes.py
}

without_uv() {
	mkdir -p bare/bin bare/lib
	cp "$root/bin/ct-cover" bare/bin
	cp -R "$root/lib/share" bare/lib
	ln -s "$(command -v git)" bare/bin
	: >chosen.starts
	exits 0 env PATH="$scratch/bare/bin" ct-cover
	has chosen.starts read_nodes.py
}

if python3 -c 'import tomllib' 2>/dev/null; then
	check "python3 reads the config, and uv chooses the Python to compile with" by_default
	check "coverage reads the pack with the Python that compiles it" same_for_coverage
	check "also on a machine without uv" without_uv
else
	skip "the choice of a Python" "python3 is older than 3.11"
fi
done_testing
