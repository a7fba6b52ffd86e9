#!/bin/sh
# Every linter on all code, and mypy on lib/share. The arguments are the compiler's flags.
set -u
PATH=$PATH:$PWD/.tools/bin
status=0

run() {
	echo "lint: $1"
	"$@" || status=1
}

sources=$(find src lib tests -name '*.c' | sort)
headers=$(find lib tests -name '*.h' | sort)
scripts=$(find mk tests .ci .github -type f \( -name '*.sh' -o -name '*.t' -o -name run \) 2>/dev/null | sort)

# shellcheck disable=SC2317 # called through run
tidy() {
	echo "$sources" | xargs -P "$(getconf _NPROCESSORS_ONLN)" -I @ sh mk/tidy.sh @ "$@"
}

# shellcheck disable=SC2086 # the lists split into file names, which have no spaces
{
	run clang-format --dry-run --Werror $sources $headers
	run "${CC:-cc}" "$@" -Werror -fsyntax-only $sources
	run shellcheck -x $scripts
}
echo "lint: layers"
sh mk/layers.sh || status=1
run mandoc -Tlint -Wwarning man/*
run actionlint .github/workflows/*.yml
echo "lint: the workflow of ct-init --github"
sed 's/@REPOSITORY@/some\/ct/; s/@REVISION@/v1/; s/@PACK@/./; s/@OPTIONS@/            --offline/' lib/share/tools/github-workflow.yml |
	actionlint - || status=1
run ruff check --quiet
run ruff format --quiet --check
run mypy --config-file .mypy.ini lib/share/server lib/share/tools
# Last, as it alone can use every processor that the tests leave.
run tidy "$@"
exit "$status"
