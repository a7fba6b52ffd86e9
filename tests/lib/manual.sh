# shellcheck shell=sh
# shellcheck disable=SC2154 # tap.sh sets root and scratch
# The displays of the manual, each of which follows a comment with its name.

# example NAME: print it.
example() {
	sed -n "/^\\.\\\\\" example: $1\$/,/^\\.Ed/p" "$root"/man/* | sed '1,2d; $d; s/^\\&//; s/\\e/\\/g' | grep '' ||
		fail "the manual has no example \"$1\""
}

# follows STATUS NAME: run it as a script.
follows() {
	example "$2" >"$scratch/example.sh"
	exits "$1" sh "$scratch/example.sh"
}

# Times, ports and the folder of the run differ from the manual's.
generalize() {
	sed -E 's/[0-9.]+ s\)/N s)/; s/(127.0.0.1):[0-9]+/\1/; s| /.*/(demo/)| \1|; s/(\.py):[0-9]+/\1/'
}

# prints_as_shown STATUS NAME: run the line after its "$", and find its other lines in the output.
prints_as_shown() {
	example "$2" >"$scratch/shown"
	exits "$1" sh -c "{ $(sed -n 's/^\$ //p' "$scratch/shown"); } 2>&1"
	generalize <out >"$scratch/printed"
	grep -v -e '^\$ ' -e '^\.\.\.$' "$scratch/shown" | generalize >"$scratch/lines"
	[ -s "$scratch/lines" ]
	while IFS= read -r line; do has "$scratch/printed" "$line"; done <"$scratch/lines"
}
