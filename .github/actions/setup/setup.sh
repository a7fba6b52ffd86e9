#!/bin/sh
# usage: setup.sh key|install
set -eu
cd "$(dirname "$0")/../../.."
prefix=$RUNNER_TEMP/ct

case $1 in
key)
	sources=$(find Makefile mk src lib man -type f ! -name '*.o' -exec cksum {} + | sort | git hash-object --stdin)
	echo "key=ct-build-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$sources" >>"$GITHUB_OUTPUT"
	;;
install)
	# In a copy, since this checkout may lie inside the pack.
	copy=$(mktemp -d "$RUNNER_TEMP/ct-build.XXXXXX")
	trap 'rm -rf "$copy"' EXIT
	cp -Rp Makefile mk src lib man "$copy"
	# A cached build still needs the system's packages.
	PATH=$PATH:$prefix/share/ct/bin sh "$copy/mk/setup.sh" run
	[ -x "$prefix/bin/ct-run" ] || make -s -C "$copy" -j "$(getconf _NPROCESSORS_ONLN)" install PREFIX="$prefix"
	echo "$prefix/bin" >>"$GITHUB_PATH"
	;;
*) echo "usage: setup.sh key|install" >&2 && exit 2 ;;
esac
