# shellcheck shell=sh
# Small packs for the tests of ct-init.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

graph='{"1": {"class_type": "Sample", "inputs": {"seed": 18446744073709552000, "x": NaN, "y": 1.0}}}'
case $(uname) in
Darwin) platform=macos ;;
*) platform=linux ;;
esac
export platform GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1

# new_pack FILE...: enter a new folder, and make pack/ there with a workflow of its own in each file.
new_pack() {
	cd "$(mktemp -d "$scratch/case.XXXXXX")" || return
	mkdir pack
	: >pack/__init__.py
	for file in "$@"; do
		mkdir -p "$(dirname "pack/$file")"
		count=$((${count:-0} + 1))
		printf '%s' "{\"$count${graph#???}" >"pack/$file"
	done
}

# configure LINE...
configure() {
	printf '%s\n' "$@" >pack/comfy-test.toml
}

# selects NAMES [OPTION]...: the plan selects exactly these, separated by commas.
selects() {
	names=$1
	shift
	exits 0 ct-init "$@" pack
	json run/plan.json '[.workflows[] | select(.selected).name] | join(",")' "$names"
}

# refuses TEXT ARGUMENT...: status 2, a single line that has the text, and no run directory.
refuses() {
	text=$1
	shift
	exits 2 ct-init "$@"
	has err "$text"
	equal "$(grep -c '' err)" 1
	no_file run
}
