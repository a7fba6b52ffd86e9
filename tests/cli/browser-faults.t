#!/bin/sh
# ct-browser when the page hangs, or something is killed.
# shellcheck source=tests/lib/browser.sh
. "$(dirname "$0")/../lib/browser.sh"

tricks loop wait work leave
printf '[test.workflows]\ntimeout = 10\n' >>frontend/comfy-test.toml

finding() {
	exits 0 ct-browser check
	test -x "$(cat out)"
	exits 3 env PATH=/nowhere CT_BROWSER=absent "$root/bin/ct-browser" check
	has err 'CT_BROWSER names absent'
	exits 2 ct-browser start
	has err 'run ct-init first'
	exits 2 ct-browser restart
}
check 'check finds the browser, or says what to do' finding

wont_start() {
	register
	printf '#!/bin/sh\necho "libnss3.so: not found" >&2\nexit 127\n' >broken
	chmod +x broken
	CT_BROWSER=./broken exits 3 ct-browser start
	has err 'exited with status 127 before it was ready: libnss3.so: not found'
	no_browser
}
check 'a browser that does not start is reported with its last words' wont_start

next_browser() {
	real=$(ct-browser check)
	unset CT_BROWSER
	mkdir path
	printf '#!/bin/sh\necho "there is no /snap/bin/chromium" >&2\nexit 1\n' >path/chromium-browser
	chmod +x path/chromium-browser
	exits 3 env PATH="$scratch/path" "$root/bin/ct-browser" check
	has err 'cannot find Chromium'
	ln -s "$real" path/google-chrome
	exits 0 env PATH="$scratch/path" "$root/bin/ct-browser" check
	has out google-chrome
	cp broken path/chromium
	PATH=$scratch/path:$PATH exits 0 ct-browser --no-page start
	test -n "$(chromium)"
}
check "a launcher without its snap is no browser, and one that does not start gives way to the next" next_browser

# Stopped processes stand for a machine that is too busy to run them.
slow_stop() {
	slow="$(keeper) $(process_with 'rm -rf')"
	# shellcheck disable=SC2086 # two ids
	kill -s STOP $slow
	# shellcheck disable=SC2064 # the ids are known
	trap "kill -s CONT $slow || :" EXIT
	(sleep 2 && kill -s CONT "${slow% *}") &
	exits 0 ct-browser stop
	no_browser
}
check 'stop waits until a slow keeper has removed the profile' slow_stop

hung_page() {
	exits 1 ct-convert loop ok
	has err "workflows/loop.json: ComfyUI's page hung for 10 s"
	json run/jobs/loop/conversion.json .fault pack
	json run/jobs/ok/conversion.json .ok true
}
check 'a workflow that hangs the page fails alone' hung_page

endless_wait() {
	exits 1 ct-convert wait
	has err "workflows/wait.json: ComfyUI's page hung for 10 s"
}
check 'so does one that has it wait for ever' endless_wait

has_worked() {
	[ "$(marks working)" -gt 0 ]
}

# The page gets a quarter of the 15 s that its script takes by the clock.
starved_page() {
	exits 0 ct-convert work &
	within 120 has_worked
	ps -A -ww -o pid= -o args= >processes
	pages=$(grep -F "$scratch/" processes | grep -F -e --type=renderer | awk '{ print $1 }')
	test -n "$pages"
	# shellcheck disable=SC2086 # several ids
	for _ in 1 2 3 4; do
		kill -s STOP $pages || :
		sleep 3
		kill -s CONT $pages || :
		sleep 1
	done
	wait $!
	equal "$(marks working)" 1
}
check 'a page that the machine keeps waiting does not hang' starved_page

lost_page() {
	exits 1 ct-convert leave
	has err 'crashed or went elsewhere on this workflow, twice'
}
check 'a workflow that takes the page away fails' lost_page

has_looped_since() {
	[ "$(marks looping)" -gt "$1" ]
}

# while_hung ACTION WORKFLOW...: do that while ct-convert waits for the page, and expect exit 3.
while_hung() {
	action=$1 loops=$(marks looping)
	shift
	exits 3 ct-convert loop "$@" &
	within 120 has_looped_since "$loops"
	$action
	wait $!
	json run/jobs/loop/conversion.json .fault tool
}

kill_chromium() {
	kill -s KILL "$(chromium)"
}
killed_chromium() {
	while_hung kill_chromium ok
	has err 'Chromium was killed by SIGKILL'
	json run/jobs/ok/conversion.json .ok true
}
check 'a browser that is killed is our fault, and the next workflow gets a new one' killed_chromium

killed_while_idle() {
	kill_chromium
	exits 0 ct-convert ok
	set -- "$TMPDIR"/*
	equal $# 1
}
check 'one that is killed while idle costs nothing, and leaves no profile' killed_while_idle

# ct-browser stop would resort to SIGKILL.
terminate_keeper() {
	kill -s TERM "$(keeper)"
	within 3 no_browser
}
check 'the keeper leaves at once on SIGTERM, in the middle of a call' while_hung terminate_keeper

kill_keeper() {
	kill -s KILL "$(keeper)"
	within 5 no_browser
}
check 'a keeper that is killed leaves no process and no profile' while_hung kill_keeper

server_gone() {
	exits 0 ct-browser start
	test -n "$(chromium)"
	kill -s KILL "$(jq .keeper run/.live/server.json)"
	within 5 no_browser
}
check "the browser goes when the server's keeper has gone" server_gone

no_frontend() {
	REPLAY_FRONTEND=/nowhere register
	exits 3 ct-convert ok fail
	has err 'did not load: the server answered HTTP 404'
	json run/jobs/fail/conversion.json .fault tool
}
check "a page that does not load without the pack's scripts either is not the pack's fault" no_frontend

hung_script() {
	echo 'for (;;);' >frontend/web/endless.js
	register
	replan '.boot_timeout = 20'
	exits 1 ct-convert ok fail api
	has err "workflows/ok.json: ComfyUI's page does not finish loading with the pack's scripts"
	json run/jobs/fail/conversion.json .fault pack
	json run/jobs/api/conversion.json .ok true
	exits 0 ct-browser stop
	no_browser
}
check "a script that keeps the page from loading is the pack's fault" hung_script

done_testing
