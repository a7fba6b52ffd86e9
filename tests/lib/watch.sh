# shellcheck shell=sh
# Driving ct-run --watch from a test. Its output is in watch.out.

# start_watching ARGUMENT...: sets $watcher.
start_watching() {
	ct-run --watch "$@" >watch.out 2>&1 &
	# shellcheck disable=SC2034 # for the caller
	watcher=$!
}

rounds() {
	grep -c '^waiting for changes' watch.out
}

has_done_rounds() {
	[ "$(rounds)" -ge "$1" ]
}

await_rounds() {
	within 300 has_done_rounds "$1" || fail "$(tail -n 20 watch.out)"
}

# after_edit COMMAND...: make the edit, and wait for its round.
after_edit() {
	next=$(($(rounds) + 1))
	"$@"
	await_rounds $next
}

# changed FILES: what the last round was started by.
changed() {
	equal "$(sed -n 's/^changed: //p' watch.out | tail -n 1)" "$1"
}

# write FILE LINE...: in one step, so that it starts one round.
write() {
	file=$1
	shift
	printf '%s\n' "$@" >written
	mv written "$file"
}
