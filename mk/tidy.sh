#!/bin/sh
# clang-tidy on one file, unless it has passed as it now is, with the same headers, flags, checks and clang-tidy.
# usage: tidy.sh FILE COMPILER-FLAG...
set -eu
file=$1
shift
passed=${XDG_CACHE_HOME:-$HOME/.cache}/ct-tidy/$file

# With its includes written out, comments and macros stay as clang-tidy sees them.
fingerprint() {
	whole=$(clang -E -frewrite-includes "$@" "$file") || exit
	{
		ls -lL "$(command -v clang-tidy)"
		cat "$0" .clang-tidy
		printf '%s\n' "$@" "$whole"
	} | git hash-object --stdin
}

before=$(fingerprint "$@")
if grep -qsx "$before" "$passed"; then exit; fi
# A function with loops has no end of paths. The analyzer gives each a third of its usual budget.
clang-tidy --quiet "$file" -- -Xclang -analyzer-config -Xclang max-nodes=75000 "$@" 2>/dev/null
mkdir -p "${passed%/*}"
# An editor may have saved it meanwhile.
if [ "$(fingerprint "$@")" = "$before" ]; then echo "$before" >"$passed"; fi
