#!/bin/sh
# ct-init: the command line, the pack and the run directory.
# shellcheck source=tests/lib/init.sh
. "$(dirname "$0")/../lib/init.sh"

commit() {
	git -C pack add -A
	git -C pack -c user.name=ct -c user.email=ct@localhost commit -q --allow-empty -m "$1"
}

new_repository() {
	new_pack workflows/a.json
	printf '[project]\nname = "sample"\n' >pack/pyproject.toml
	git init -q -b trunk pack
	commit first
}

bad_invocations() {
	new_pack
	mkdir empty
	refuses 'missing does not exist' missing
	refuses 'pack/missing does not exist' pack/missing
	refuses 'is not a folder' pack/__init__.py
	refuses 'empty has no __init__.py' empty
	refuses 'there is no file other.toml' -c other.toml pack
	refuses 'is in no git repository' -b main pack
	refuses 'there is no folder ./gone' --comfyui ./gone pack
	refuses 'there is no folder gone' --models gone pack
	refuses 'cannot run ./gone' --python ./gone pack
	refuses 'must be like http://' --server-url ftp://127.0.0.1 pack
	refuses 'cannot hold credentials' --server-url http://me:secret@127.0.0.1 pack
	refuses 'drop one of them' --server-url 127.0.0.1:1 --python sh pack
}
check "a bad invocation gets one line, and no run directory" bad_invocations

options() {
	new_pack
	mkdir comfy models venv
	ln -s /bin/sh venv/python
	printf '[test]\nres = 500\n' >other.toml
	export CT_PYTHON=/gone CT_COMFYUI=comfy CT_TORCH_BACKEND=default
	exits 0 ct-init pack -c other.toml --python venv/python --models models/ --novram --no-shots --fresh --fail-fast
	json run/plan.json '[.config_file, .python.existing, .models, .comfyui.source] | join(" ")' \
		"$PWD/other.toml $PWD/venv/python $PWD/models $PWD/comfy"
	json run/plan.json '[.res, .torch.backend, .novram, .shots, .fresh, .fail_fast]' '[500,"default",true,false,true,true]'
	exits 0 ct-init pack --server-url '127.0.0.1:8188/#tab'
	json run/plan.json '[.server_url, .python.existing]' '["http://127.0.0.1:8188",null]'
}
check "options reach the plan, and beat variables" options

dry_run() {
	new_pack workflows/a.json
	configure '[test]' 'levels = ["execution_light", "syntax"]'
	exits 0 ct-init -n pack
	equal "$(cut -d ' ' -f 1 out | xargs)" 'syntax install registration execution_light'
	equal "$(grep -F '(implicit)' out | cut -d ' ' -f 1 | xargs)" 'install registration'
	no_file run
	mkdir run
	touch run/.ct-run run/results.json
	exits 0 ct-init -n pack
	equal "$(ls run)" results.json
}
check "-n prints the levels and touches nothing" dry_run

stale_pass() {
	new_pack workflows/a.json
	exits 0 ct-init pack
	mkdir run/steps
	touch run/results.json run/steps/syntax.json run/notes.txt
	configure 'broken'
	exits 2 ct-init pack
	equal "$(cd run && echo *)" 'notes.txt session.log'
	has run/session.log 'comfy-test.toml: line 1'
}
check "an old pass does not outlive a broken config" stale_pass

wrong_rundirs() {
	new_pack
	refuses 'holds the pack' -d pack pack
	mkdir foreign
	touch foreign/results.json
	refuses 'not a run directory' -d foreign pack
	[ -f foreign/results.json ]
	exits 0 ct-init -d outer pack
	mkdir outer/jobs
	mv pack outer/jobs
	refuses 'holds the pack' -d outer outer/jobs/pack
	[ -f outer/jobs/pack/__init__.py ]
}
check "a foreign folder, or one that holds the pack, is left alone" wrong_rundirs

local_repository() {
	new_repository
	mkdir pack/inner
	: >pack/inner/__init__.py
	exits 0 ct-init pack/
	json run/plan.json '.pack | [.name, .dir, .source, .commit, .branch, .project_name] | join(" ")' \
		"pack $PWD/pack pack/ $(git -C pack rev-parse HEAD) trunk sample"
	equal "$(git -C pack status --porcelain)" '?? inner/'
	exits 0 ct-init pack/inner
	json run/plan.json '.pack | [.commit, .branch]' '[null,null]'
}
check "the plan has the pack's commit, and not that of a checkout around it" local_repository

