#!/bin/sh
# usage: test.sh plan|run|show
# The action's inputs arrive in variables, and no shell ever reads them as code.
set -eu
step=$1
command -v ct-run >/dev/null || { echo "ct is not on PATH; use the setup action first" >&2 && exit 2; }

# The environments link to the Pythons that uv fetched, so those are cached with them.
export CT_DIR="$RUNNER_TEMP/ct-run" CT_CACHE="$RUNNER_TEMP/ct-cache"
export UV_PYTHON_INSTALL_DIR="$CT_CACHE/uv-python"
export COMFY_TEST_RUN_URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID"

set --
while IFS= read -r argument; do
	[ -z "$argument" ] || set -- "$@" "$argument"
done <<EOF
$(printf '%s\n' "${INPUT_OPTIONS-}" | sed 's/^[[:space:]]*//; s/[[:space:]]*$//')
EOF
[ -z "${INPUT_SHARD-}" ] || set -- "$@" --shard "$INPUT_SHARD"
set -- "$@" -- "${INPUT_PACK:-.}"

# An upload replaces any of its name, which is right only for another attempt at this very step.
job=$(printf '%s\n' "${GITHUB_JOB-}" "${MATRIX_INDEX-}" "$@" | git hash-object --stdin | cut -c 1-12)

# built KIND: a digest of the cache's entries of that kind.
built() {
	for record in "$CT_CACHE/$1"/*/entry.json; do echo "$record"; done | git hash-object --stdin
}

case $step in
plan)
	ct-init "$@"
	echo "artifact=ct-run-${INPUT_NAME:-results}-$(jq -r .lane "$CT_DIR/plan.json")-$job" >>"$GITHUB_OUTPUT"
	# ct itself decides what in a cache still fits. The key only says when another is worth keeping.
	wishes=$(jq -c '[.ct_version, .lane, .comfyui, .frontend, .python, .torch, .extra_pip_indices]' "$CT_DIR/plan.json")
	digest=$(echo "$wishes" | git hash-object --stdin)
	echo "key=ct-envs-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$digest-$(date -u +%G-%V)" >>"$GITHUB_OUTPUT"
	jq -r --arg job "$job" '.since.commit // empty | "old-side-key=ct-old-side-\(.)-\($job)"' "$CT_DIR/plan.json" >>"$GITHUB_OUTPUT"
	echo "run=$CT_DIR" >>"$GITHUB_OUTPUT"
	;;
run)
	status=0
	ct-run "$@" || status=$?
	if [ "$(jq -r .status "$CT_DIR/steps/install.json" 2>/dev/null)" = pass ]; then
		# A key is saved only once, so it ends in what was built: a new torch or requirement gives a new one.
		echo "key=${PLANNED_KEY-}-$(built bases)" >>"$GITHUB_OUTPUT"
	fi
	if [ -n "${PLANNED_OLD_SIDE_KEY-}" ] && [ -d "$CT_CACHE/old-sides" ]; then
		echo "old-side-key=$PLANNED_OLD_SIDE_KEY-$(built old-sides)" >>"$GITHUB_OUTPUT"
	fi
	# A job's summary can hold no picture, only the address of one.
	if [ -f "$CT_DIR/since/changes.png" ]; then
		cp "$CT_DIR/since/changes.png" "$RUNNER_TEMP/ct-changes-$job.png"
		echo "picture=$RUNNER_TEMP/ct-changes-$job.png" >>"$GITHUB_OUTPUT"
	fi
	exit "$status"
	;;
show) echo "[![Before, after and the difference]($PICTURE_URL)]($PICTURE_URL)" >>"$GITHUB_STEP_SUMMARY" ;;
*) echo "usage: test.sh plan|run|show" >&2 && exit 2 ;;
esac
