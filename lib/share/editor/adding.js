// Adding each of a pack's nodes to the graph as a user would, to see what the pack's scripts throw.

// So that a node is alone on the screen when it is drawn.
const NODE_SPACING = 10000;
// javascript/level.c looks for this in the console of a page that hung.
const ADDING = "ct adds the node ";
const NO_NODE = "ct has added its nodes";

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

// And one frame. False if the node was not made.
function addNode(type, index) {
  const pos = [(index + 1) * NODE_SPACING, 0];
  let isMade = false;
  console.info(ADDING + type);
  try {
    createNode(type, pos, () => (isMade = true));
    app.canvas.ds.offset = [200 - pos[0], 200];
    app.canvas.draw(true, true);
  } catch (error) {
    noteThrown({ error, node: type });
  }
  return isMade;
}

async function emptyGraph() {
  for (const node of [...rootGraph().nodes]) {
    try {
      rootGraph().remove(node);
    } catch {
      // Removal is not being checked.
    }
  }
  await pause(0);
}

class Checks {
  added = new Set();

  constructor(pack, seconds) {
    this.pack = pack;
    this.deadline = performance.now() + seconds * 1000;
  }

  get hasTime() {
    return performance.now() < this.deadline;
  }

  // The nodes stay, since a timer that finds its node removed may throw.
  async run(types) {
    uncaught.length = 0;
    for (const [index, type] of types.entries()) {
      if (!this.hasTime) break;
      if (addNode(type, index)) this.added.add(type);
      await pause(0);
    }
    console.info(NO_NODE);
    await pause(AFTERMATH_MS);
    const faults = [];
    for (const entry of [...uncaught]) {
      const fault = await this.pack.thrownFault(entry);
      if (fault) faults.push({ ...fault, node: entry.node });
    }
    return faults;
  }

  // A timer or a promise does not say which node started it, so halve the nodes until one is left.
  async culprit(fault, types) {
    const recurs = async (some) => {
      await emptyGraph();
      return (await this.run(some)).some((other) => keyOf(other) === keyOf(fault));
    };
    while (types.length > 1 && this.hasTime) {
      const half = types.slice(0, types.length / 2);
      types = (await recurs(half)) ? half : types.slice(half.length);
    }
    return this.hasTime && !(await recurs([])) && (await recurs(types)) ? types[0] : undefined;
  }
}

const keyOf = ({ path, line, error }) => `${path}:${line} ${error}`;

// A list of models is empty here, and is not for the node's users.
function hasEmptyList(type) {
  const { required, optional } = LiteGraph.registered_node_types[type]?.nodeData?.input ?? {};
  const choices = ([kind, options]) => (kind === "COMBO" ? options?.options : kind);
  const inputs = Object.values({ ...required, ...optional }).filter(Array.isArray);
  return inputs.map(choices).some((list) => Array.isArray(list) && !list.length);
}

// This leaves the page unfit for other work.
async function add({ scripts, nodes, seconds }) {
  const pack = new PackScripts(scripts);
  const checks = new Checks(pack, seconds);
  const types = [...nodes, ...(await virtualTypes(pack, nodes))];
  const known = types.filter((type) => type in LiteGraph.registered_node_types);
  const faults = [];
  Error.stackTraceLimit = 50;
  drawByItself(false);
  const found = await checks.run(known);
  for (const key of new Set(found.map(keyOf))) {
    const same = found.filter((fault) => keyOf(fault) === key);
    const sure = new Set(same.map(({ node }) => node).filter(Boolean));
    // Nodes with full lists first, since only they show that the script is at fault.
    const ranked = [...(sure.size ? sure : checks.added)].sort((a, b) => hasEmptyList(a) - hasEmptyList(b));
    const node = sure.size ? ranked[0] : await checks.culprit(same[0], ranked);
    const empty_list = node ? hasEmptyList(node) : ranked.some(hasEmptyList);
    faults.push({ ...same[0], node, others: Math.max(sure.size - 1, 0), empty_list, on_adding: true });
  }
  return { faults, added: [...checks.added], not_added: types.filter((type) => !checks.added.has(type)) };
}
