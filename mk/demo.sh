#!/bin/sh
# Test the demo pack on the real ComfyUI.
set -eu
# shellcheck source=mk/live-env.sh
. mk/live-env.sh
apply_live_settings
exec bin/ct-run -d demo-results tests/demo
