#!/bin/sh
# Each pack of tests/packs/cases gets its verdict, at its level and with its word.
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
	*)
		exits 0 ct-run --no-shots "$packs/$1"
		json run/results.json '[([.levels[].status] | unique), .summary.passed, [.levels[], .workflows[] | .findings[]]]' \
			"[[\"pass\"],$(find "$packs/$1/workflows" -name '*.json' | grep -c ''),[]]"
		;;
	esac
}

rows "$packs/EXPECT.tsv" >all
# The fault of each of these is in its one workflow, so those of a level can share a boot. A warning stops no level.
grep '	fail	validation	' all >validation.tsv
grep -e '	fail	execution_light	' -e '	warn	' all >execution_light.tsv
cat validation.tsv execution_light.tsv | grep -vxFf - all >alone
while IFS='	' read -r pack verdict level word _; do
	check "$pack: $verdict $level $word" as_expected "$pack" "$verdict" "$level" "$word" </dev/null
done <alone

# renamed PACK: a filter that gives its node a name of its own.
renamed() {
	sed "s/SuiteInvert/Suite_$1_Invert/g"
}

# together LEVEL: run one pack that has the nodes and workflows of that group.
together() {
	mkdir -p "$1-pack/workflows"
	echo 'NODE_CLASS_MAPPINGS = {}' >"$1-pack/__init__.py"
	while IFS='	' read -r pack _; do
		cp "$packs/$pack"/*.toml "$1-pack/"
		renamed "$pack" <"$packs/$pack/__init__.py" >"$1-pack/$pack.py"
		renamed "$pack" <"$packs/$pack/workflows/basic.json" >"$1-pack/workflows/$pack.json"
		printf 'from . import %s\nNODE_CLASS_MAPPINGS |= %s.NODE_CLASS_MAPPINGS\n' "$pack" "$pack"
	done <"$1.tsv" >>"$1-pack/__init__.py"
	exits 1 ct-run --no-shots "$1-pack"
	json run/results.json .failed_level "$1"
}

# on_fail PACK LEVEL WORD
on_fail() {
	json run/results.json ".workflows[] | select(.name == \"$1\") | [.status, (.error | contains(\"$3\"))]" '["fail",true]'
	json "run/steps/$2.json" "[.error, .findings[].message] | any(contains(\"$1\"))" true
}

# on_warn PACK LEVEL WORD
on_warn() {
	json run/results.json ".workflows[] | select(.name == \"$1\").status" pass
	json "run/steps/$2.json" "[.status, any(.findings[]; .message | contains(\"$3\"))]" '["pass",true]'
}

for group in validation execution_light; do
	check "the faults of $group fail that level" together "$group"
	while IFS='	' read -r pack verdict level word _; do
		check "$pack: $verdict $level $word" "on_$verdict" "$pack" "$level" "$(echo "$word" | renamed "$pack")"
	done <"$group.tsv"
done

done_testing
