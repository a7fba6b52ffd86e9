#!/bin/sh
# ct-findings(7) against the source.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

sed -n 's/^\.It Cm //p' "$root/man/ct-findings.7" | tr -s ' ,' '\n' | grep '^[a-z]' | sort >explained
cat "$root"/lib/*/*.c "$root"/src/*.c | tr -s '\n\t ' ' ' >source
ct-lint --rules | cut -f 1 >rules

# all_explained COMMAND...: it prints names.
all_explained() {
	"$@" | sort -u >names
	[ "$(grep -c '' names)" -gt 10 ]
	prints_nothing comm -23 names explained
}

# named_after PATTERN: the strings that follow it in the source.
named_after() {
	grep -oE "$1\"[a-z0-9_-]+\"" source | cut -d '"' -f 2
}

check "every static rule is explained" all_explained cat rules
check "every finding is explained" all_explained named_after 'SEVERITY_[A-Z]+, '
check "every reason is explained" all_explained named_after '\[REASON_[A-Z_]+\] = '

nothing_else() {
	named_after '' | sort -u - rules >names
	prints_nothing comm -13 names explained
}
check "nothing is explained twice, or that ct does not say" nothing_else
done_testing
