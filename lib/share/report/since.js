// Under --since: what changed, and the findings that were there before.

const { since } = results;

function changesView() {
  if (!since) return null;
  const changed = results.levels.find(({ name }) => name === "since")?.findings ?? [];
  const notRun = Object.entries(since.lines_not_run).map(([name, lines]) => [el("a", { href: sourceUrl({ name }) }, name), `: ${lines.join(", ")}`]);
  return section(
    `Since ${since.revision}`,
    el(
      "div.panel.padded",
      el("p.quiet", `Only what is new counts. Besides, there are ${results.result.since}.`),
      findingList(changed.filter(isWarning)),
      notRun.length > 0 && [el("p", el("b", "Changed lines that never ran")), bullets(notRun)],
    ),
  );
}

const oldFindingsView = () =>
  since?.old.length > 0 && section(`Findings that were there at ${since.revision}`, el("div.panel.padded", findingList(since.old.map((finding) => ({ ...finding, waiver: null })))));
