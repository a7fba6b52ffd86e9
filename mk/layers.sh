#!/bin/sh
# Fails when a folder of lib includes one that is not on an earlier line of mk/layers.txt,
# or when modules include each other in a cycle. A module is a .c file with its .h.
# usage: sh mk/layers.sh [LIB]
set -u
layers=$(cd "$(dirname "$0")" && pwd)/layers.txt
cd "${1:-lib}" || exit

awk '
FNR == NR { if (!/^#/) for (i = 1; i <= NF; i++) layer[$i] = FNR; next }
FNR == 1 {
	split(FILENAME, path, "/")
	folder = path[1]
	if (!(folder in layer)) refuse("its folder is not in mk/layers.txt")
}
/^#[ \t]*include[ \t]*"/ {
	split($0, quoted, "\"")
	if (split(quoted[2], path, "/") != 2) refuse("write the include as folder/file.h")
	else if (path[1] != folder && !(path[1] in layer && layer[path[1]] < layer[folder]))
		refuse(folder " may not include " quoted[2])
}
function refuse(why) { print "lib/" FILENAME ":" FNR ": " why; failed = 1 }
END { exit failed }
' "$layers" [a-z]*/*.[ch] || exit

# tsort names the members of a cycle on stderr, and not every tsort then fails.
cycles=$(grep '^#[[:space:]]*include[[:space:]]*"' /dev/null [a-z]*/*.[ch] |
	sed 's/\.[ch]:[^"]*"/ /; s/\.h".*//' | tsort 2>&1 >/dev/null)
[ -n "$cycles" ] || exit 0
printf 'lib: these modules include each other in a cycle\n%s\n' "$cycles"
exit 1
