// The check of the pack's nodes: each is added, changed, copied, removed, reloaded and put in a subgraph.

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
  const hasOwnWidget = (node) => node.widgets?.some((widget) => widgetAdders.has(widget) || !PLAIN_WIDGETS.includes(widget.type));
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
  const lostOnReloading = async () => {
    const faults = [];
    prompts.splice(2);
    if (prompts.length === 2) await ask();
    for (const node of [...expected.keys()].map(nodeWithId).filter(Boolean)) {
      const lost = await lostValues(node, expected.get(node.id), defaults.get(node.id));
      faults.push(...(lost.length || prompts.length < 3 ? lost : await changedInputs(node, prompts)));
    }
    return faults;
  };
  for (const fault of await lastingFaults(lostOnReloading)) found.faults.push({ ...fault, action: "reload" });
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
async function* checkNodes({ types, keeps_texts }, found) {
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
