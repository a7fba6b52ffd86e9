#!/bin/sh
# make install and make uninstall.
# shellcheck source=tests/lib/replay.sh
. "$(dirname "$0")/../lib/replay.sh"

staged() {
	make -s -C "$root" install DESTDIR="$scratch/stage" PREFIX='/opt/c t'
	test -f "stage/opt/c t/share/man/man7/ct.7"
	cp -R "stage/opt/c t" moved
	mkdir links
	ln -s "$scratch/moved/bin/ct-run" links/
	faults_pack 30 success
	printf '[test]\nlevels = ["hazards", "execution_light"]\n' >faults/comfy-test.toml
	PATH=$scratch/links:$(echo "$PATH" | tr : '\n' | grep -vF "$root" | paste -s -d : -)
	exits 0 ct-run --no-shots faults
	rm moved/share/ct/report/results.jq
	exits 3 moved/bin/ct-report
	has err "results.jq is missing"
}
check "installed, moved and called through a link, the programs use their own files" staged

removed() {
	: >"stage/opt/c t/bin/neighbour"
	make -s -C "$root" uninstall DESTDIR="$scratch/stage" PREFIX='/opt/c t'
	equal "$(find stage -type f)" "stage/opt/c t/bin/neighbour"
}
check "uninstall removes all of that, and nothing else" removed

done_testing