cloning() {
	new_repository
	first=$(git -C pack rev-parse HEAD)
	git -C pack tag v1
	git -C pack branch old
	commit second
	refuses 'name a branch, tag or commit' -b gone "file://$PWD/pack"
	refuses 'name a branch, tag or commit' -b 0123abc "file://$PWD/pack"
	refuses 'check the address' "file://$PWD/gone"
	for revision in v1 old "$first" "$(git -C pack rev-parse --short v1)"; do
		exits 0 ct-init -b "$revision" "file://$PWD/pack"
		json run/plan.json '.pack | [.name, .commit, .branch] | join(" ")' "pack $first $revision"
	done
	exits 0 ct-init "file://$PWD/pack/.git"
	json run/plan.json '.pack | [.name, .commit, .branch] | join(" ")' "pack $(git -C pack rev-parse HEAD) trunk"
	[ -f run/jobs/a/workflow.json ]
	mkdir tmp
	exits 0 env TMPDIR="$PWD/tmp" CT_CACHE="$PWD/tmp/cache" ct-init -n "file://$PWD/pack"
	rmdir tmp
}
check "a URL is cloned at a branch, a tag or a commit" cloning

secrets() {
	new_repository
	printf '[url "file://%s/"]\ninsteadOf = https://github.com/owner/\n' "$PWD" >gitconfig
	export GIT_CONFIG_GLOBAL="$PWD/gitconfig" GIT_ALLOW_PROTOCOL=file GIT_TRACE="$PWD/trace" GH_TOKEN=hunter2
	for source in owner/pack https://me:hunter2@github.com/owner/pack; do
		exits 0 ct-init "$source"
		has trace 'https://github.com/owner/pack'
		refute grep -r hunter2 out err trace run "$CT_CACHE"
	done
	exits 2 ct-init https://me:hunter2@github.com/owner/gone
	refute grep -r hunter2 out err trace run
}
check "credentials reach no argument, file or message" secrets

hung_up() {
	new_pack
	printf '#!/bin/sh\necho "ssh: connect to host: Network is unreachable" >&2\nexit 255\n' >ssh
	chmod +x ssh
	exits 3 env GIT_SSH_COMMAND="$PWD/ssh" ct-init git@localhost:owner/pack.git
	has err 'Network is unreachable; check the network'
}
check "no network is our fault, not a usage error" hung_up

misnamed_config() {
	for name in comfy_test.toml comfytest.toml .comfy-test.toml comfy-tests.toml comfyui-test.toml comfy-tset.toml \
		comfy-test.yml comfy-test.tml comfy-test.toml.txt; do
		new_pack "$name"
		exits 0 ct-init pack
		json run/plan.json '.warnings[0]' "$name is not read, so the defaults apply; rename it to comfy-test.toml"
	done
	new_pack comfy-env.toml comfy-env-root.toml config.toml comfy.toml ruff.toml comfy-test.md comfy-test.toml.example \
		pytest.toml comfy_test.py
	exits 0 ct-init pack
	json run/plan.json '[.warnings[] | select(contains("is not read"))]' '[]'
}
check "a config whose name is nearly right gets a warning, and other files do not" misnamed_config

empty_submodule() {
	new_pack full/file
	mkdir pack/vendor
	printf '[submodule "%s"]\npath = %s\n' 'a b' vendor full full >pack/.gitmodules
	exits 0 ct-init pack
	json run/plan.json '[.warnings[] | select(contains("submodule")) | .[:29]]' '["the submodule vendor is empty"]'
}
check "a submodule that was not checked out gets a warning" empty_submodule

unportable_names() {
	new_pack 'workflows/why?.json' 'workflows/a:b.json' workflows/a_b.json
	mkdir -p 'pack/comfy-test-references/why?'
	configure '[test.expect."a:b.json"]' "assert = 'true'"
	selects 'workflows_a_b,a_b,why_'
	json run/plan.json '[.workflows[2].strict_because, .warnings]' '["it has references",[]]'
	configure '[test.expect."why?"]' "assert = 'true'"
	selects why_ -W 'why?'
}
check "a name that an upload would refuse is changed, and its references and table are still found" unportable_names


