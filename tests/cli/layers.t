#!/bin/sh
# The order of the library's folders and files, which make lint enforces.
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

# Each includes its own header, and the first also reaches the last by two ways.
modules() {
	rm -rf lib
	mkdir -p lib/base
	printf '#include "base/%s.h"\n' first second last >lib/base/first.c
	printf '#include "base/%s.h"\n' second last >lib/base/second.c
	echo '#include "base/last.h"' >lib/base/last.c
	exits 0 sh "$root/mk/layers.sh" lib
	echo '#include "base/first.h" /* closes it */' >lib/base/last.h
	exits 1 sh "$root/mk/layers.sh" lib
	has out 'in a cycle'
	has out base/first
	has out base/last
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
check "modules of one folder form no cycle, through sources or headers" modules
check "the JavaScript level links libcurl" needs ct-lint-javascript 'libcurl\.'
check "and the coverage level does not" refute needs ct-cover 'libcurl\.'
done_testing
