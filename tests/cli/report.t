#!/bin/sh
# ct-report: results.json, the closing summary and the exit status.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/lib/rundir.sh
. "$root/tests/lib/rundir.sh"

results() {
	json run/results.json "$@"
}

# ends STATUS FAULT LEVEL_STATUSES: the reports are there, and agree with the exit status.
ends() {
	exits "$1" ct-report
	results '[.success, .fault] | map(tostring) | join(" ")' "$([ "$1" = 0 ] && echo true || echo false) $2"
	results '[.levels[].status] | join(" ")' "$3"
	[ -s run/index.html ]
}

failed='.status = "fail" | .fault = "pack" | .error = "it broke"'

passes() {
	passed_run 'one,twö words,other' '.workflows[2] += {selected: false, skip_reason: "needs cuda"}'
	exits 0 env COMFY_TEST_RUN_URL=https://ci.example/7 ct-report
	results '[.format, .success, .failed_level, .timestamp, .lane, .platform, .commit_hash, .run_url]' \
		'[1,true,null,"2026-12-25T10:00:00Z","linux-cpu","linux","c0ffee","https://ci.example/7"]'
	results .hardware '{"os":"Linux 6","cpu":"Abacus"}'
	results .summary '{"total":3,"passed":2,"on_stand_ins":0,"failed":0,"skipped":1,"blocked":0}'
	results '[.nodes, .executed_nodes]' '[["Blur","Sharpen"],["Blur"]]'
	results '[.levels[] | [.implicit, .duration_seconds]]' '[[true,1.5],[false,1.5],[false,1.5]]'
	results '.workflows[1] | [.name, .status, .duration_seconds, .resources.ram.peak, .hardware.cpu]' \
		'["twö words","pass",0.25,1.5,"Abacus"]'
	results '.workflows[2] | [.status, .blocked, .error]' '["skipped",false,"needs cuda"]'
	has out 'Workflows: 2 passed, 1 skipped'
	has out "$scratch/run/index.html"
}
check "a run that passed has comfy-test's fields" passes

observed() {
	passed_run one
	ends 0 null 'pass pass pass'
	results '[.comfyui_version, .comfyui_commit] + (.provenance | [.python_version, .torch_version, .install_mode])' \
		'["0.27.0","abc123","3.11.2","2.9.1","fresh"]'
	plan_file install one
	step_file install "$failed | .facts = {}"
	ends 1 pack fail
	results '[.comfyui_version] + (.provenance | [.python_version, .torch_version])' '[null,null,null]'
}
check "versions are those observed, never those asked for" observed

raises() {
	passed_run good,bad
	raised_verdict_file bad
	step_file execution_light "$failed"
	ends 1 pack 'pass pass fail'
	results .failed_level execution_light
	results '.workflows[1] | [.status, .reason, .node_id, .node_type, .exception_type, .file, .line]' \
		'["fail","node_error","2","Blur","ValueError","nodes/blur.py",12]'
	has out 'FAIL execution_light: bad, node 2 (Blur), at nodes/blur.py:12'
	has out 'ValueError: radius is negative'
	has out 'Workflows: 1 passed, 1 failed'
}
check "a failure is summed up with its level, workflow, node, exception and line" raises

blocks() {
	plan_file syntax,warnings,install,registration,execution_light one
	step_file syntax
	step_file warnings '.status = "skipped" | .error = "nothing to check"'
	step_file install "$failed"' | .findings = [{rule: "r", severity: "error", message: "no", file: "install.py", line: 3}]'
	ends 1 pack 'pass skipped fail blocked blocked'
	results '[.failed_level, .unfinished, .provenance.levels]' '["install",false,["syntax","install"]]'
	results '.workflows[0] | [.status, .blocked, .error]' '["skipped",true,"not run: install failed"]'
	has out 'install.py:3: error: no [r]'
	has out 'it broke'
	step_file install "$failed"' | .findings = [{severity: "error", message: "it broke", file: "install.py"}]'
	exits 1 ct-report
	equal "$(grep 'it broke' out)" '  | install.py: error: it broke []'
}
check "a failed level blocks those that need it, and the workflows say so" blocks

