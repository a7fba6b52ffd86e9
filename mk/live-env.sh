# shellcheck shell=sh
# apply_live_settings exports ~/.config/ct/live.env, if it exists. What was set when this was sourced wins.
live_settings=$(env | grep -E '^(CT_(COMFYUI|TORCH_BACKEND|CACHE)|COMFY_TEST_(TORCH|PYTHON)_VERSION)=' || :)

apply_live_settings() {
	set -a
	# shellcheck source=/dev/null
	[ ! -f "$HOME/.config/ct/live.env" ] || . "$HOME/.config/ct/live.env"
	set +a
	while IFS= read -r setting; do
		[ -z "$setting" ] || export "${setting?}"
	done <<END
$live_settings
END
}
