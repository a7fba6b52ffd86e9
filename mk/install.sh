#!/bin/sh
# usage: install.sh install|uninstall DESTINATION PROGRAM...
set -eu
action=$1 destination=$2
shift 2
data=$destination/share/ct
umask 022

# place MODE FILE TARGET: removing first lets a program be replaced while it runs.
place() {
	rm -f "$3"
	[ "$action" = install ] || return 0
	mkdir -p "${3%/*}"
	cp "$2" "$3"
	chmod "$1" "$3"
}

rm -rf "$data"
for program in "$@"; do
	place 755 "$program" "$destination/$program"
done
for page in man/*; do
	place 644 "$page" "$destination/share/man/man${page##*.}/${page#man/}"
done
[ "$action" = install ] || exit 0

(cd lib/share && find . -type f ! -path '*/__pycache__/*') | while IFS= read -r file; do
	place 644 "lib/share/$file" "$data/$file"
done
# What `make setup` fetched into the checkout must not go with it.
for tool in uv ast-grep; do
	[ ! -x ".tools/bin/$tool" ] || place 755 ".tools/bin/$tool" "$data/bin/$tool"
done