ours() {
	passed_run one,two
	raised_verdict_file one
	verdict_file two '.status = "fail" | .fault = "tool" | .error = "the browser died"'
	step_file execution_light "$failed"
	ends 3 tool 'pass pass fail'
	has out 'FAIL execution_light: one'
	has out 'ERROR execution_light: two'
	plan_file install one
	step_file install "$failed"' | .fault = "usage"'
	ends 2 usage fail
	step_file install "$failed | .fault = null"
	ends 3 tool fail
}
check "our failure outranks the pack's, and is never blamed on it" ours

troubles() {
	passed_run one
	echo '{"troubles":[{"level":null,"message":"ct-serve was killed"}]}' >run/run.json
	ends 3 tool 'pass pass pass'
	has out 'ct-serve was killed'
	rm -r run/jobs run/steps/registration.json run/steps/execution_light.json
	echo '{"troubles":[{"level":"registration","message":"ct-register was killed"}]}' >run/run.json
	ends 3 tool 'pass fail blocked'
	results '.levels[1] | [.fault, .error]' '["tool","ct-register was killed"]'
}
check "a program of ours that died fails the run, and its level" troubles

step_overruled() {
	passed_run one,two
	raised_verdict_file two
	ends 1 pack 'pass pass fail'
	rm run/jobs/two/verdict.json
	ends 3 tool 'pass pass fail'
	results '.workflows[1] | [.status, .blocked]' '["skipped",true]'
	step_file execution_light '.status = "skipped"'
	ends 3 tool 'pass pass fail'
	passed_run ''
	ends 1 pack 'pass pass fail'
	has out 'skip_workflow'
}
check "an execution step is no better than the verdicts behind it" step_overruled

deliberate() {
	passed_run one '.execution_skip = "skip_workflow is set"'
	ends 0 null 'pass pass skipped'
	results '[.workflows[0].status, .workflows[0].error, .provenance.levels]' \
		'["skipped","skip_workflow is set",["install","registration"]]'
	passed_run one '.levels |= .[:2]'
	ends 0 null 'pass pass'
	results '.workflows[0] | [.status, .error]' '["skipped","no execution level is planned"]'
}
check "workflows left out on purpose are skipped, and the run succeeds" deliberate

unfinished() {
	passed_run one,two
	rm run/steps/execution_light.json
	ends 3 tool 'pass pass blocked'
	rm -r run/jobs/two
	echo '{"stopped":"interrupted by SIGINT","troubles":[]}' >run/run.json
	ends 3 tool 'pass pass blocked'
	results '[.unfinished, .stopped, .levels[2].error, .workflows[].error]' \
		'[true,"interrupted by SIGINT","unfinished, with a verdict for 1 of 2 workflows: interrupted by SIGINT",null,"not run: interrupted by SIGINT"]'
	has out 'unfinished: interrupted by SIGINT'
	passed_run one
	echo '{"stopped":"interrupted by SIGTERM"}' >run/run.json
	ends 3 tool 'pass pass pass'
	plan_file install,registration,execution_light one
	ends 3 tool 'blocked blocked blocked'
	has out 'ct-install has not finished'
	plan_file '' ''
	ends 3 tool ''
}
check "an unfinished or interrupted run is no success" unfinished

fails_fast() {
	plan_file syntax,install one '.fail_fast = true'
	step_file syntax "$failed"
	echo '{"stopped":"stopped by --fail-fast","troubles":[]}' >run/run.json
	ends 1 pack 'fail blocked'
	results '[.unfinished, .levels[1].error]' '[false,"not run: stopped by --fail-fast"]'
	echo '{"stopped":"interrupted by SIGINT","troubles":[]}' >run/run.json
	ends 3 tool 'fail blocked'
	rm run/run.json
	ends 3 tool 'fail blocked'
}
check "--fail-fast accounts for the levels after a failure, and nothing else does" fails_fast

damaged() {
	passed_run one
	for file in steps/registration.json jobs/one/verdict.json; do
		cp "run/$file" whole
		for change in 'tostring | .[:-1]' empty '[.]' '.name = "other"' '.status = true' '.fault = "pack"' \
			'.findings = [{severity: "error"}]'; do
			jq -r "$change" whole >"run/$file"
			exits 3 ct-report
			results '[.success, .fault]' '[false,"tool"]'
			has out "$file is damaged"
		done
		mv whole "run/$file"
	done
	for change in '.evidence = []' '.status = "skipped"'; do
		verdict_file one "$change"
		ends 3 tool 'pass pass fail'
		results '.workflows[0] | [.status, .reason]' '["fail","no_evidence"]'
	done
	passed_run one
	printf '{"stopped":"inter' >run/run.json
	ends 3 tool 'pass pass pass'
}
check "a torn, foreign or self-contradicting file is never a pass" damaged

