#!/bin/sh
# The benchmarks of ct-performance(7). comfy-test is installed for them, and removed after them.
set -eu
# shellcheck source=mk/live-env.sh
. mk/live-env.sh
apply_live_settings
unset PYTHONDONTWRITEBYTECODE
PATH=$PATH:$PWD/.tools/bin

tools=$(mktemp -d)
trap 'rm -rf "$tools"' EXIT
trap 'exit 130' INT TERM
uv venv --quiet "$tools"
uv pip install --quiet --compile-bytecode --python "$tools" 'comfy-test[screenshot]==0.4.14' playwright==1.66.1
"$tools/bin/python" -Bu tests/bench/main.py
