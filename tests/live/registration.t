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
}

rows "$packs/EXPECT.tsv" >expected
while IFS='	' read -r pack status words _; do
	check "$pack: exit $status, $words" registers "$pack" "$status" "$words" </dev/null
done <expected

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
	json run/steps/instantiation.json '.facts | [.nodes_tried, (.broken_nodes | sort)]' '[333,["N170","N332","N7"]]'
}
check "among nodes that are constructed together, only the broken ones are named" many_nodes

done_testing