carried() {
	passed_run one,two '.warnings = ["gpu is now cuda"]'
	step_file registration '.facts.unchecked = ["lost nodes"]'
	verdict_file two '.unchecked = ["blocked outputs"] | .resources.gpu = "Big GPU"'
	echo '{"screenshot":"screenshots/gone.png","findings":[{"rule":"shot","severity":"warning","message":"blank"}]}' \
		>run/jobs/one/shot.json
	echo '{"screenshot":"screenshots/two_executed.png","findings":[]}' >run/jobs/two/shot.json
	: >run/screenshots/two_executed.png
	ends 0 null 'pass pass pass'
	results '[.warnings, .levels[1].unchecked, .workflows[1].unchecked]' '[["gpu is now cuda"],["lost nodes"],["blocked outputs"]]'
	results '[.workflows[0].findings[].message, .workflows[].screenshot]' '["blank",null,"screenshots/two_executed.png"]'
	results '[.hardware.cuda, .workflows[].hardware.cuda]' '["Big GPU",null,"Big GPU"]'
	has out 'Warnings:  2'
}
check "warnings, unmade checks, screenshots and the GPU are carried" carried

stays_text() {
	passed_run one
	printf '{"name":"one","status":"fail","fault":"pack","resources":{"ram":{"peak":NaN}},"nodes":7,"findings":"x",
		"node_type":"a\\n::error::b","error":"\377 \\u001b[2J\\n::error::c"}' >run/jobs/one/verdict.json
	ends 1 pack 'pass pass fail'
	lacks run/results.json NaN
	iconv -f UTF-8 -t UTF-8 run/results.json >/dev/null
	lacks out "$(printf '\033')"
	has out '::error::c'
	refute grep '^ *::' out
}
check "results stay strict JSON, and a pack's text stays text" stays_text

moved() {
	passed_run one
	exits 0 ct-report
	cp -R run before
	mv run 'else where'
	exits 0 ct-report -d 'else where'
	cmp before/results.json 'else where/results.json'
	lacks 'else where/results.json' "$scratch"
	no_file cache
}
check "a moved run gives the same results, with no pack and no cache" moved

origin() {
	mkdir pack
	: >pack/__init__.py
	printf '[test]\nlevels = ["registration"]\n' >pack/comfy-test.toml
	exits 0 env COMFY_TEST_RUN_URL=https://ci.example/8 ct-init pack
	rm -r pack
	ends 3 tool 'blocked blocked'
	results '[.hardware.os, .run_url, .hardware.cpu > ""]' \
		"[\"$(uname -s)-$(uname -r)-$(uname -m)\",\"https://ci.example/8\",true]"
}
check "the machine and the CI run are those that ct-init saw" origin

many() {
	passed_run '' '.workflows = [range(1000) | {name: "w\(.)", selected: true}]'
	verdict_file w0
	verdict=$(jq -c 'del(.name)' run/jobs/w0/verdict.json)
	jq -r '"run/jobs/" + .workflows[].name' run/plan.json | xargs mkdir -p
	for job in run/jobs/*; do
		echo "{\"name\":\"${job##*/}\",${verdict#?}" >"$job/verdict.json"
	done
	ends 0 null 'pass pass pass'
	results '[.summary.passed, .workflows[999].name]' '[1000,"w999"]'
}
check "a thousand workflows are all counted" many

refuses() {
	exits 2 ct-report -d nowhere
	has err 'run ct-init first'
	plan_file install,teleport one
	exits 2 ct-report
	has err 'unknown level "teleport"'
	passed_run one
	exits 0 ct-report
	exits 3 env PATH=/nowhere "$root/bin/ct-report"
	has err 'cannot find jq'
	no_file run/results.json
}
check "without a sound plan, or jq, it says so and leaves no old result" refuses

documented() {
	passed_run one
	verdict_file one '.findings = [{severity: "warning"}]'
	exits 0 ct-report
	fields=$(jq -r '[paths[] | strings] | unique[]' run/results.json | grep .)
	for field in $fields; do
		grep -Eq "^\.(It )?Va (.* )?$field( |\$)" "$root/man/ct-results.5" || fail "$field is not in ct-results(5)"
	done
}
check "the manual names every field of results.json" documented

done_testing
