# The shape of results.json. Every status, fault and error was decided in lib/report/outcome.c,
# and lib/report/wording.c adds the words afterwards.
# A level or workflow arrives as {status, fault, error, planned, record}: its entry in the plan,
# and its step or verdict, or null. A level also has runs_nodes and uses_server, from the table of levels.

def object: objects // {};
def texts: [arrays[] | strings];
def records: [arrays[] | objects];
def findings: records | map({rule, severity, message, file, line} + ({traceback, nodes, variation, case_id, workflow, picture, rerun, waiver, of} | with_entries(select(.value))));
def count(condition): map(select(condition)) | length;

def facts: .record.facts | object;
def facts_of($level): first(.levels[] | select(.planned.name == $level) | facts) // {};

def with_gpu($gpu): if $gpu then .cuda = $gpu else . end;
def gpu: .record.resources | object | .gpu | strings;

def level($only_on_gpu): {
  name: .planned.name,
  status,
  fault,
  on_stand_ins: (.status == "pass" and facts.on_stand_ins == true),
  on_simulated_gpu: (.planned.name == "gpu" or ($only_on_gpu and .uses_server)),
  guard: (facts.guard | strings // null),
  implicit: (.planned.implicit == true),
  duration_seconds: (.record.duration_seconds | numbers // 0),
  error,
  traceback: (facts.traceback | strings // null),
  findings: (.record.findings | findings),
  unchecked: (facts.unchecked | texts)
};

def workflow($machine; $stills; $only_on_gpu; $replays): . as $outcome | {
  name: .planned.name,
  source: .planned.file,
  shard: .planned.shard,
  rerun,
  status: (if .status == "blocked" then "skipped" else .status end),
  blocked: (.status == "blocked"),
  on_stand_ins: (.status == "pass" and (.record.stand_ins | records | length) > 0),
  on_simulated_gpu: $only_on_gpu,
  simulated_gpu: ($replays[.planned.name] | objects // null),
  fault,
  duration_seconds: (.record.duration_seconds | numbers // 0),
  error,
  reason: (.record.reason // if .status == "fail" and .record == null then "no_evidence" else null end)
} + (.record | {
  node_id, node_type, exception_type, traceback, file, line, prompt_id,
  evidence: (.evidence | texts),
  findings: (((.findings | findings) + ($outcome.shot_findings | findings)) as $shown
    | $shown + ($outcome.video_findings | findings | map(select(.message | IN($shown[].message) | not)))),
  unchecked: (.unchecked | texts),
  needs: (.needs | records),
  stand_ins: (.stand_ins | records),
  cuts: (.cuts | texts),
  hardware: (if . then $machine | with_gpu($outcome | gpu // null) else null end),
  resources: (.resources | objects // null),
  nodes: (.nodes | records),
  outputs: (.outputs | records),
  expectations: (.expectations | records),
  comparisons: (.comparisons | records),
  screenshot: $outcome.screenshot,
  video: $outcome.video,
  static_screenshot: ($stills[$outcome.planned.name] | strings // null)
});

def set_of(names): [names | texts[] | {(.): true}] | add;
def loads_only_on_gpu: facts_of("registration").loads_only_on_gpu == true;
# Where each of the pack's nodes ran, or why it did not. The last level to have a record of it gives that.
def node_results: set_of(.levels[] | if .runs_nodes then facts.executed_in_workflows else facts.executed_nodes end) as $in_examples
  | set_of(.levels[] | select(.runs_nodes) | facts.executed_nodes) as $executed
  | set_of(.levels[] | select(.planned.name != "gpu") | facts.executed_nodes) as $elsewhere
  | loads_only_on_gpu as $only_on_gpu
  | ([.levels[] | select(.runs_nodes) | facts.nodes | object] | add) as $records
  | ([.levels[] | facts.pictures | object] | add) as $pictures
  | facts_of("registration").nodes | texts | map(. as $name | $records[$name] | object | {
      name: $name,
      ran_in_example: ($in_examples[$name] == true),
      ran_in_smoke: ($executed[$name] == true and .reason == null and (. != {} or $in_examples[$name] == null)),
      on_simulated_gpu: (if $elsewhere[$name] then $only_on_gpu else $executed[$name] == true end),
      on_stand_ins: (.on_stand_ins == true),
      stand_ins: (.stand_ins | records),
      reason, why,
      cases: (.cases // 0),
      cases_left: (.cases_left // 0),
      thumbnail,
      pictures: ($pictures[$name] | object)
    });

# The pack's own. A failure that did not fail the level was waived.
def tests: any(.levels[]; .planned.name == "custom" and .status == "fail") as $failed
  | [facts_of("custom").tests | object | .[] | objects | {
      name, error,
      status: (if .status == "fail" and ($failed | not) then "skipped" else .status end),
      duration_seconds: (.duration_seconds | numbers // 0),
      traceback
    }];

facts_of("install") as $install
| (.plan.hardware | object | {os, cpu}) as $machine
| (.diff | object | .findings | findings) as $breaking
| loads_only_on_gpu as $only_on_gpu
| (facts_of("gpu").workflows | object) as $replays
| (.levels | map(level($only_on_gpu) | if .name == "registration" then .findings += $breaking else . end)) as $levels
| (facts_of("static_capture").screenshots | object) as $stills
| (.workflows | map(workflow($machine; $stills; $only_on_gpu; $replays))) as $workflows
| {
  format: .plan.format,
  success: (.fault == null),
  # A node that ran in an example is not held to the stand-ins of its made-up cases. A workflow with stand-ins
  # counts even if it was skipped, so that breaking it cannot make a plain pass.
  on_stand_ins: (.fault == null and (any(.levels[] | select(.runs_nodes | not) | level(false); .on_stand_ins)
    or any($workflows[]; .stand_ins != []) or any(node_results[]; .on_stand_ins and (.ran_in_example | not)))),
  on_simulated_gpu: ($only_on_gpu or any(node_results[]; .on_simulated_gpu)),
  nothing_ran,
  fault,
  failed_level: (first($levels[] | select(.status == "fail") | .name) // null),
  unfinished,
  stopped,
  troubles: (.troubles | records | map({level, message})),
  left_out: (.plan.left_out // []),
  warnings: ((.plan.warnings | texts) + .unused_waivers),
  waived: (.waived | map(select(.is_old | not)) | findings),
  since: (if .plan.since then (.plan.since | {revision, commit})
    + (facts_of("since") | {mended, lines_not_run: (.lines_not_run | object), pictured: (.pictured | texts)})
    + {old: (.waived | map(select(.is_old)) | findings)} else null end),
  tests: tests,
  timestamp: .plan.timestamp,
  pack: (.plan.pack | {name, source, branch}),
  commit_hash: .plan.pack.commit,
  lane: .plan.lane,
  platform: .plan.platform,
  shard: .plan.shard,
  hardware: ((first(.workflows[] | gpu) // null) as $gpu | $machine | with_gpu($gpu)),
  comfyui_version: $install.comfyui_version,
  comfyui_commit: $install.comfyui_commit,
  run_url: (.run_url // .plan.run_url),
  provenance: {
    comfy_test_version: .plan.ct_version,
    python_version: $install.python_version,
    torch_version: ($install.torch_triple | object | .torch),
    torch_triple: ($install.torch_triple | object | {torch, torchvision, torchaudio}),
    frontend_version: $install.frontend_version,
    install_mode: $install.mode,
    models_protection: $install.models_protection,
    warm_start: (.plan.watch == true),
    levels: [$levels[] | select(.status == "pass" or .status == "fail") | .name]
  },
  summary: ($workflows | {
    total: length,
    passed: count(.status == "pass"),
    on_stand_ins: count(.on_stand_ins),
    failed: count(.status == "fail"),
    skipped: count(.status == "skipped" and (.blocked | not)),
    blocked: count(.blocked)
  }),
  nodes: (facts_of("registration").nodes | texts),
  executed_nodes: ([.levels[] | facts.executed_nodes | texts[]] | unique),
  node_results: node_results,
  lines,
  levels: $levels,
  workflows: $workflows
}
