#!/bin/sh
# The order of the library's folders, which make lint enforces.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

# refuses FILE HEADER MESSAGE: a library of that one file, which includes that header.
refuses() {
	rm -rf lib
	mkdir -p "lib/${1%/*}"
	echo "#include \"$2\"" >"lib/$1"
	exits 1 sh "$root/mk/layers.sh" lib
	has out "$3"
}

# needs PROGRAM LIBRARY
needs() {
	grep -q "$2" "$root/bin/$1"
}

check "the library keeps to its order" exits 0 sh "$root/mk/layers.sh" "$root/lib"
check "no folder includes a higher one" refuses run/a.c judge/b.h "lib/run/a.c:1: run may not include judge/b.h"
check "nor one on its own line" refuses plan/a.h install/b.h "plan may not include install/b.h"
check "nor one by a relative path" refuses base/a.c ../run/b.h "write the include as folder/file.h"
check "a new folder needs a place" refuses new/a.c base/b.h "its folder is not in mk/layers.txt"
check "the JavaScript level links libcurl" needs ct-lint-javascript 'libcurl\.'
check "and the syntax check does not" refute needs ct-lint 'libcurl\.'
done_testing
