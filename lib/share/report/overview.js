// The view of the whole run.

// The cards have the rest.
const LISTED_FAILURES = 6;

const executes = (levelName) => levelName.startsWith("execution");
const toldByWorkflows = (level) => executes(level.name) && level.fault === "pack" && results.summary.failed > 0;

function tally(title, words, entries) {
  const counts = Object.keys(STATES)
    .map((state) => [state, entries.filter((entry) => entry.state === state).length])
    .filter(([, count]) => count > 0);
  return el(
    "div.tally",
    el("p", el("b", title), " ", el("span.quiet", words)),
    el("div.meter", counts.map(([state, count]) => el(`span.${state}`, { style: `flex: ${count}` }))),
  );
}

function runHeader() {
  const { result } = results;
  return el(
    "header.run",
    el(
      "div.heading",
      sign(result.state),
      el(
        "div",
        el("h1", results.pack.name),
        el(`p.verdict.${result.state}`, result.text, result.cause && `: ${result.cause}`),
        unproved && el("p.quiet", unproved),
        result.left_out && el("p.quiet", `Left out: ${result.left_out}.`),
        el(
          "p.quiet",
          joined(
            results.lane,
            results.shard && `shard ${results.shard.index} of ${results.shard.count}`,
            results.comfyui_version && `ComfyUI ${results.comfyui_version}`,
            results.timestamp?.replace(/T(\d\d:\d\d).*/, " $1 UTC"),
          ),
        ),
      ),
    ),
    el(
      "div.tallies",
      result.nodes && tally("Nodes", result.nodes, nodeRows.filter((node) => node.reason !== "no_outputs")),
      result.lines && el("div.tally", el("p", el("b", "Lines"), " ", el("span.quiet", result.lines)), lineMeter(results.lines.ran, results.lines.total)),
      tally("Levels", result.levels, results.levels),
      tally("Workflows", result.workflows, workflows),
    ),
  );
}

function failuresView() {
  const failure = (state, title, where, text) =>
    el(`li.${state}`, el("p", el("b", title), " ", el("span.quiet", where)), el("p.cause.mono", text));
  const blame = (state) => state === "error" && "not the pack's fault";
  const failed = workflows.filter((workflow) => workflow.status === "fail");
  const rows = [
    ...data.failed_levels.map((level) => {
      const where = joined(place(level.findings.find((each) => !isWarning(each)) ?? {}), blame(level.state));
      return failure(level.state, level.name, where, failureText(level));
    }),
    ...results.troubles
      .filter((trouble) => !results.levels.some((level) => level.error === trouble.message))
      .map((trouble) => failure("error", trouble.level ?? "ct", blame("error"), trouble.message)),
    ...failed.slice(0, LISTED_FAILURES).map((workflow) => {
      const link = el("a", { href: workflowUrl(workflow) }, workflow.name);
      const [node, text] = [failedNode(workflow), failureText(workflow)];
      const where = joined(!text.includes(node) && node, place(workflow), blame(workflow.state));
      return failure(workflow.state, link, where, text);
    }),
  ];
  const more = failed.length - LISTED_FAILURES;
  if (more > 0) rows.push(el("li.quiet", `and ${counted(more, "more workflow")}, below`));
  return rows.length > 0 && section("What failed", el("ul.panel.failures", rows));
}

function skipsView() {
  const links = (names) => names.map((name, index) => [index > 0 && ", ", el("a", { href: workflowUrl({ name }) }, name)]);
  const groups = new Map(data.skips.map(({ workflows }) => [JSON.stringify(workflows), workflows]));
  const causes = (key) => data.skips.filter(({ workflows }) => JSON.stringify(workflows) === key).map(({ cause }) => el("p.message", cause));
  const rows = [...groups].map(([key, names]) => el("li.skipped", el("p", el("b", links(names))), causes(key)));
  return rows.length > 0 && section("What was skipped", el("ul.panel.failures", rows));
}

