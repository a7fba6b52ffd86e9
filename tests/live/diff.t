#!/bin/sh
# ct-smoke and ct-diff on two releases of the demo pack.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"
# shellcheck source=tests/lib/manual.sh
. "$root/tests/lib/manual.sh"

cp -R "$root/tests/demo" demo
rm demo/example_workflows/*
sed '/"DemoSoftAttention":/d' "$root/tests/demo/__init__.py" >model_free.py
cp model_free.py demo/__init__.py
printf '[test]\nlevels = ["coverage", "execution_light"]\n' >demo/comfy-test.toml

smoke() {
	exits 1 ct-run -d first --no-shots demo
	has out ct-smoke
	(cd demo && export CT_DIR=../old && follows 0 smoke && rm out err)
	json old/results.json '[.summary.passed, .executed_nodes == .nodes]' '[4,true]'
	exits 0 ct-diff first old
}
check "the workflows that ct-smoke writes run every node" smoke

release() {
	sed -e 's/"shades": /"dither": ("BOOLEAN", {}), &/' -e 's/image, shades)/image, dither, shades)/' \
		-e 's/image.mean():.2f}"\]}}/&[0]/' model_free.py >demo/__init__.py
	exits 1 ct-run -d new --no-shots demo
	exits 1 ct-diff --json old new
	json out '[.breaking[] | .subject, .kind]' '["DemoPosterize","widgets-shifted","DemoPosterize","input-required"]'
	json out '[.other[] | select(.kind == "workflow") | .subject]' '["DemoMeasure","DemoPosterize"]'
	json new/results.json '[.workflows[].reason | values]' '["node_error","rejected"]'
}
check "an inserted widget breaks them, as ct-diff says, and they catch a node that raises" release

done_testing
