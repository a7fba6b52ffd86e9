// The pack's own tests, and the findings that its config waives.

const TEST_ORDER = ["fail", "skipped", "pass"];

function testRow(test) {
  return el(
    "tr",
    el("td", sign(test.status)),
    el("th", { scope: "row" }, test.name),
    el("td", el("p.quiet", test.error)),
    el("td.quiet", duration(test.duration_seconds)),
  );
}

function testsView() {
  const tests = [...(results.tests ?? [])].sort((a, b) => TEST_ORDER.indexOf(a.status) - TEST_ORDER.indexOf(b.status));
  return tests.length > 0 && section("The pack's own tests", el("div.panel", el("table.nodes.tests", el("tbody", tests.map(testRow)))));
}

function waivedView() {
  const waived = (results.waived ?? []).map((finding) => ({ ...finding, message: joined(finding.message, `waived by: ${finding.waiver}`) }));
  return waived.length > 0 && section("Waived findings", el("div.panel.padded", findingList(waived)));
}
