# shellcheck shell=sh
# Run directories written by hand, as ct-results(5) describes them. Each FILTER is jq, and changes the file.

# plan_file LEVELS WORKFLOWS [FILTER]: start run/ afresh. The lists are separated by commas.
plan_file() {
	rm -rf run
	mkdir -p run/steps run/logs run/screenshots
	jq -n --arg levels "$1" --arg workflows "$2" '{
		format: 1, ct_version: "0.1.0", timestamp: "2026-12-25T10:00:00Z",
		pack: {name: "Pack", dir: "/gone/Pack", source: "Pack", commit: "c0ffee", branch: "main"},
		lane: "linux-cpu", platform: "linux", hardware: {os: "Linux 6", cpu: "Abacus"},
		shots: true, fail_fast: false, execution_skip: null, warnings: [],
		comfyui: {version: "latest"}, python: {version: "3.10"}, torch: {version: "latest"},
		levels: ($levels | split(",") | map({name: ., implicit: (. == "install")})),
		workflows: ($workflows | split(",") | map({name: ., file: "workflows/\(.).json", selected: true}))
	} | '"${3:-.}" >run/plan.json
}

# step_file LEVEL [FILTER]: a pass.
step_file() {
	jq -n --arg name "$1" '{
		name: $name, status: "pass", fault: null, duration_seconds: 1.5, error: null, findings: [],
		facts: ({
			install: {
				mode: "fresh", comfyui_version: "0.27.0", comfyui_commit: "abc123", python_version: "3.11.2",
				torch_triple: {torch: "2.9.1", torchvision: "0.24.1", torchaudio: "2.9.1"}
			},
			registration: {nodes: ["Blur", "Sharpen"]},
			execution_light: {executed_nodes: ["Blur"]}
		}[$name] // {})
	} | '"${2:-.}" >"run/steps/$1.json"
}

# verdict_file WORKFLOW [FILTER]: a pass.
verdict_file() {
	mkdir -p "run/jobs/$1"
	jq -n --arg name "$1" '{
		name: $name, status: "pass", fault: null, evidence: ["socket", "history"], findings: [],
		duration_seconds: 0.25, nodes: [{id: "2", type: "Blur", seconds: 0.2, state: "ran"}], outputs: [],
		resources: {ram: {peak: 1.5, avg: 1.25}, total_ram_gb: 16, samples: 3}
	} | '"${2:-.}" >"run/jobs/$1/verdict.json"
}

# raised_verdict_file WORKFLOW [FILTER]
raised_verdict_file() {
	verdict_file "$1" '. + {
		status: "fail", fault: "pack", reason: "node_error", error: "radius is negative",
		node_id: "2", node_type: "Blur", exception_type: "ValueError", file: "nodes/blur.py", line: 12,
		traceback: ("  File \"/tree/execution.py\", line 5, in execute\n    f(**inputs)\n"
			+ "  File \"/tree/custom_nodes/Pack/nodes/blur.py\", line 12, in blur\n    raise ValueError(why)\n")
	} | '"${2:-.}"
}

# passed_run WORKFLOWS [FILTER]: a whole run up to execution_light. The filter changes the plan.
passed_run() {
	plan_file install,registration,execution_light "$@"
	for level in install registration execution_light; do step_file "$level"; done
	echo "$1" | tr , '\n' | while IFS= read -r workflow; do
		[ -z "$workflow" ] || verdict_file "$workflow"
	done
}
