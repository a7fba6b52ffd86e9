// A workflow's charts: memory over time, and time per node.

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// The least of 1, 2, 4, 6, 8 and 10 times a power of ten that leaves some room above the value.
function axisTop(value) {
  const needed = Math.max(value, 0.01) * 1.05;
  const power = 10 ** Math.floor(Math.log10(needed));
  return [1, 2, 4, 6, 8, 10].map((step) => step * power).find((top) => top >= needed);
}

// The rows of a workflow's CSV as about 200 points at most, each with the peaks of its rows.
function memoryPoints(csv) {
  const rows = (csv.match(/^[\d.]+,[\d.]+(,[\d.]*)?$/gm) ?? []).map((row) => row.split(",").map(Number));
  const step = Math.ceil(rows.length / 200);
  const points = [];
  for (let at = 0; at < rows.length; at += step) {
    const peak = (column) => Math.max(...rows.slice(at, at + step).map((row) => row[column] ?? 0));
    points.push({ t: peak(0), ram: peak(1), vram: peak(2) });
  }
  return points;
}

// The lines stretch with the page; the labels are HTML, so that they do not.
function memoryPlot(points) {
  const series = ["ram", "vram"].filter((key) => points.some((point) => point[key] > 0));
  const top = axisTop(Math.max(...points.flatMap((point) => [point.ram, point.vram])));
  const start = points[0].t;
  const span = points.at(-1).t - start;
  const lines = series.map((key) => {
    const corners = points.map((point) => `${(100 * (point.t - start)) / span},${100 - (100 * point[key]) / top}`);
    return [
      svg("polygon", { class: key, points: `0,100 ${corners.join(" ")} 100,100` }),
      svg("polyline", { class: key, points: corners.join(" ") }),
    ];
  });
  const frame = { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": "Memory over time" };
  return el(
    "div.plot",
    el("div.y", [top, top / 2, 0].map((tick) => el("span", `${Number(tick.toPrecision(2))} GiB`))),
    svg("svg", frame, svg("path", { d: "M0 0H100M0 50H100M0 100H100" }), lines),
    el("div.x", el("span", "0"), el("span", duration(span))),
  );
}

function memoryView({ resources, timeline }) {
  const measured = ["ram", "vram"].filter((key) => resources?.[key]);
  if (measured.length === 0) return null;
  const legend = (key) =>
    el(
      `p.legend.${key}`,
      el("b", key.toUpperCase()),
      ` peak ${gibibytes(resources[key].peak)}, mean ${gibibytes(resources[key].avg)}`,
    );
  const points = memoryPoints(timeline?.text ?? "");
  const plottable = points.length > 1 && points.at(-1).t > points[0].t;
  return section(
    "Memory",
    el(
      "div.panel.padded",
      measured.map(legend),
      plottable ? memoryPlot(points) : el("p.quiet", "It ended too soon for a plot."),
    ),
  );
}

function nodeTimes({ nodes }) {
  const slowestFirst = [...nodes].sort((a, b) => (b.seconds ?? 0) - (a.seconds ?? 0));
  const longest = slowestFirst[0]?.seconds || 1;
  const row = (node) =>
    el(
      node.state === "failed" ? "tr.fail" : "tr",
      el(
        "th",
        { scope: "row" },
        results.nodes.includes(node.type) ? el("b", node.type) : node.type,
        el("span.quiet", ` ${joined(`#${node.id}`, node.state !== "ran" && node.state)}`),
      ),
      el("td.bar", el("span", { style: `width: ${(100 * (node.seconds ?? 0)) / longest}%` })),
      el("td.time", duration(node.seconds)),
    );
  return (
    nodes.length > 0 &&
    section(
      "Time per node",
      el(
        "div.panel.padded",
        el("table.times", el("tbody", slowestFirst.map(row))),
        el("p.quiet", "The pack's own nodes are in bold."),
      ),
    )
  );
}
