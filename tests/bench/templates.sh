#!/bin/sh
# ComfyUI's own templates on stand-ins, as ct-performance(7) describes.
set -eu
# shellcheck source=mk/live-env.sh
. mk/live-env.sh
apply_live_settings
unset PYTHONDONTWRITEBYTECODE
PATH=$PATH:$PWD/.tools/bin
exec python3 -Bu tests/bench/templates.py
