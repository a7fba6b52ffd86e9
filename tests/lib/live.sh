# shellcheck shell=sh
# The harness for tests on the real ComfyUI. It keeps the user's settings and cache, since an
# environment takes minutes to build.
# shellcheck source=mk/live-env.sh
. "$(dirname "$0")/../../mk/live-env.sh"
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
unset CT_CACHE PYTHONDONTWRITEBYTECODE
apply_live_settings
