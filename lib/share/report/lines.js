// The pack's Python files, and the page of one, with the lines that never ran.

const sourceUrl = ({ name }) => `#source/${encodeURIComponent(name)}`;

const sourceFiles = Object.entries(data.lines?.files ?? {})
  .map(([name, file]) => ({ name, ...file, missed: file.statements.length - file.ran.length }))
  .filter(({ statements }) => statements.length > 0)
  .sort((a, b) => b.missed - a.missed);

const lineMeter = (ran, total) =>
  el("div.meter", ran > 0 && el("span.pass", { style: `flex: ${ran}` }), ran < total && el("span.skipped", { style: `flex: ${total - ran}` }));

const lineShare = ({ ran, statements }) => `${ran.length} of ${counted(statements.length, "statement")} ran`;

function linesView() {
  const row = (file) =>
    el("tr", el("th", { scope: "row" }, el("a", { href: sourceUrl(file) }, file.name)), el("td.quiet", lineShare(file)), el("td", lineMeter(file.ran.length, file.statements.length)));
  const unimported = data.lines?.unimported ?? [];
  return (
    sourceFiles.length > 0 &&
    section(
      "The pack's lines",
      el("div.panel.padded", el("table.times.sources", el("tbody", sourceFiles.map(row)))),
      unimported.length > 0 &&
        el("details.panel.padded.elsewhere", el("summary", `${counted(unimported.length, "file")} that no node imports, not counted`), bullets(unimported)),
    )
  );
}

function sourceView(file) {
  const [ran, statements] = [new Set(file.ran), new Set(file.statements)];
  const line = (text, index) => el(ran.has(index + 1) ? "li.pass" : statements.has(index + 1) ? "li.fail" : "li", text);
  const source = el("ol.panel.source", file.source.replace(/\n$/, "").split("\n").map(line));
  const next = file.missed > 0 && el("button.button", "Next that never ran");
  if (next) next.addEventListener("click", () => showNextMissed(source));
  return [
    pageNavigation(sourcePages, file),
    el("header.sticky", el("div", el("h1", { tabindex: -1 }, file.name), el("p.quiet", `${lineShare(file)}. Those marked ✕ never did.`)), next),
    source,
  ];
}

function showNextMissed(source) {
  const missed = [...source.querySelectorAll(".fail")];
  (missed.find((line) => line.getBoundingClientRect().top > innerHeight) ?? missed[0]).scrollIntoView({ block: "center" });
}
