# shellcheck shell=sh
# The harness for tests on the real ComfyUI. It keeps the user's settings and cache, since an
# environment takes minutes to build.
# shellcheck source=mk/live-env.sh
. "$(dirname "$0")/../../mk/live-env.sh"
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
unset CT_CACHE PYTHONDONTWRITEBYTECODE
# Two files run at once, so threads without work must sleep rather than spin.
export OMP_WAIT_POLICY=passive OPENBLAS_THREAD_TIMEOUT=4
apply_live_settings
