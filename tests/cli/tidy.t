#!/bin/sh
# make lint spares clang-tidy the files that have passed, and no others.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

if ! tidy=$(command -v clang-tidy); then
	skip "what has passed is remembered" "there is no clang-tidy"
	done_testing
	exit
fi

export XDG_CACHE_HOME="$scratch/cache"
mkdir counted
printf '#!/bin/sh\necho ran >>runs\nexec "%s" "$@"\n' "$tidy" >counted/clang-tidy
chmod +x counted/clang-tidy
PATH=$scratch/counted:$PATH
printf '%s\n' 'Checks: "-*,clang-analyzer-core.*"' 'WarningsAsErrors: "*"' >.clang-tidy
printf '%s\n' '#include "divisor.h"' 'int half(int n) { int by = DIVISOR; return n / by; }' >half.c
printf '%s\n' '#ifndef DIVISOR' '#define DIVISOR 2' '#endif' >divisor.h

# tidies STATUS RUNS FLAG...: clang-tidy runs so many times.
tidies() {
	status=$1 runs=$2
	shift 2
	: >runs
	exits "$status" sh "$root/mk/tidy.sh" half.c "$@"
	equal "$(grep -c '' runs)" "$runs"
}

check "a new file is checked" tidies 0 1
check "and not again" tidies 0 0
check "other flags count" tidies 1 1 -DDIVISOR=0
check "a failure is not remembered" tidies 1 1 -DDIVISOR=0
echo '# edited' >>.clang-tidy
check "the choice of checks counts" tidies 0 1
echo '#define DIVISOR 0' >divisor.h
check "so does a header" tidies 1 1
done_testing
