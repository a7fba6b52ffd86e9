#!/bin/sh
# Which files the registry would ship, and a revision of a local repository.
# shellcheck source=tests/lib/init.sh
. "$(dirname "$0")/../lib/init.sh"

export GIT_AUTHOR_NAME=test GIT_COMMITTER_NAME=test EMAIL=test@example.invalid

commit() {
	git -C "$1" init -q
	git -C "$1" add .
	git -C "$1" commit -q -m change
}

ships() {
	exits 0 ct-init pack
	equal "$(ct-release --list | tr '\n' ' ')" "$1 "
}

in_git() {
	new_pack data/a.json data/keep.json docs/b.json 'été.json' vendor/x.json
	printf '# notes\r\n  docs/ \r\ndata/*\r\n!keep.json\r\n.*\r\n' >pack/.comfyignore
	echo dist >pack/.gitignore
	touch pack/node.zip
	commit pack/vendor
	commit pack 2>/dev/null
	mkdir pack/dist
	touch pack/dist/main.js pack/new.py
	ships '__init__.py data/keep.json'
	printf '[tool.comfy]\nincludes = ["/dist", "docs/b.json", "./vendor/", "été.json", "absent"]\n' >pack/pyproject.toml
	ships '__init__.py data/keep.json dist/main.js docs/b.json vendor/x.json été.json'
}
check "what git tracks, less .comfyignore, submodules and quoted names, plus includes" in_git

outside_git() {
	new_pack data/a.json docs/b.json
	echo data >pack/.gitignore
	echo docs >pack/.comfyignore
	ships '.comfyignore .gitignore __init__.py data/a.json'
}
check "outside git, all that .comfyignore leaves" outside_git

named() {
	new_pack
	printf '[project]\nname = "My-Pack"\n' >pack/pyproject.toml
	configure '[test]' 'levels = "all"'
	exits 0 ct-init pack
	json run/plan.json .pack.name pack
	configure '[test]' 'levels = ["release"]'
	exits 0 ct-init pack
	json run/plan.json '[.pack.name, .levels[].name]' '["my-pack","install","registration","release"]'
}
check "listing the level gives the pack the registry's name" named

revision() {
	new_pack workflows/old.json
	commit .
	mv pack/workflows/old.json pack/workflows/new.json
	commit .
	selects old -b HEAD~1
	exits 2 ct-init -b nowhere pack
	has err 'has no revision "nowhere"'
	exits 2 ct-diff --since nowhere pack
	has err 'has no revision "nowhere"'
}
check "-b takes any revision of a local repository, of which the pack may be a part" revision
done_testing
