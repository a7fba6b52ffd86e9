#!/bin/sh
# A pack gets secrets and gives them away; nothing that we write has them. Each holds "madeup".
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"

export HF_TOKEN=hf_madeup0123456789abcdef MY_API_KEY='madeup"7\ é/+x' SHOP_URL=https://me:madeup%2F77@shop.example/a

runs() {
	cp -R "$root/tests/packs/leaky" .
	GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=$scratch/summary exits 1 ct-run -v leaky
	json run/results.json '[.workflows[] | "\(.name):\(.status)"] | sort | join(" ")' \
		'crashes:fail raises:fail tells:pass'
	cat out err >terminal
	has terminal '::error'
	has terminal 'refused [hidden-HF_TOKEN]'
	has run/logs/tells.log 'slowly: [hidden-HF_TOKEN]'
	has run/logs/crashes.log 'last words: [hidden-HF_TOKEN]'
	has run/server.log '[hidden-SHOP_PASSWORD]'
}
check "the verdicts are the usual ones, and a secret default reaches its node" runs

outputs() {
	json run/jobs/tells/outputs/*note*.json '.all | startswith("[hidden-HF_TOKEN]")' true
	has run/jobs/tells/outputs/*shot*.png '"token": "[hidden-HF_TOKEN]"'
	"$(jq -r .facts.python run/steps/install.json)" -c \
		'import sys, PIL.Image; PIL.Image.open(sys.argv[1]).verify()' run/jobs/tells/outputs/*shot*.png
}
check "outputs are fetched under their true names, masked, and still open" outputs

# The pack's script reports the lengths, which our logs have no reason to mask.
page() {
	grep -rF 'the page has 19 and 17 characters' run/logs
}
check "the page, and so its pictures, has only the masks" page

nowhere() {
	exits 0 ct-expect --accept tells
	grep -rF '[hidden-HF_TOKEN]' leaky --exclude-dir=workflows
	exits 0 ct-smoke -o smoke
	grep -rF '[hidden-HF_TOKEN]' smoke
	refute grep -ra --exclude=comfy-env.toml madeup run smoke leaky terminal summary
	prints_nothing find run -name '*madeup*'
}
check "no file and no message has a secret" nowhere

done_testing
