# shellcheck shell=sh
# Examples of the static rules. Source it after tap.sh.
# In a pack under tests/rules, a comment "finds RULE" marks each line on which the rule must match, and
# "spares RULE" a near miss. The functions of those names are for a rule that no line can show.
# lint-rules.t demands one of each for every rule.

# findings LEVEL: the level's findings, as "file:line rule".
findings() {
	jq -r '.findings[] | "\(.file):\(.line) \(.rule)"' "run/steps/$1.json" | sort -u
}

# agrees_with_marks LEVEL PACK: the level, which has run, found exactly what the pack's comments say.
agrees_with_marks() {
	(cd "$2" && grep -rnoE '(#|//|/\*|,) finds [a-z0-9-]+' .) | sed -E 's|^\./||; s/:[^:]* finds / /' |
		sort -u >marked
	[ -s marked ] || fail "$2 marks nothing"
	findings "$1" | diff marked -
}

# finds RULE LEVEL FILE, spares RULE LEVEL FILE: about the level's last run. FILE is null for the whole pack.
finds() {
	findings "$2" | grep -q "^$3:[^ ]* $1\$" || fail "no $1 in $3, among: $(findings "$2")"
}

spares() {
	[ -f "run/steps/$2.json" ] || fail "$2 has not run"
	if findings "$2" | grep "^$3:[^ ]* $1\$"; then fail "$1 in $3"; fi
}
