#!/bin/sh
# Each pack of tests/packs/cases gets its verdict, at its level and with its word; and the demo passes them all.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

packs=$root/tests/packs/cases

# as_expected PACK VERDICT LEVEL WORD
as_expected() {
	level=".levels[] | select(.name == \"$3\")"
	case $2:$3 in
	fail:config)
		exits 2 ct-run "$packs/$1"
		has err "$4"
		;;
	fail:*)
		exits 1 ct-run --no-shots "$packs/$1"
		json run/results.json "[.failed_level, ($level | .error | contains(\"$4\"))]" "[\"$3\",true]"
		;;
	warn:*)
		exits 0 ct-run --no-shots "$packs/$1"
		json run/results.json "$level | any(.findings[]; .message | contains(\"$4\"))" true
		;;
	skip:*)
		exits 0 ct-run --no-shots "$packs/$1"
		json run/results.json "[($level | .status), .summary.passed]" '["skipped",0]'
		;;
	*)
		exits 0 ct-run --no-shots "$packs/$1"
		json run/results.json '[([.levels[].status] | unique), .summary.passed, [.levels[], .workflows[] | .findings[]]]' \
			"[[\"pass\"],$(find "$packs/$1/workflows" -name '*.json' | grep -c ''),[]]"
		;;
	esac
}

rows "$packs/EXPECT.tsv" >expected
while IFS='	' read -r pack verdict level word _; do
	check "$pack: $verdict $level $word" as_expected "$pack" "$verdict" "$level" "$word" </dev/null
done <expected

everything() {
	printf '[test]\nlevels = "all"\n' >all.toml
	exits 0 ct-run -c all.toml "$root/tests/demo"
	json run/results.json '[.levels[] | select(.status != "pass") | .name]' '["custom"]'
	json run/results.json '[.summary.passed, [.levels[], .workflows[] | .findings[]]]' '[4,[]]'
}
check 'the demo pack passes with levels = "all"' everything

done_testing
