// The data, and the pieces that every view is built from.

const data = JSON.parse(document.getElementById("data").textContent);
const results = data.results;

// By the state of a level or a workflow, the worst first.
const STATES = data.states;
const unproved = results.result.unproved && `Unproved: ${results.result.unproved}.`;

const inOtherShard = ({ status, shard }) => status === "skipped" && shard && results.shard && shard !== results.shard.index;

// Failures first, in the order of STATES. A workflow that was not selected has no reason, and comes last.
const workflows = Object.keys(STATES).flatMap((state) =>
  results.workflows
    .map((workflow, index) => ({ ...workflow, ...data.records[index] }))
    .filter((workflow) => workflow.state === state && !inOtherShard(workflow))
    .sort((a, b) => !a.reason - !b.reason),
);

// Children are nodes, or become text nodes: nothing on this page is ever parsed as markup.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) element.append(child);
  }
  return element;
}

// el("p.note", {title: "optional attributes"}, children...)
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  return fill(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, children);
}

// The address of a file in the run directory. A path that leads elsewhere has none.
function fileUrl(path) {
  const parts = typeof path === "string" ? path.split("/") : [""];
  return parts.some((part) => part === "" || part === "..") ? null : parts.map(encodeURIComponent).join("/");
}

const workflowUrl = (workflow) => `#workflow/${encodeURIComponent(workflow.name)}`;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const joined = (...parts) => parts.filter(Boolean).join(" · ");
const gibibytes = (amount) => (typeof amount === "number" ? `${amount.toFixed(2)} GiB` : null);
const place = ({ file, line }) => file && (line ? `${file}:${line}` : file);
const isWarning = (finding) => finding.severity !== "error";

function duration(seconds) {
  if (typeof seconds !== "number") return "";
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 59.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

function failedNode({ node_id, node_type }) {
  if (node_id == null) return node_type;
  return node_type ? `${node_type} (node ${node_id})` : `node ${node_id}`;
}

function failureText({ error, exception_type }) {
  const text = error ?? "It failed, and left no message.";
  return exception_type && !text.includes(exception_type) ? `${exception_type}: ${text}` : text;
}

const badge = (state) => el(`span.badge.${state}`, STATES[state].label);
const sign = (state) => el(`span.sign.${state}`, { "aria-hidden": "true" }, STATES[state].sign);
const section = (title, ...children) => el("section", el("h2", title), children);
const bullets = (items) => el("ul.bullets", items.map((item) => el("li", item)));

function warningCount(findings) {
  const count = findings.filter(isWarning).length;
  return count > 0 && el("span.badge.warning", counted(count, "warning"));
}

// Rows without a value are left out.
function factList(rows) {
  const known = rows.filter(([, value]) => value);
  return el("dl.facts", known.map(([name, value]) => el("div", el("dt", name), el("dd", value))));
}

const linkedPicture = (path, alt, tag = "img") =>
  el("a", { href: fileUrl(path) }, el(tag, { src: fileUrl(path), alt, title: alt, loading: "lazy" }));

function findingList(findings) {
  const errorsFirst = [...findings].sort((a, b) => isWarning(a) - isWarning(b));
  // What has a picture, a traceback or a workflow of its own is no mere repeat.
  const gist = ({ severity, rule, message, waiver, picture, traceback, workflow }) =>
    JSON.stringify([severity, rule, message, waiver, picture, traceback, workflow]);
  const repeats = new Map();
  for (const finding of errorsFirst) {
    if (!repeats.has(gist(finding))) repeats.set(gist(finding), []);
    repeats.get(gist(finding)).push(finding);
  }
  const row = ([finding, ...others]) =>
    el(
      "li",
      finding.waiver ? el("span.badge.skipped", "waived") : isWarning(finding) ? el("span.badge.warning", "warning") : el("span.badge.fail", "error"),
      el(
        "div",
        el("p.message", finding.message),
        (finding.file || finding.rule) && el("p.mono.quiet", joined(place(finding), finding.rule)),
        others.length > 0 &&
          el("details", el("summary.quiet", `and ${others.length} more like it`), others.map((other) => el("p.mono.quiet", place(other)))),
        finding.workflow &&
          el("p", el("a", { href: fileUrl(finding.workflow), download: "" }, "A workflow that repeats it"), ", to drag into ComfyUI"),
        finding.rerun && el("p", el("code.command", finding.rerun)),
        finding.picture &&
          (finding.rule === "output-changed"
            ? el("figure", linkedPicture(finding.picture, "Before, after and the difference", "img.change"), el("p.quiet", "Before, after, and in red where they differ"))
            : linkedPicture(finding.picture, "The editor as this happened", "img.scene")),
        finding.traceback &&
          (finding.workflow
            ? el("details", el("summary.quiet", "Traceback"), tracebackView(finding.traceback, finding.file))
            : tracebackView(finding.traceback, finding.file)),
      ),
    );
  return findings.length > 0 && el("ul.findings", [...repeats.values()].map(row));
}

// Where the run happened to lie says nothing, so a frame's path loses that prefix.
const frameText = ([heading, ...source], prefix) => [heading.replace(prefix, '"'), ...source].join("\n");

// Each frame is a "File" line and the lines indented under it.
function tracebackView(text, packFile) {
  const blocks = [];
  for (const line of String(text).trimEnd().split(/\r?\n/)) {
    const path = /^\s*File "(.*)", line \d+/.exec(line)?.[1].replaceAll("\\", "/");
    if (path === undefined && blocks.length > 0 && /^\s/.test(line)) blocks.at(-1).lines.push(line);
    else blocks.push({ path, lines: [line] });
  }
  const inPack = (path) =>
    path.includes(`/custom_nodes/${results.pack.name}/`) ||
    (path.includes("/custom_nodes/") && path.endsWith(`/${packFile}`));
  const view = ({ path, lines }) => {
    if (path === undefined) return el("div.said", lines.join("\n"));
    if (inPack(path)) return el("mark.frame", { title: path }, frameText(lines, /".*[\\/]custom_nodes[\\/]/));
    const withoutCarets = lines.filter((line) => !/^[\s^~]*$/.test(line));
    return el("div.frame", { title: path }, frameText(withoutCarets, /".*[\\/](ComfyUI|site-packages)[\\/]/));
  };
  return el("div.traceback", blocks.map(view));
}

function logView(title, log, open) {
  if (!log) return null;
  const whole = el("a", { href: fileUrl(log.path) }, log.path);
  return el(
    "details.panel.log",
    { open },
    el("summary", title),
    el("div.scroller", { tabindex: 0 }, el("pre", log.text)),
    el("p.quiet", log.cut ? "This is the end of " : "This is all of ", whole, "."),
  );
}

function pageNavigation({ subjects, url }, subject) {
  const index = subjects.indexOf(subject);
  const step = (rel, label, other) => other && el("a.button", { rel, href: url(other) }, label);
  return el(
    "nav",
    el("a.button", { rel: "up", href: "#" }, "← Overview"),
    el("span.quiet.keys", el("kbd", "Esc"), " back ", el("kbd", "←"), el("kbd", "→"), " browse"),
    el("span.quiet.position", `${index + 1} of ${subjects.length}`),
    step("prev", "Previous", subjects[index - 1]),
    step("next", "Next", subjects[index + 1]),
  );
}
