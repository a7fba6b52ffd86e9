#!/bin/sh
# usage: fuzz.sh SECONDS SANITIZERS COMPILER-FLAG...
# Run each target in tests/fuzz for so long, seeded with the tests' own data. in-copy.sh sets ORIGIN,
# where an input that crashes is left as crash-*.
set -eu
seconds=$1 sanitizers=$2
shift 2
export ASAN_OPTIONS=detect_leaks=0
make -s CC=clang CFLAGS="$sanitizers -fsanitize=fuzzer-no-link" libct.a

mkdir seeds
find tests/replay/recordings tests/demo tests/packs/frontend tests/fuzz -type f -size -64 ! -name '*.c' ! -name '*.py' |
	while IFS= read -r file; do cp "$file" "seeds/$(echo "$file" | tr / _)"; done
split -l 2 tests/recorded/smoke.ndjson seeds/cases-
split -l 60 tests/recorded/laws.ndjson seeds/laws-

for source in tests/fuzz/*.c; do
	target=${source%.c}
	echo "fuzz: ${target##*/}"
	# shellcheck disable=SC2046,SC2086 # lists of flags
	clang "$@" $sanitizers -fsanitize=fuzzer -o "$target" "$source" libct.a $(pkg-config --libs json-c libpng) -lz -lm
	mkdir "$target.corpus"
	# The code leaves what it allocates to exit, so each worker is short-lived. Workers skip a seed that crashes.
	{
		"$target" -runs=0 -detect_leaks=0 -artifact_prefix="$PWD/" seeds &&
			"$target" -fork=1 -ignore_ooms=1 -ignore_timeouts=0 -max_total_time="$seconds" -timeout=10 \
				-detect_leaks=0 -artifact_prefix="$PWD/" "$target.corpus" seeds
	} >log 2>&1 || {
		tail -n 40 log
		cp crash-* timeout-* "$ORIGIN" 2>/dev/null
		exit 1
	}
	grep -a '^#' log | tail -n 1
done
echo "fuzz: outlines"
python3 -B tests/fuzz/outlines.py "$seconds" "$ORIGIN/crash-outlines"
