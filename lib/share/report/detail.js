// The view of one workflow.

const isPicture = (path) => /\.(png|jpe?g|webp|gif|avif|bmp)$/i.test(path);

function outputContent(output) {
  const src = fileUrl(output.path);
  if (!output.filename) return el("pre", { tabindex: 0 }, String(output.text ?? ""));
  if (!src) return el("p.quiet", "This file was not saved.");
  if (isPicture(src)) return el("a.picture", { href: src }, el("img", { src, alt: output.filename, loading: "lazy" }));
  const player = { src: output.from ? `${src}#t=${output.from}` : src, controls: true, preload: "metadata" };
  if (/\.(mp4|webm|mov|mkv)$/i.test(src)) return el("video", player);
  if (/\.(wav|flac|mp3|ogg|opus|m4a|aac)$/i.test(src)) return el("audio", player);
  return el("p", el("a", { href: src, download: "" }, "Get the file"));
}

function outputsView({ outputs }) {
  const figure = (output) =>
    el(
      "figure.panel",
      outputContent(output),
      el("figcaption", output.filename, el("p.quiet", joined(`node ${output.node}`, output.key))),
    );
  const grid = (group) => group.length > 0 && el("div.outputs", group.map(figure));
  const files = outputs.filter((output) => output.filename);
  const values = outputs.filter((output) => !output.filename);
  return outputs.length > 0 && section("Outputs", grid(files), grid(values));
}

function comparisonView(comparison) {
  const { node, key, index, kind, against, mismatch } = comparison;
  const [before, after] = against === "reference" ? ["Expected", "Actual"] : ["First run", "Second run"];
  const figure = (caption, value) => {
    const output = kind === "text" ? { text: value } : { filename: caption, path: value, from: Number(comparison.parts_at_seconds) };
    const content = value == null ? el("p.quiet", "None.") : outputContent(output);
    return el("figure.panel", content, el("figcaption", caption));
  };
  return el(
    "div.comparison",
    el("p.message", mismatch ?? `${key}${kind === "text" ? "" : `[${index}]`} of node ${node} ${comparison.unchecked ? "was not compared" : "matches"}`),
    el(
      "div.outputs",
      figure(before, comparison.expected),
      figure(after, comparison.actual),
      (kind === "image" || comparison.difference != null) && figure("Difference", comparison.difference),
    ),
  );
}

// The expectations that were not met are among the findings.
function expectationsView({ expectations = [], comparisons = [] }) {
  const met = expectations.filter((entry) => entry.met).map((entry) => entry.message);
  const shown = comparisons.filter(({ kind, mismatch }) => kind !== "text" || mismatch);
  shown.sort((a, b) => !a.mismatch - !b.mismatch);
  return [
    shown.length > 0 && section("Comparisons", shown.map(comparisonView)),
    met.length > 0 && section("Expectations met", el("div.panel.padded", bullets(met))),
  ];
}

function failureView(workflow) {
  if (workflow.on_stand_ins) return el("div.callout.stand-ins", el("p", unproved));
  if (workflow.status === "pass") return null;
  if (workflow.status === "skipped") return el(`div.callout.${workflow.state}`, el("p.message", workflow.error));
  const whose = workflow.fault === "usage" ? "the configuration's" : "ct's or its environment's";
  return el(
    `div.callout.${workflow.state}`,
    workflow.state === "error" && el("p", el("b", `This failure is ${whose}, not the pack's.`)),
    el("p.message.mono", failureText(workflow)),
    factList([
      ["Node", failedNode(workflow)],
      ["In the pack", place(workflow) && el("code", place(workflow))],
      ["Reason", workflow.reason && el("code", workflow.reason)],
      ["Run it again", workflow.rerun && el("code.command", workflow.rerun)],
    ]),
  );
}

function needsView({ needs = [], stand_ins = [], cuts = [] }) {
  const met = { file: "The real file, from another folder.", rewiring: "It is not needed to run the workflow." };
  const ways = (need) => [...new Set(stand_ins.filter(({ name }) => name === need.name).map(({ how }) => how))];
  const answer = (need) => (need.met_by ? (met[need.met_by] ?? `Stand-in: ${ways(need).join("; ")}.`) : `${need.remedy}.`);
  const rows = new Set(needs.map((need) => `${joined(need.description, need.url)} — ${answer(need)}`));
  return (
    rows.size > 0 &&
    section("Needs", el("div.panel.padded", bullets([...rows]), cuts.length > 0 && [el("p", el("b", "Cut short")), bullets(cuts)]))
  );
}

function simulatedGpuView({ simulated_gpu: replay }) {
  if (!replay) return null;
  const estimate = [
    el("p", `It ran. Estimated peak of card memory: about ${(replay.estimated_peak_bytes / 2 ** 30).toFixed(1)} GiB.`),
    el(
      "p.quiet",
      "That is no measurement. It adds up the tensors on a card so large that ComfyUI offloads nothing, with stand-ins at their real size in half precision. ",
      "It leaves out the work inside a stand-in, which runs small, and CUDA's own context, caches and workspaces.",
    ),
  ];
  return section("On a simulated GPU", el("div.panel.padded", replay.status === "pass" ? estimate : el("p.message", `It ${replay.why}`)));
}

function screenshotView(workflow) {
  const src = fileUrl(workflow.screenshot ?? workflow.static_screenshot);
  const alt = `${workflow.name} in ComfyUI, ${workflow.screenshot ? "after" : "before"} the run`;
  return src && section("Screenshot", el("a.panel.screenshot", { href: src }, el("img", { src, alt })));
}

function videoView(workflow) {
  const src = fileUrl(workflow.video);
  const poster = fileUrl(workflow.static_screenshot ?? workflow.screenshot);
  return src && section("Video", el("video.panel.screenshot", { src, poster, controls: true, preload: "metadata" }));
}

function detailView(workflow) {
  const { state, traceback, findings, unchecked, evidence } = workflow;
  const logs = [
    logView("Server log", workflow.log, workflow.status === "fail" && !traceback),
    logView("Browser console", workflow.console, false),
  ];
  return [
    pageNavigation(workflowPages, workflow),
    el(
      "header",
      el("h1", { tabindex: -1 }, workflow.name, " ", badge(state)),
      el(
        "p.quiet",
        joined(
          workflow.source,
          workflow.duration_seconds > 0 && duration(workflow.duration_seconds),
          evidence.length > 0 && `evidence: ${evidence.join(", ")}`,
        ),
      ),
    ),
    failureView(workflow),
    findings.length > 0 && section("Findings", el("div.panel.padded", findingList(findings))),
    traceback && section("Traceback", tracebackView(traceback, workflow.file)),
    needsView(workflow),
    ...expectationsView(workflow),
    screenshotView(workflow),
    videoView(workflow),
    outputsView(workflow),
    el("div.columns", nodeTimes(workflow), memoryView(workflow)),
    simulatedGpuView(workflow),
    unchecked.length > 0 && section("Not checked", el("div.panel.padded", bullets(unchecked))),
    logs.some(Boolean) && section("Logs", logs),
  ];
}
