// The check of ComfyUI's own nodes: with the pack's scripts, they load and save as they do without them.

const PLAIN_INPUTS = ["INT", "FLOAT", "STRING", "BOOLEAN", "COMBO"];
const PART_OF_NAME = /\.(?:includes|startsWith|endsWith)\(\s*["'`]([A-Z]\w{2,})["'`]/g;

// The others have viewers and cameras, which are slow to start and save little, or a list that arrives when it may.
function hasPlainWidgetsOnly(definition) {
  const inputs = Object.values({ ...definition.input?.required, ...definition.input?.optional }).filter(Array.isArray);
  const isPlain = ([kind, options]) => (Array.isArray(kind) || PLAIN_INPUTS.includes(kind)) && !options?.remote;
  const isSocket = ([kind, options]) => !((options?.widgetType ?? kind) in app.widgets) && !/3D/.test(kind);
  return inputs.some(isPlain) && inputs.every((input) => isPlain(input) || isSocket(input));
}

// The basic nodes show what a script does to every node. Of the hundreds of others, it has to name its own.
async function coreTypes(pack) {
  const sources = await pack.allSources();
  const words = new Set(sources.match(/\w+/g));
  const parts = [...sources.matchAll(PART_OF_NAME)].map(([, part]) => part);
  const isNamed = (type) => words.has(type) || parts.some((part) => type.includes(part));
  const isChosen = ({ name, python_module }) =>
    python_module === "nodes" || (python_module?.startsWith("comfy_extras.") && isNamed(name));
  const definitions = Object.values(LiteGraph.registered_node_types).map(({ nodeData }) => nodeData);
  return definitions.filter((each) => each && isChosen(each) && hasPlainWidgetsOnly(each)).map(({ name }) => name);
}

// In a page without the pack's scripts: each type's saved node, and what it then sends and saves again.
async function saveCoreNodes({ scripts }) {
  drawByItself(false);
  const nodes = [];
  for (const type of await coreTypes(new PackScripts(scripts))) {
    try {
      const node = LiteGraph.createNode(type);
      rootGraph().add(node);
      changeWidgets(node, false);
      // Older frontends, and so most shared workflows, have the values by position alone.
      nodes.push({ ...node.serialize(), widgets_values_named: undefined });
      rootGraph().remove(node);
    } catch {
      // Then the pack cannot be what breaks it.
    }
  }
  await loadCoreNodes(JSON.parse(JSON.stringify(nodes)));
  const loaded = await coreValues();
  return { core_nodes: Object.fromEntries(nodes.map((node) => [node.type, { node, ...loaded[node.type] }])) };
}

async function loadCoreNodes(nodes) {
  await loadEditorFormat({ ...structuredClone(EMPTY_WORKFLOW), nodes: structuredClone(nodes) });
  await scriptsAreDone();
}

async function coreValues() {
  const [prompt, saved] = [await currentPrompt(), savedWorkflow()];
  return Object.fromEntries(saved.nodes.map(({ id, type, widgets_values }) => [type, { inputs: prompt[id]?.inputs ?? {}, values: widgets_values ?? [] }]));
}

// A script may add widgets of its own at the end.
async function coreDifference(node, plain, ours) {
  const name = Object.keys(plain.inputs).find((input) => !isSameValue(plain.inputs[input], ours.inputs[input]));
  const savesAlike = Array.isArray(ours.values) && plain.values.every((value, index) => isSameValue(value, ours.values[index]));
  if (!name && savesAlike) return null;
  const inserted = node.widgets?.slice(0, plain.values.length).find((widget) => widgetAdders.has(widget));
  const place = await placeOf(widgetAdders.get(inserted) ?? valueSetters.get(widgetNamed(node, name)), node.type);
  const [saved, loaded] = name ? [plain.inputs[name], ours.inputs[name]] : [plain.values, ours.values];
  return { kind: "core", action: "load_core", node: node.type, widget: name, ...showChange(saved, loaded), ...place };
}

async function* checkCoreNodes({ types, core_nodes }, found) {
  const differences = async () => {
    const loaded = await coreValues();
    const nodes = rootGraph().nodes.filter(({ type }) => types.includes(type));
    return (await Promise.all(nodes.map((node) => coreDifference(node, core_nodes[node.type], loaded[node.type])))).filter(Boolean);
  };
  const load = async () => {
    await loadCoreNodes(types.map((type) => core_nodes[type].node));
    found.faults.push(...(await lastingFaults(differences)));
  };
  if (!(await attempt("load_core", load))) return false;
  yield "load_core";
  return true;
}
