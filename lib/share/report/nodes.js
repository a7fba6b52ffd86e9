// The table of the pack's nodes: where each ran or why it did not, with its findings and a picture.

const nodeFindings = results.levels.flatMap((level) => level.findings).filter((finding) => finding.nodes);

const isWaived = ({ name }) => [...nodeFindings, ...(results.waived ?? []), ...(results.since?.old ?? [])].some((finding) => finding.nodes?.includes(name));

const failedExamples = ({ name }) =>
  results.workflows.filter(({ status, fault, node_type }) => status === "fail" && fault === "pack" && node_type === name);

function nodeState(node, findings) {
  if (failedExamples(node).length > 0) return "fail";
  if (!findings.every(isWarning) || (node.reason === "failed" && !isWaived(node))) return "fail";
  if (node.on_simulated_gpu) return "simulated";
  if (node.ran_in_smoke && node.on_stand_ins) return "stand-ins";
  return node.ran_in_smoke || node.ran_in_example ? "pass" : "skipped";
}

// Failures first, then warnings, then what did not run.
const nodeRank = ({ state, findings }) => (state === "fail" ? 0 : findings.length > 0 ? 1 : state === "skipped" ? 2 : 3);

const nodeRows = (results.node_results ?? [])
  .map((node) => {
    const findings = nodeFindings.filter((finding) => finding.nodes.includes(node.name));
    return { ...node, findings, state: nodeState(node, findings) };
  })
  .sort((a, b) => nodeRank(a) - nodeRank(b));

function nodeAccount(node) {
  const cases = counted(node.cases, "case") + (node.cases_left > 0 ? `, ${node.cases_left} not tried` : "");
  const account = joined(
    ...failedExamples(node).map(({ name }) => `Failed in ${name}`),
    node.ran_in_example && "Ran in an example",
    node.ran_in_smoke && `Ran in smoke${node.on_stand_ins ? ", on stand-ins" : ""} (${cases})`,
    node.on_simulated_gpu && "Only on a simulated GPU",
    ...(node.stand_ins ?? []).map(({ name, how }) => `For ${name}: ${how}`),
    node.why && `${node.reason === "failed" ? "It" : "Not run in smoke: it"} ${node.why}`,
  );
  return account || "Not seen to run";
}

const RENDERERS = { canvas: "Canvas", vue: "Nodes 2.0" };
const hasLooks = nodeRows.some((node) => node.pictures?.canvas || node.pictures?.vue);

const nodeLooks = ({ name, pictures }) =>
  Object.entries(RENDERERS).map(([key, title]) =>
    el("figure", pictures?.[key] && [linkedPicture(pictures[key], `${name}: ${title}`), el("figcaption.quiet", title)]),
  );

function nodeRow(node) {
  const findings = node.findings.length > 0 && el("details", el("summary", counted(node.findings.length, "finding")), findingList(node.findings));
  return el(
    "tr",
    el("td", sign(node.state)),
    el("th", { scope: "row" }, casesOf(node).length > 0 ? el("a", { href: nodeUrl(node) }, node.name) : node.name),
    el("td", el("p.quiet", nodeAccount(node)), findings),
    hasLooks && el("td.looks", el("div", nodeLooks(node))),
    el("td", node.thumbnail && el("img", { src: fileUrl(node.thumbnail), alt: `What ${node.name} made`, loading: "lazy" })),
  );
}

const nodesView = () =>
  nodeRows.length > 0 && section("The pack's nodes", el("div.panel", el("table.nodes", el("tbody", nodeRows.map(nodeRow)))));
