// The editor level's trials. Each is a generator that yields after every action, so that it can pause for a picture.

const EMPTY_WORKFLOW = { nodes: [], links: [], groups: [], version: 0.4 };
const GRID_GAP = 40;
// The canvas has the pack's name above each node.
const BADGE_HEIGHT = 18;
const MOST_DRAW_ROUNDS = 4;
const MOST_SAVED_STATES = 32;

let trial = null;

const savedWorkflow = () => JSON.parse(JSON.stringify(rootGraph().serialize()));
const currentPrompt = async () => JSON.parse(JSON.stringify((await app.graphToPrompt()).output));
const isKnown = (type) => type in LiteGraph.registered_node_types;
const nodeWithId = (id) => rootGraph().getNodeById(id);

// Painting the screen is most of a frame's cost. Scripts cannot tell, since everything is still laid out.
const setVisible = (isVisible) => (document.documentElement.style.opacity = isVisible ? "" : "0");

// What the last trial's nodes throw as they go has been reported, or is not on trial.
async function clearEditor() {
  app.canvas.setGraph?.(rootGraph());
  for (const node of [...rootGraph().nodes]) {
    try {
      rootGraph().remove(node);
    } catch {
      node.onRemoved = node.onConnectionsChange = null;
    }
  }
  clearStage();
  await loadEditorFormat(structuredClone(EMPTY_WORKFLOW));
  await scriptsAreDone();
  uncaught.length = 0;
}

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

// With no pause between them, after each of which Nodes 2.0 would render all. False if it threw on any.
async function attemptOnEach(action, nodes, work) {
  const outcomes = nodes.map((node) => attemptOn(action, node.type, () => work(node)));
  begin(action);
  await scriptsAreDone();
  return outcomes.every(Boolean);
}

function addNodes(types) {
  const nodes = [];
  for (const type of types) attemptOn("add", type, () => nodes.push(createNode(type, [0, 0])));
  return nodes;
}

// For each set of hooks, the type that was first seen with it.
const firstWithHooks = new Map();

// Nodes 2.0 is slow to render a node anew. So it does that for only one of the nodes that scripts treat alike.
async function likeAnEarlier(nodes) {
  const sources = await watchedPack.allSources();
  const hasOwnWidget = (node) => node.widgets?.some((widget) => widgetMakers.has(widget) || !PLAIN_WIDGETS.includes(widget.type));
  const hooksOf = (object) => Object.values(Object.getOwnPropertyDescriptors(object)).map(({ value }) => value).filter((value) => typeof value === "function");
  return nodes.filter((node) => {
    if (!node.constructor.nodeData || sources.includes(node.type) || hasOwnWidget(node)) return false;
    const key = String([hooksOf(node), hooksOf(Object.getPrototypeOf(node))]);
    if (!firstWithHooks.has(key)) firstWithHooks.set(key, node.type);
    return firstWithHooks.get(key) !== node.type;
  });
}

function copyNode(node) {
  const known = new Set(rootGraph().nodes);
  // Newer frontends only log what copying throws, and would paste the last node again.
  if (app.canvas.copyToClipboard([node]) === "") return [];
  app.canvas.pasteFromClipboard({ position: [node.pos[0] + GRID_GAP, node.pos[1] + GRID_GAP] });
  return rootGraph().nodes.filter((each) => !known.has(each));
}

async function* saveAndReload(nodes, defaults, found) {
  const prompts = [];
  const ask = () => attempt("queue", async () => prompts.push(await currentPrompt()));
  let workflow;
  if (await ask()) await ask();
  // Such a graph could not run anyway.
  const isOpen = (node, name) => node.inputs.some((input) => input.name === name && !input.widget);
  const isUnconnected = (node) => Object.keys(node.constructor.nodeData?.input?.required ?? {}).some((name) => isOpen(node, name));
  for (const entry of uncaught) if (entry.action === "queue") entry.is_unconnected = nodes.some(isUnconnected);
  if (nodes.length > 1 && prompts.length < 2) return false;
  yield "queue";
  const expected = new Map(nodes.map((node) => [node.id, valuesToKeep(node, defaults.get(node.id))]));
  if (!(await attempt("save", () => (workflow = savedWorkflow())))) return false;
  yield "save";
  if (!(await attempt("reload", () => loadEditorFormat(workflow))) || !(await draw("reload"))) return false;
  if (prompts.length === 2) await ask();
  for (const node of [...expected.keys()].map(nodeWithId).filter(Boolean)) {
    const lost = await lostValues(node, expected.get(node.id), defaults.get(node.id));
    if (!lost.length && prompts.length === 3) lost.push(...(await changedInputs(node, prompts)));
    found.faults.push(...lost.map((fault) => ({ ...fault, action: "reload" })));
  }
  yield "reload";
  return true;
}

