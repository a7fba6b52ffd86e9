#!/bin/sh
# The Python rules against their examples, and every rule against the manual.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/lib/rules.sh
. "$root/tests/lib/rules.sh"

examples() {
	exits 0 ct-init "$root/tests/rules/$1"
	exits 0 ct-lint "$1"
	agrees_with_marks "$1" "$root/tests/rules/$1"
}
for level in syntax warnings hazards; do
	check "$level finds what its examples mark, and nothing else" examples "$level"
done

ct-lint --rules | cut -f 1 | sort >rules

exemplified() {
	[ -s rules ]
	grep -rhoE "$1 [a-z0-9-]+" "$root/tests/rules" "$root"/tests/cli/*.t "$root"/tests/live/*.t |
		cut -d ' ' -f 2 | sort -u >shown
	prints_nothing comm -23 rules shown
}
check "every rule has an example that it matches" exemplified finds
check "every rule has an example that it does not match" exemplified spares

done_testing
