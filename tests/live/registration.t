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

done_testing
