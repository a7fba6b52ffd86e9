// Adding each of a pack's nodes to the graph as a user would, to see what the pack's scripts throw.

// So that a node is alone on the screen when it is drawn.
const NODE_SPACING = 10000;

// The types that only the pack's scripts define.
async function virtualTypes(pack, served) {
  const isOwn = new Map();
  const types = [];
  for (const [type, made] of Object.entries(LiteGraph.registered_node_types)) {
    if (served.includes(type) || made.skip_list) continue;
    const code = String(made);
    if (!isOwn.has(code)) isOwn.set(code, await pack.placeOfFunction(code));
    if (isOwn.get(code)) types.push(type);
  }
  return types;
}

// The steps of the frontend's addNodeOnGraph.
function createNode(type, pos, whenMade) {
  lastLoggedError = null;
  const node = LiteGraph.createNode(type, undefined, { pos });
  // It only logs what a constructor throws.
  if (!node) throw lastLoggedError;
  whenMade?.();
  rootGraph().add(node);
  return node;
}

// A list of models is empty here, and is not for the node's users.
function hasEmptyList(type) {
  const { required, optional } = LiteGraph.registered_node_types[type]?.nodeData?.input ?? {};
  const choices = ([kind, options]) => (kind === "COMBO" ? options?.options : kind);
  const inputs = Object.values({ ...required, ...optional }).filter(Array.isArray);
  return inputs.map(choices).some((list) => Array.isArray(list) && !list.length);
}

// The javascript level's check. The nodes stay, since a timer that finds its node removed may throw.
async function* checkAdding({ types }, found) {
  found.added = [];
  for (const [index, type] of types.entries()) {
    const x = (index + 1) * NODE_SPACING;
    attemptOn("add", type, () => {
      createNode(type, [x, 0], () => found.added.push(type));
      app.canvas.ds.offset = [200 - x, 200];
      paint();
    });
    await pause(0);
  }
  begin("add");
  await aftermath();
  return true;
}
