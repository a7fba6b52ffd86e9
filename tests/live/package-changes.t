#!/bin/sh
# Packs that damage the real environment or patch the real ComfyUI, and their healthy twins.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

packs=$root/tests/packs

old_pin() {
	cp -R "$packs/polite" pack
	printf 'qrcode\nyarl<1.18\n' >pack/requirements.txt
	exits 1 ct-run pack
	json run/steps/install.json '[.findings[] | [.rule, .file, .line]]' '[["requirement-broken","requirements.txt",2]]'
	has run/junit.xml 'ComfyUI needs yarl'
}
check "a pin below ComfyUI's fails the install level, by its line" old_pin

polite() {
	printf 'qrcode\nyarl\n' >pack/requirements.txt
	exits 0 ct-run pack
	json run/results.json '[.levels[].findings[]]' '[]'
	json run/steps/registration.json .facts.unchecked '[]'
}
check 'adding a package and extending ComfyUI as it offers are not reported' polite

patches() {
	exits 0 ct-run --no-shots "$packs/meddler"
	(cd "$packs/meddler" && grep -n '# patches' -- *.py) | sed 's/: *[a-z].*# patches//' | sort >expected
	[ -s expected ]
	jq -r '.findings[] | select(.rule == "core-patched") | "\(.file):\(.line) \(.message | capture("s (?<t>[^ ]+),").t)"' \
		run/steps/registration.json | sort | diff expected -
	for report in results.json junit.xml index.html; do has "run/$report" nodes.common_ksampler; done
}
check 'each patch is a warning with its file and line' patches

late_installs() {
	late='[.findings[] | select(.rule == "late-install").message | split(";")[0]]'
	json run/steps/registration.json "$late" '["packages changed while meddler was imported: installed cowsay 6.1"]'
	json run/results.json "[.workflows[] | $late]" '[["packages changed while this workflow ran: installed qrcode 8.0"],[]]'
	has run/junit.xml 'installed qrcode 8.0'
}
check 'a late install is a warning on the import or the workflow that made it' late_installs

done_testing
