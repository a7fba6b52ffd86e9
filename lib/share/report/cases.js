// The page of one node: its cases, with what went in beside what came out.

const ZOOMED_WIDTH = 256;

const casesOf = ({ name }) => data.cases?.[name] ?? [];
const nodeUrl = ({ name }) => `#node/${encodeURIComponent(name)}`;
const shortNumber = (number) => Number(number.toPrecision(3));

function valueText(summary) {
  const { kind, shape, range, dtype, members, length, value } = summary;
  if (shape) return joined(shape.join(" × "), range?.map(shortNumber).join(" to "), dtype !== "float32" && dtype);
  if ("value" in summary) return kind === "str" && length > [...value].length ? `${value}…` : String(value);
  if (!members) return summary.class ?? kind;
  if (members.samples ?? members.waveform) return valueText(members.samples ?? members.waveform);
  const shown = Object.entries(members).map(([key, member]) => (kind === "dict" ? `${key}: ` : "") + valueText(member));
  return `${kind === "dict" ? "{" : "["}${[...shown, ...(length > shown.length ? ["…"] : [])].join(", ")}${kind === "dict" ? "}" : "]"}`;
}

function valueView(title, summary) {
  if (!summary.picture) return el("figure", el("pre", { tabindex: 0 }, valueText(summary)), el("figcaption.quiet", title));
  const picture = linkedPicture(`thumbnails/cases/${summary.picture}`, title);
  // Ours are small. Their size in pixels stands below them.
  picture.firstChild.addEventListener("load", ({ target }) => {
    if (target.naturalWidth < ZOOMED_WIDTH && target.naturalHeight < ZOOMED_WIDTH) target.height = target.naturalHeight * 2;
  });
  return el("figure", picture, el("figcaption.quiet", joined(title, valueText(summary))));
}

function caseView(each, node) {
  const samplings = each.samplings ?? [];
  const outputs = [
    ...(each.outputs ?? []).map((summary, slot) => valueView(`output ${slot + 1}`, summary)),
    ...samplings.map((summary, index) => valueView(samplings.length > 1 ? `sampling ${index + 1}` : "sampled", summary)),
  ];
  const widgets = Object.entries(each.widgets ?? {}).map(([name, value]) => `${name} = ${value}`);
  const findings = node.findings.filter(({ case_id }) => case_id === each.id);
  return el(
    "li",
    el("h3", joined(each.variation ?? "with plain inputs", each.family && `on ${each.family}`)),
    widgets.length > 0 && el("p.mono.quiet", widgets.join(", ")),
    findings.length > 0 ? findingList(findings) : each.words && el("p.message", `It ${each.words}`),
    el(
      "div.sides",
      el("div", Object.entries(each.inputs ?? {}).map(([name, summary]) => valueView(name, summary))),
      el("div", outputs),
    ),
  );
}

function nodeView(node) {
  const cases = casesOf(node);
  const blamed = cases.filter(({ id }) => node.findings.some(({ case_id }) => case_id === id));
  const involved = cases.filter(({ id }) => blamed.some((each) => each.id === id || each.compared?.includes(id)));
  const elsewhere = node.findings.filter(({ case_id }) => !blamed.some(({ id }) => id === case_id));
  const list = (title, some) => some.length > 0 && section(title, el("ol.panel.cases", some.map((each) => caseView(each, node))));
  return [
    pageNavigation(nodePages, node),
    el("header", el("h1", { tabindex: -1 }, node.name, " ", badge(node.state)), el("p.quiet", nodeAccount(node))),
    elsewhere.length > 0 && section("Findings", el("div.panel.padded", findingList(elsewhere))),
    list("The cases with findings, and those they were compared with", involved),
    list(involved.length > 0 ? "The other cases" : "Cases", cases.filter((each) => !involved.includes(each))),
  ];
}
