// Placing nodes that have no saved place, and bringing the whole graph into view.

const COLUMN_GAP = 70;
const ROW_GAP = 40;
const MIN_NODE_WIDTH = 240;
const PICTURE_HEIGHT = 200;
// At 1080 lines.
const MAX_ZOOM = 1.6;
const MARGIN = 40;

const fullHeight = (node) => node.size[1] + LiteGraph.NODE_TITLE_HEIGHT;
const sourcesOf = (node) => (node.inputs ?? []).map((_, slot) => node.getInputNode(slot)).filter(Boolean);

// Each node goes one column to the right of its furthest source.
function intoColumns(nodes) {
  const depths = new Map();
  const depthOf = (node) => {
    if (!depths.has(node)) {
      // Ends a cycle.
      depths.set(node, 0);
      depths.set(node, Math.max(-1, ...sourcesOf(node).map(depthOf)) + 1);
    }
    return depths.get(node);
  };
  const columns = [];
  for (const node of nodes) (columns[depthOf(node)] ??= []).push(node);
  return columns.filter(Boolean);
}

// A column much taller than the graph is wide would make everything tiny.
function splitColumn(column, maxHeight) {
  const parts = [[]];
  let height = 0;
  for (const node of column) {
    if (height > 0 && height + fullHeight(node) > maxHeight) {
      parts.push([]);
      height = 0;
    }
    parts.at(-1).push(node);
    height += fullHeight(node) + ROW_GAP;
  }
  return parts;
}

// Before the first drawing: after it, computeSize counts the preview too.
function makeRoom(node) {
  const least = node.computeSize()[1] + (app.nodeOutputs[node.id]?.images ? PICTURE_HEIGHT : 0);
  if (node.size[0] < MIN_NODE_WIDTH || node.size[1] < least)
    node.setSize([Math.max(node.size[0], MIN_NODE_WIDTH), Math.max(node.size[1], least)]);
}

// Left to right, going on in a new band below when the graph is much wider than the screen's shape.
function arrange(nodes) {
  const footprint = (node) => (node.size[0] + COLUMN_GAP) * (fullHeight(node) + ROW_GAP);
  const area = nodes.reduce((sum, node) => sum + footprint(node), 0);
  const maxHeight = Math.max(1000, Math.sqrt(area));
  let [x, top, bottom] = [0, 0, 0];
  for (const column of intoColumns(nodes).flatMap((whole) => splitColumn(whole, maxHeight))) {
    if (x > 2 * maxHeight) [x, top] = [0, bottom + ROW_GAP];
    let y = top;
    for (const node of column) {
      node.pos = [x, y];
      y += fullHeight(node) + ROW_GAP;
    }
    bottom = Math.max(bottom, y);
    x += Math.max(...column.map((node) => node.size[0])) + COLUMN_GAP;
  }
}

function boundsOf(graph) {
  const boxes = [
    ...graph.nodes.map((node) => node.getBounding()),
    ...graph.groups.map((group) => group._bounding),
  ];
  const finite = boxes.map((box) => Array.from(box)).filter((box) => box.every(Number.isFinite));
  const left = Math.min(...finite.map(([x]) => x));
  const top = Math.min(...finite.map(([, y]) => y));
  const right = Math.max(...finite.map(([x, , width]) => x + width));
  const bottom = Math.max(...finite.map(([, y, , height]) => y + height));
  return { left, top, width: right - left, height: bottom - top };
}

// Centre the graph below the reserved pixels. The frontend's own command animates, and returns early.
function fit(reserved, largest = (MAX_ZOOM * innerHeight) / 1080) {
  const graph = rootGraph();
  for (const node of graph.nodes) node.updateArea?.(app.canvas.ctx);
  const bounds = boundsOf(graph);
  const screen = app.canvas.canvas.getBoundingClientRect();
  const unit = innerHeight / 1080;
  const height = screen.height - reserved;
  const margins = 2 * MARGIN * unit;
  const filling = Math.min((screen.width - margins) / bounds.width, (height - margins) / bounds.height);
  const scale = Math.min(filling, largest);
  app.canvas.ds.scale = scale;
  app.canvas.ds.offset[0] = (screen.width / scale - bounds.width) / 2 - bounds.left;
  app.canvas.ds.offset[1] = (reserved + height / 2) / scale - bounds.height / 2 - bounds.top;
}