async function enterSubgraph() {
  const { subgraph, node } = rootGraph().convertToSubgraph(new Set(rootGraph().nodes));
  await drawGraph(() => {});
  if (app.canvas.openSubgraph) app.canvas.openSubgraph(subgraph, node);
  else app.canvas.setGraph(subgraph);
  await drawGraph(() => {});
}

// Returns whether it came to its end.
async function* tryNodes({ types, keeps_texts }, found) {
  const place = () => (spread(rootGraph().nodes), fit(0, 1));
  let nodes = addNodes(types.filter(isKnown));
  if (!nodes.length) return true;
  yield "add";
  if (!(await draw("draw", place))) return false;
  found.boxes = Object.fromEntries(nodes.map((node) => [node.type, boxOnScreen(node)]));
  for (const node of LiteGraph.vueNodesMode ? nodes : []) found.faults.push(...(await paintedControls(node)));
  yield "draw";
  const defaults = new Map();
  const changed = await attemptOnEach("change", nodes, (node) => defaults.set(node.id, changeWidgets(node, keeps_texts)));
  if (!changed || !(await draw("change"))) return false;
  yield "change";
  const spare = LiteGraph.vueNodesMode && nodes.length > 1 ? await likeAnEarlier(nodes) : [];
  if (!(await attemptOnEach("remove", spare, (node) => rootGraph().remove(node)))) return false;
  nodes = nodes.filter((node) => !spare.includes(node));
  if (!nodes.length) return true;
  const copies = [];
  if (!(await attemptOnEach("copy", nodes, (node) => copies.push(...copyNode(node))))) return false;
  yield "copy";
  if (!(await attemptOnEach("remove", copies, (node) => rootGraph().remove(node)))) return false;
  yield "remove";
  if (!(yield* saveAndReload(nodes, defaults, found))) return false;
  if (!rootGraph().convertToSubgraph || !rootGraph().nodes.length) return true;
  if (!(await attempt("subgraph", enterSubgraph))) return false;
  yield "subgraph";
  return true;
}

function boxOnScreen(node) {
  const shown = vueElement(node);
  const { x, y, width, height } = shown ? shown.getBoundingClientRect() : screenBox(node);
  const badge = shown ? 0 : BADGE_HEIGHT * app.canvas.ds.scale;
  return { x, y: y - badge, width, height: height + badge };
}

// The graph as the fault left it, under a banner.
async function poseWith({ heading, text }) {
  const thrown = uncaught.length;
  const reserved = addBanner("", heading, text);
  if (app.canvas.graph === rootGraph()) await attempt("draw", () => drawGraph(() => fit(reserved)));
  uncaught.length = thrown;
}

async function conclude(isComplete) {
  await scriptsAreDone();
  const { found } = trial;
  console.info(DOING + "{}");
  return { ...found, faults: [...(await takeThrown()), ...found.faults], is_complete: isComplete };
}

// The keeper takes its picture when this answers with "paused", and then calls resumeTrial.
async function startTrial(input) {
  watchPack(input.scripts);
  await clearEditor();
  const found = { faults: [] };
  const steps = { nodes: tryNodes, scene: tryScene, core: tryCoreNodes }[input.trial](input, found);
  trial = { found, steps, end: null };
  for (let step = {}; !input.picture_after || step.value !== input.picture_after; ) {
    step = await steps.next();
    if (step.done) {
      trial.end = step;
      break;
    }
  }
  if (!input.picture_after) return resumeTrial();
  setVisible(true);
  if (input.banner) await poseWith(input.banner);
  return { paused: true };
}

async function resumeTrial() {
  let step = trial.end;
  document.getElementById("ct-banner")?.remove();
  setVisible(false);
  while (!step?.done) step = await trial.steps.next();
  return conclude(step.value);
}

// What the level needs to know before its trials, and what went wrong as the page loaded.
async function survey({ scripts, nodes }) {
  const { mishaps } = await audit({ scripts });
  watchPack(scripts);
  const types = [...nodes, ...(await virtualTypes(watchedPack, nodes))];
  return {
    faults: mishaps.map((mishap) => ({ kind: "throw", ...mishap })),
    types: types.filter(isKnown),
    unknown: types.filter((type) => !isKnown(type)),
    with_empty_list: Object.keys(LiteGraph.registered_node_types).filter(hasEmptyList),
    is_vue: Boolean(LiteGraph.vueNodesMode),
  };
}
