#!/bin/sh
# Each pack of tests/packs/registration gets its verdict, with the cause.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

packs=$root/tests/packs/registration
printf '[test]\nlevels = ["registration"]\n' >registration.toml

registers() {
	exits "$2" ct-run -c registration.toml "$packs/$1"
	if [ "$2" = 0 ] && [ "$(jq '.levels[-1].findings | length' run/results.json)" = 0 ]; then
		json run/results.json '.nodes | join(" ")' "$3"
	else
		cat out err >said
		has said "$3"
	fi
	[ "$2" != 1 ] || json run/results.json .failed_level registration
}

rows "$packs/EXPECT.tsv" >all
# None of these keeps another's nodes from loading, so each group can share a boot.
grep -E '^(aliases_core|ctor_needs_arg|dotted|dup_|examples|infinite_max|needs_server|slow|spaced|v3_in_v1)' all >healthy
grep -E '^(injects_directly|input_types_raises|prestartup_fails|shadows_core)' all >faulty
cat healthy faulty | grep -vxFf - all >alone
while IFS='	' read -r pack status words _; do
	check "$pack: exit $status, $words" registers "$pack" "$status" "$words" </dev/null
done <alone

# together ROWS STATUS: run one pack that has those of the rows as its modules.
together() {
	joined="$1 with.dots-1.2"
	mkdir "$joined"
	echo 'NODE_CLASS_MAPPINGS = {}' >"$joined/__init__.py"
	while IFS='	' read -r pack _; do
		module=$(printf %s "$pack" | tr -c a-z0-9 _)
		cp -R "$packs/$pack" "$joined/$module"
		printf 'from . import %s\nNODE_CLASS_MAPPINGS |= %s.NODE_CLASS_MAPPINGS\n' "$module" "$module"
	done <"$1" >>"$joined/__init__.py"
	find "$joined" -name prestartup_script.py -exec cp {} "$joined/" ';'
	exits "$2" ct-run -c registration.toml "$joined"
}

all_register() {
	together healthy 0
	json run/results.json '.nodes + .levels[-1].findings | sort | join(" ")' "$(cut -f 3 healthy | LC_ALL=C sort -u | xargs)"
}
check "$(cut -f 1 healthy | xargs): exactly their nodes, and no finding" all_register

# is_reported STATUS WORDS: as an error if the pack by itself would exit 1, and else as a warning.
is_reported() {
	json run/results.json "[.levels[-1].findings[] | select(.message | contains(\"$2\")).severity] == [[\"warning\", \"error\"][$1]]" true
}
check "a pack with several faults fails" together faulty 1
while IFS='	' read -r pack status words _; do
	check "$pack: $words" is_reported "$status" "$words"
done <faulty

# Which of the two loads last is up to the file system, so either outcome is right if it is the true one.
rivals() {
	ct-init -c registration.toml "$packs/dup_a"
	ct-install
	cp -R "$packs/dup_b" "$(jq -r .facts.custom_nodes_dir run/steps/install.json)"
	ct-register >out || :
	ct-serve stop
	if [ "$(jq -r .RegDup.python_module run/object_info.json)" = custom_nodes.dup_a ]; then
		json run/steps/registration.json '[.status, .findings[].rule]' '["pass","name-shared"]'
	else
		json run/steps/registration.json .error 'RegDup is lost: dup_b registers a node of the same name; rename one'
	fi
}
check "of two packs with one node name, the loser fails" rivals

many_nodes() {
	mkdir many
	cat >many/__init__.py <<'END'
import os
MEMBERS = {"INPUT_TYPES": classmethod(lambda cls: {}), "RETURN_TYPES": (), "FUNCTION": "run", "run": lambda self: ()}
NODE_CLASS_MAPPINGS = {f"N{number}": type(f"N{number}", (), MEMBERS) for number in range(333)}
NODE_CLASS_MAPPINGS["N7"].__init__ = lambda self: 1 / 0
NODE_CLASS_MAPPINGS["N170"].__init__ = lambda self: os._exit(9)
NODE_CLASS_MAPPINGS["N332"].__init__ = lambda self: 1 / 0
END
	printf '[test]\nlevels = ["instantiation"]\n' >many/comfy-test.toml
	exits 1 ct-run many
	json run/results.json .failed_level instantiation
	json run/steps/instantiation.json '.facts | [.nodes_tried, (.broken_nodes | sort)]' '[333,["N170","N332","N7"]]'
}
check "among many nodes, only the broken ones are named" many_nodes

done_testing
