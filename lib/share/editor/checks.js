// The checks of the javascript and editor levels. Each is a generator that yields after every action, so that it can pause for a picture.

const EMPTY_WORKFLOW = { nodes: [], links: [], groups: [], version: 0.4 };

let check = null;

const savedWorkflow = () => JSON.parse(JSON.stringify(rootGraph().serialize()));
const currentPrompt = async () => JSON.parse(JSON.stringify((await app.graphToPrompt()).output));
const isKnown = (type) => type in LiteGraph.registered_node_types;
const nodeWithId = (id) => rootGraph().getNodeById(id);

// What the last check's nodes throw as they go has been reported, or does not count.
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

// The graph as the fault left it, under a banner.
async function drawWithBanner({ heading, text }) {
  const thrown = uncaught.length;
  const reserved = addBanner("", heading, text);
  if (app.canvas.graph === rootGraph()) await attempt("draw", () => drawGraph(() => fit(reserved)));
  uncaught.length = thrown;
}

async function conclude(isComplete) {
  await scriptsAreDone();
  const { found } = check;
  reportProgress("{}");
  return { ...found, faults: [...(await takeThrown()), ...found.faults].map(withStoppedRoute), is_complete: isComplete };
}

// The keeper takes its picture when this answers with "paused", and then calls resumeCheck.
async function startCheck(input) {
  watchPack(input.scripts);
  await clearEditor();
  const found = { faults: [] };
  const steps = { adding: checkAdding, nodes: checkNodes, scene: checkScene, core: checkCoreNodes }[input.check](input, found);
  check = { found, steps, end: null };
  for (let step = {}; !input.picture_after || step.value !== input.picture_after; ) {
    step = await steps.next();
    if (step.done) {
      check.end = step;
      break;
    }
  }
  if (!input.picture_after) return resumeCheck();
  setVisible(true);
  if (input.banner) await drawWithBanner(input.banner);
  return { paused: true };
}

async function resumeCheck() {
  let step = check.end;
  document.getElementById("ct-banner")?.remove();
  setVisible(false);
  while (!step?.done) step = await check.steps.next();
  return conclude(step.value);
}

// What a level needs to know before its checks, and what went wrong as the page loaded.
async function inspectPage({ scripts, nodes }) {
  const { faults, loaded } = await audit(scripts);
  watchPack(scripts);
  const types = [...nodes, ...(await virtualTypes(watchedPack, nodes))];
  return {
    faults: faults.map((fault) => withStoppedRoute({ kind: "throw", ...fault })),
    loaded,
    types: types.filter(isKnown),
    unknown: types.filter((type) => !isKnown(type)),
    with_empty_list: Object.keys(LiteGraph.registered_node_types).filter(hasEmptyList),
    is_vue: Boolean(LiteGraph.vueNodesMode),
  };
}
