// Drawing the nodes of a check, in either renderer.

const GRID_GAP = 40;
// The canvas has the pack's name above each node.
const BADGE_HEIGHT = 18;
const MOST_DRAW_ROUNDS = 4;
const MOST_SAVED_STATES = 32;

// In columns that together have the screen's shape.
function spread(nodes) {
  const boxes = new Map(nodes.map((node) => [node, graphBox(node)]));
  const area = [...boxes.values()].reduce((sum, box) => sum + (box.width + GRID_GAP) * (box.height + GRID_GAP), 0);
  const tallest = Math.max(Math.sqrt((1.2 * area * innerHeight) / innerWidth), ...[...boxes.values()].map((box) => box.height));
  let [x, y, width] = [0, 0, 0];
  for (const [node, box] of boxes) {
    if (y + box.height > tallest) [x, y, width] = [x + width + GRID_GAP, 0, 0];
    if (node.pos[0] !== x || node.pos[1] !== y) node.pos = [x, y];
    y += box.height + GRID_GAP;
    width = Math.max(width, box.width);
  }
}

const vueElement = (node) => LiteGraph.vueNodesMode && document.querySelector(`.lg-node[data-node-id="${CSS.escape(node.id)}"]`);

function graphBox(node) {
  const shown = vueElement(node);
  return { width: shown?.offsetWidth || node.size[0], height: shown?.offsetHeight || fullHeight(node) };
}

function paint() {
  try {
    app.canvas.draw(true, true);
  } catch (error) {
    // Its saved states would shift all that is drawn later.
    for (let level = 0; level < MOST_SAVED_STATES; level++) app.canvas.ctx.restore();
    throw error;
  }
}

// Nodes find their sizes as they are first drawn, so place them until those stay.
async function drawGraph(place) {
  const sizes = () => JSON.stringify(app.canvas.graph.nodes.map(graphBox));
  for (let round = 0, last; round < MOST_DRAW_ROUNDS && last !== sizes(); round++) {
    last = sizes();
    place();
    paint();
    await scriptsAreDone();
    await nextFrame();
  }
}

const draw = (action, place = () => {}) => attempt(action, () => drawGraph(place));

function boxOnScreen(node) {
  const shown = vueElement(node);
  const { x, y, width, height } = shown ? shown.getBoundingClientRect() : screenBox(node);
  const badge = shown ? 0 : BADGE_HEIGHT * app.canvas.ds.scale;
  return { x, y: y - badge, width, height: height + badge };
}