github() {
	new_pack workflows/a.json
	git init -q .
	exits 0 ct-init --github --ct-repository some/ct --ct-revision v1 pack
	has out '- uses: some/ct/.github/actions/test@v1'
	has out 'pack: "pack"'
	has out "'--since=HEAD^'"
	lacks out write
	no_file run
	refuses '--ct-revision must be' --github --ct-repository some/ct --ct-revision 'a: b' pack
	refuses 'cannot take --models' --github --ct-repository some/ct --ct-revision v1 --models . pack
	refuses 'would not find' --github --ct-repository some/ct --ct-revision v1 -c /dev/null pack
	: >'pack/c: #.toml'
	exits 0 ct-init --github --ct-repository some/ct --ct-revision v1 --no-shots -W a -c "$PWD/pack/c: #.toml" pack
	equal "$(sed -n '/options: |/,/pull_request/s/^ *\(--.*\)/\1/p' out | tr '\n' ';')" '--config=pack/c: #.toml;--workflow=a;--no-shots;'
	exits 0 ct-init pack
	prints_nothing git status --short run
}
check "--github prints a workflow, and git does not see a run directory" github

since_and_nodes() {
	new_pack workflows/a.json
	rm -rf .git
	refuses 'needs a pack in a git repository' --since main pack
	git -C pack init -q
	git -C pack add .
	git -C pack -c user.name=test -c user.email=test@example.invalid commit -qm first
	refuses 'has no revision "v9"' --since v9 pack
	refuses '--since does not go with --watch' --since HEAD --watch pack
	refuses '--pdb needs a node' --pdb pack
	refuses '--pdb needs a terminal' --pdb --node A pack
	exits 0 ct-init --since HEAD --node A --fresh pack
	json run/plan.json '[.levels[].name, .smoke.nodes[]] | join(" ")' 'install registration smoke gpu since A'
	json run/plan.json '.since.command[:3] | join(" ")' "--node=A --old-side --since=$(git -C pack rev-parse HEAD)"
	echo 'edited = 1' >>pack/__init__.py
	cp pack/workflows/a.json pack/workflows/b.json
	exits 0 ct-init --since HEAD --old-side -W b pack
	lacks "$(jq -r .pack.dir run/plan.json)/__init__.py" edited
	json run/plan.json '[.levels[].name | select(test("execution|since"))] + [.workflows[] | select(.selected).name]' '["execution_light","b"]'
}
check "--since and --node choose the levels, and the old side has old code and today's workflows" since_and_nodes

old_sides() {
	set -- -c user.name=test -c user.email=test@example.invalid -c protocol.file.allow=always
	new_pack
	git -C pack init -q
	git -C pack add .
	git init -q vendor
	echo 'one = 1' >vendor/one.py
	git -C vendor add .
	git -C vendor "$@" commit -qm vendor
	git -C pack "$@" submodule -q add ../vendor vendor
	printf '[test.verification]\nexpected_nodes = ["New"]\n' >pack/comfy-test.toml
	git -C pack "$@" commit -qam submodule
	rm -rf vendor
	exits 0 ct-init --since HEAD --old-side pack
	has "$(jq -r .pack.dir run/plan.json)/vendor/one.py" 'one = 1'
	json run/plan.json .expected_nodes '[]'
	exits 0 ct-init --since HEAD --comfyui https://user:madeup@example.invalid/a.git pack
	lacks run/plan.json madeup
	mkdir pack/new
	: >pack/new/__init__.py
	exits 0 ct-init --since HEAD pack/new
	has err 'the pack was not there at HEAD'
}
check "an old side takes submodules from the checkout, and a new pack has none" old_sides

origin() {
	new_pack
	mkdir -p ct/lib
	cp -R "$root/bin" "$root/mk" ct/
	cp -R "$root/lib/share" ct/lib/
	(cd ct && sh mk/origin.sh)
	exits 2 ct/bin/ct-init --github pack
	has err 'with --ct-repository'
	git init -q ct
	git -C ct -c user.name=test -c user.email=test@example.invalid commit -q --allow-empty -m first
	git -C ct remote add origin https://user:madeup@github.com/some/ct.git
	(cd ct && sh mk/origin.sh)
	exits 0 ct/bin/ct-init --github pack
	has out "- uses: some/ct/.github/actions/setup@$(git -C ct rev-parse HEAD)"
}
check "ct's repository and revision are those that it was built from, or are asked for" origin
done_testing
