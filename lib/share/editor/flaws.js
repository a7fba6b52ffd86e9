// Checking our own picture: what the workflow gave, and the page does not show.

const fileOf = (address) => new URL(address, document.baseURI).searchParams.get("filename");

function unloadableOutputs(output) {
  const produced = JSON.stringify(output);
  const names = new Set([...unloadable].map(fileOf));
  return [...names].filter((name) => name && produced.includes(JSON.stringify(name)));
}

function lacksPictures(node, { images }) {
  const names = Array.isArray(images) ? images.map((image) => image?.filename).filter(Boolean) : [];
  if (!names.length || node.imgs?.length) return false;
  // A video, or a pack's own viewer.
  return ![...loaded].some((address) => names.includes(fileOf(address)));
}

// Whether any other node shows its text is up to its pack.
function lacksText(node, { text }) {
  const first = Array.isArray(text) ? text[0] : text;
  if (node.type !== "PreviewAny" || typeof first !== "string") return false;
  const squeezed = (value) => String(value).replace(/\s/g, "");
  return !node.widgets?.some((widget) => squeezed(widget.value).includes(squeezed(first)));
}

function screenBox(node) {
  const { scale, offset } = app.canvas.ds;
  const canvas = app.canvas.canvas.getBoundingClientRect();
  const [x, y, width, height] = node.getBounding();
  return new DOMRect(canvas.x + (x + offset[0]) * scale, canvas.y + (y + offset[1]) * scale, width * scale, height * scale);
}

// Something painted lies over the middle of the node, and is too large to be one of its widgets.
function isCovered(node) {
  const box = screenBox(node);
  const stack = document.elementsFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  return stack.slice(0, Math.max(0, stack.indexOf(app.canvas.canvas))).some((above) => {
    const { width, height } = above.getBoundingClientRect();
    const { backgroundColor, opacity } = getComputedStyle(above);
    const painted = opacity !== "0" && !/^rgba\(.*, 0\)$|\/ 0\)$/.test(backgroundColor);
    return painted && !above.closest(".dom-widget") && width * height > box.width * box.height;
  });
}

// Why the output is not to be seen, if it is not. Users too must open a subgraph or a collapsed node.
function whyUnseen(path, output) {
  const [node] = path;
  if (!node) return "the node is not in the editor";
  const lost = unloadableOutputs(output);
  if (lost.length) return `it could not load ${lost.join(", ")}`;
  if (path.length > 1 || node.subgraph || node.flags?.collapsed) return null;
  if (!app.nodeOutputs[node.id]) return "the frontend did not take it";
  if (lacksPictures(node, output)) return "no picture was drawn";
  if (lacksText(node, output)) return "the text is missing";
  return isCovered(node) ? "something covers the node" : null;
}

function listFlaws({ outputs, meta, added }, editorId) {
  if (loading.size) return [`the page was still loading media after ${LONGEST_REQUEST_MS / 1000} s`];
  // The previews that ct-supply added are in the prompt alone.
  const given = Object.entries(outputs ?? {}).filter(([id, output]) => !added?.includes(id) && Object.keys(output ?? {}).length);
  if (!given.length) return [];
  // elementsFromPoint passes over what ignores the mouse, which is everything while a dialog is open.
  const solid = element("style", { textContent: "* { pointer-events: auto !important; }" });
  document.head.append(solid);
  try {
    return given.flatMap(([id, output]) => {
      const shownAs = showingNodeId(id, meta, editorId);
      const path = shownAs ? nodesAlong(shownAs) : [];
      const why = whyUnseen(path, output);
      const type = path.length ? ` (${typeOf(path.at(-1))})` : "";
      return why ? [`the page does not show the output of node ${id}${type}: ${why}`] : [];
    });
  } finally {
    solid.remove();
  }
}
