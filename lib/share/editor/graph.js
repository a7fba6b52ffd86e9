// Loading a workflow into the editor, and finding its nodes.

const MUTED = 2;
const BYPASSED = 4;

const rootGraph = () => app.rootGraph ?? app.graph;
// One of the frontend's Pinia stores, if this version has it.
const frontendStore = (name) =>
  document.getElementById("vue-app")?.__vue_app__?.config.globalProperties.$pinia?._s.get(name);
const isLink = (value) => Array.isArray(value) && value.length === 2 && Number.isInteger(value[1]);
const typeOf = (node) => String(node.last_serialization?.type ?? node.type);
const isUnknown = (node) => !node.subgraph && !(node.type in LiteGraph.registered_node_types);

// Python writes NaN and Infinity, which JSON.parse refuses.
function parseJson(text) {
  const stringOrNonFinite = /("[^"\\]*(?:\\.[^"\\]*)*")|NaN|-?Infinity/g;
  return JSON.parse(text.replace(stringOrNonFinite, (_, string) => string ?? "null"));
}

// The nodes that lead to an id such as "17:6", outermost first, as far as they exist.
function nodesAlong(id) {
  const path = [];
  let graph = rootGraph();
  for (const part of String(id).split(":")) {
    const node = graph?.getNodeById(part);
    if (!node) break;
    path.push(node);
    graph = node.subgraph;
  }
  return path;
}

function activeNodes(graph = rootGraph()) {
  const active = graph.nodes.filter((node) => node.mode !== MUTED && node.mode !== BYPASSED);
  return active.flatMap((node) => (node.subgraph ? activeNodes(node.subgraph) : [node]));
}

// Every load opens a tab, which holds its graph for as long as it is open.
async function closeOtherTabs() {
  const tabs = app.extensionManager.workflow;
  for (const tab of [...(tabs?.openWorkflows ?? [])]) if (!tabs.isActive(tab)) await tabs.closeWorkflow(tab);
}

let loads = 0;

// Under a name that is in use, the frontend would restore that tab's outputs and view.
const newTabName = () => `workflow ${++loads}`;

// Frames that nobody looks at cost a quarter of the time. No node can depend on them: one off the screen gets none.
const drawByItself = (draws) => (app.canvas.pause_rendering = !draws);

// Widgets' values are kept by graph and node id. Those of a graph without an id, as an API workflow is,
// are never cleared, so the next such graph would show them.
function forgetWidgetValues() {
  frontendStore("widgetValue")?.clearGraph?.("00000000-0000-0000-0000-000000000000");
}

async function loadEditorFormat(workflow) {
  drawByItself(false);
  forgetWidgetValues();
  const graph = rootGraph();
  const configure = graph.configure;
  const hadOwn = Object.hasOwn(graph, "configure");
  const thrown = [];
  // loadGraphData swallows what configure throws.
  graph.configure = function (...values) {
    try {
      return configure.apply(this, values);
    } catch (error) {
      thrown.push(error);
      throw error;
    }
  };
  try {
    // Missing files are for the server to find. The editor would ask other hosts, and outline more nodes.
    await app.loadGraphData(workflow, true, false, newTabName(), { skipAssetScans: true });
  } finally {
    if (hadOwn) graph.configure = configure;
    else delete graph.configure;
  }
  if (thrown.length) throw thrown[0];
  await closeOtherTabs();
}

// A stand-in for a type that the server lacks, since loadApiJson would leave the node out.
function standIn(type, prompt) {
  const nodes = Object.values(prompt);
  const own = nodes.filter((node) => node.class_type === type);
  const inputs = own.flatMap((node) => Object.entries(node.inputs));
  const links = nodes.flatMap((node) => Object.values(node.inputs)).filter(isLink);
  const slots = links.filter(([from]) => prompt[from]?.class_type === type).map(([, slot]) => slot);
  return class extends LGraphNode {
    static title = type;
    constructor() {
      super(type);
      for (const name of new Set(inputs.filter(([, value]) => isLink(value)).map(([key]) => key)))
        this.addInput(name, "*");
      for (let slot = 0; slot <= Math.min(Math.max(-1, ...slots), 32); slot++)
        this.addOutput(`output ${slot}`, "*");
    }
  };
}

// The editor reads an id such as "17:6" as a path into a subgraph, so such nodes get a number.
function renumber(prompt) {
  const entries = Object.entries(prompt).filter(([, node]) => typeof node?.class_type === "string");
  const isPlain = (id) => /^[1-9]\d{0,8}$/.test(id);
  let last = Math.max(0, ...entries.map(([id]) => id).filter(isPlain));
  const numbers = new Map(entries.map(([id]) => [id, isPlain(id) ? id : String(++last)]));
  const relink = ([name, value]) => {
    if (!Array.isArray(value)) return [[name, value]];
    const source = isLink(value) && numbers.get(String(value[0]));
    return source ? [[name, [source, value[1]]]] : [];
  };
  const nodes = entries.map(([id, node]) => [
    numbers.get(id),
    { ...node, inputs: Object.fromEntries(Object.entries(node.inputs ?? {}).flatMap(relink)) },
  ]);
  return { numbers, nodes: Object.fromEntries(nodes) };
}

// For showing only: the widgets alter values. Returns the editor's id for each id of the prompt.
async function loadApiFormat(prompt) {
  drawByItself(false);
  const { numbers, nodes } = renumber(prompt);
  const types = new Set(Object.values(nodes).map((node) => node.class_type));
  const unknown = [...types].filter((type) => !(type in LiteGraph.registered_node_types));
  app.canvas.setGraph(rootGraph());
  app.clean();
  forgetWidgetValues();
  for (const type of unknown) LiteGraph.registerNodeType(type, standIn(type, nodes));
  try {
    await app.loadApiJson(nodes, newTabName());
  } finally {
    for (const type of unknown) LiteGraph.unregisterNodeType(type);
  }
  // loadApiJson does not wait for its tab to open.
  await pause(0);
  await closeOtherTabs();
  return numbers;
}
