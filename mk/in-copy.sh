#!/bin/sh
# Run a command in a clean copy of the source. Objects lie beside their sources, so a build with
# other flags needs one.
set -eu
copy=$(mktemp -d "${TMPDIR:-/tmp}/ct-copy.XXXXXX")
trap 'rm -rf "$copy"' EXIT
trap 'exit 130' INT TERM
chmod 755 "$copy"
for entry in * .[!.]*; do
	case $entry in
	.git | bin | *-results | .*_cache) ;;
	.tools) ln -s "$PWD/.tools" "$copy/.tools" ;;
	*) cp -R "$entry" "$copy/" ;;
	esac
done
export ORIGIN="$PWD"
cd "$copy"
make -s clean
"$@"
