# shellcheck shell=sh
# The harness for tests on the real ComfyUI. It keeps the user's settings and cache, since an
# environment takes minutes to build.
live_settings=$(env | grep -E '^(CT_(COMFYUI|TORCH_BACKEND|CACHE)|COMFY_TEST_(TORCH|PYTHON)_VERSION)=')
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
unset CT_CACHE PYTHONDONTWRITEBYTECODE
set -a
# shellcheck source=/dev/null
[ ! -f "$HOME/.config/ct/live.env" ] || . "$HOME/.config/ct/live.env"
set +a
while IFS= read -r setting; do
	[ -z "$setting" ] || export "${setting?}"
done <<END
$live_settings
END