function levelRow(level) {
  const { state } = level;
  const failed = level.status === "fail";
  const line = [
    sign(state),
    el("span.name", el("b", level.name), level.implicit && el("span.quiet", " implicit")),
    el("span.quiet.about", failed ? data.ladder[level.name] : (level.error ?? data.ladder[level.name])),
    el(
      "span.marks",
      warningCount(level.findings),
      level.duration_seconds > 0 &&
        el("span.quiet", duration(level.duration_seconds), executes(level.name) && " in workflows"),
      badge(state),
    ),
  ];
  if (!failed && level.findings.length === 0) return el("li", el("div.level-line", line));
  const toldByFindings = level.findings.some((finding) => level.error?.startsWith(finding.message));
  const body = el(
    "div.body",
    failed && !toldByFindings && el("p.message.mono", failureText(level)),
    findingList(level.findings),
    level.traceback && tracebackView(level.traceback),
  );
  return el("li", el("details", { open: failed && !toldByWorkflows(level) }, el("summary.level-line", line), body));
}

function ladderView() {
  const warnings = results.warnings.map((message) => ({ severity: "warning", message }));
  return [
    section("Levels", el("ol.panel.ladder", results.levels.map(levelRow))),
    warnings.length > 0 && section("Configuration", el("div.panel.padded", findingList(warnings))),
  ];
}

const INSTALL_CAVEATS = {
  cached: "That the pack installs today: the environment came from the cache.",
  existing: "That the pack's requirements install: an existing environment was used.",
  attach: "That the pack installs: the run used a server that was already up.",
};

function outputCaveat() {
  const held = workflows.filter((workflow) => workflow.expectations?.length > 0).length;
  return held > 0
    ? `That the outputs are right, beyond the expectations of ${counted(held, "workflow")}.`
    : "That the outputs are right: a workflow passes by running to its end.";
}

function limitsView() {
  const { summary, provenance, lane } = results;
  const executed = summary.passed + summary.failed > 0;
  const others = Object.keys(data.ladder).filter(
    (name) => name !== "since" && !provenance.levels.includes(name) && !(executed && executes(name)),
  );
  const idle = summary.skipped + summary.blocked;
  const limits = [
    executed ? outputCaveat() : "That any workflow runs.",
    executed && idle > 0 && `Anything about the ${counted(idle, "workflow")} that did not run.`,
    INSTALL_CAVEATS[provenance.install_mode],
    provenance.warm_start && "That the pack starts cold: --watch updates it in place, with libraries already loaded.",
    `Anything about lanes other than ${lane}.`,
    others.length > 0 && `What these levels check: ${others.join(", ")}.`,
  ];
  const unchecked = [...new Set([...results.levels, ...workflows].flatMap((entry) => entry.unchecked))];
  return section(
    "What this run does not prove",
    el(
      "div.panel.padded",
      bullets(limits.filter(Boolean)),
      unchecked.length > 0 && [el("p", el("b", "Not checked")), bullets(unchecked)],
    ),
  );
}

function provenanceView() {
  const { pack, hardware, provenance, run_url } = results;
  const commit = (hash) => typeof hash === "string" && hash.slice(0, 12);
  const torch = Object.entries(provenance.torch_triple).map(([name, version]) => version && `${name} ${version}`);
  const rows = [
    ["Pack", joined(pack.source === "." ? pack.name : pack.source, pack.branch, commit(results.commit_hash))],
    ["ComfyUI", joined(results.comfyui_version, commit(results.comfyui_commit))],
    ["Frontend", provenance.frontend_version],
    ["Python", provenance.python_version],
    ["PyTorch", joined(...torch)],
    ["Environment", provenance.install_mode],
    ["Guard", joined(...new Set(results.levels.map((level) => level.guard)))],
    ["Models protected by", provenance.models_protection],
    ["Machine", joined(hardware.os, hardware.cpu, hardware.cuda)],
    ["CI run", /^https?:\/\//.test(run_url) ? el("a", { href: run_url, rel: "noreferrer" }, run_url) : run_url],
    ["Tested by", `ct ${provenance.comfy_test_version}`],
    ["Data", el("a", { href: "results.json" }, "results.json")],
  ];
  return section("Provenance", el("div.panel.padded", factList(rows)));
}

function overviewView() {
  const logs = [logView("Server log", data.server_log, false), logView("ct's log", data.session_log, false)];
  const levelFailed = results.levels.some((level) => level.status === "fail" && !executes(level.name));
  return [
    runHeader(),
    failuresView(),
    changesView(),
    skipsView(),
    levelFailed ? [ladderView(), galleryView()] : [galleryView(), ladderView()],
    nodesView(),
    linesView(),
    testsView(),
    oldFindingsView(),
    waivedView(),
    el("div.columns", limitsView(), provenanceView()),
    logs.some(Boolean) && section("Logs", logs),
  ];
}
