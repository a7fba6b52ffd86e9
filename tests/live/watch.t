#!/bin/sh
# ct-run --watch on the real ComfyUI: a server from the standby runs the code as it was just saved.
# shellcheck source=tests/lib/live.sh
. "$(dirname "$0")/../lib/live.sh"
# shellcheck source=tests/lib/watch.sh
. "$root/tests/lib/watch.sh"

cp -R "$root/tests/demo" demo
rm demo/example_workflows/soft-attention.json
printf '[test]\nlevels = ["execution_light"]\n' >demo/comfy-test.toml
echo 'print("from the standby:", "standby.py" in str(__import__("sys").orig_argv))' >>demo/__init__.py
cp demo/__init__.py original.py
start_watching demo

# save SED-SCRIPT: the demo's code with this change, in one step.
save() {
	sed "$1" original.py >saved.py
	after_edit mv saved.py demo/__init__.py
}

breaks() {
	await_rounds 1
	json run/results.json .success true
	cold=$(jq '.workflows[0].resources.ram.peak' run/results.json)
	save 's|/ (shades - 1)|/ (shades - X)|'
	json run/results.json '[.workflows[].exception_type]' '["NameError",null,"NameError"]'
	equal "$(sed -n 's/^from the standby: //p' run/server.log | xargs)" "False True"
	json run/results.json ".workflows[0].resources.ram.peak < $cold * 1.3" true
}
check "an edit that breaks a node fails its workflows, on a warm server" breaks

mends() {
	save 's|"size": size, |&"new": ("INT", {"default": 7}), |; s|size, waves)|size, new, waves=3.0)|'
	json run/jobs/posterize/prompt.json '.["1"].inputs | has("new")' true
	save ''
	json run/results.json .success true
}
check "the page learns of a new input, and undoing the edits passes again" mends

kill "$watcher"
wait "$watcher" 2>/dev/null

# With smoke, and a node that keeps it waiting for as long as the file "hold" exists.
cat >>original.py <<END


class Held(DemoMeasure):
    def measure(self, *arguments, **named):
        print("held")
        while __import__("os").path.exists("$PWD/hold"):
            __import__("time").sleep(0.05)
        return super().measure(*arguments, **named)


NODE_CLASS_MAPPINGS["Held"] = Held
END
cp original.py demo/__init__.py
printf '[test]\nlevels = ["smoke", "execution_light"]\n[test.smoke]\ntimeout = 300\nexclude = ["DemoSoftAttention"]\n' >demo/comfy-test.toml
: >hold
start_watching -d held-run demo

stale() {
	within 300 grep -qs '^held$' held-run/server.log
	sed 's|/ (shades - 1)|/ (shades - X)|' original.py >saved.py
	mv saved.py demo/__init__.py
	within 60 grep -q '^changed: __init__.py' watch.out
	equal "$(rounds)" 0
	has watch.out 'stale'
}
check "an edit ends the round that it has made stale" stale

touched_first() {
	within 300 grep -q 'now the whole pack' watch.out
	sed -n '/^first, /,/now the whole pack/p' watch.out >first
	has first 'what the edit touches: DemoPosterize'
	has first 'FAIL posterize'
	has first 'NameError'
	equal "$(grep -c 'blur-and-measure' first)" 0
	sed -n '/: first, /,/now the whole pack/p' held-run/session.log >steps
	has steps 'DemoPosterize, plain'
	lacks steps 'ct-serve: starting'
	rm hold
	await_rounds 1
	json held-run/results.json '[.failed_level, [.workflows[].exception_type]]' '["smoke",["NameError",null,"NameError"]]'
	json held-run/steps/smoke.json '.facts.nodes | length' 6
}
check "the node that it touches, and its workflows, are tried first, and then the whole pack" touched_first

kill "$watcher"
wait "$watcher" 2>/dev/null
done_testing
