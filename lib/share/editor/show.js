// Setting the page up for a screenshot: the graph alone, with its outputs and its failure.

const MAX_ROUNDS = 20;

const STYLE = `
  .p-toast, [data-testid=toast-viewport], [data-toast-dock],
  .p-dialog-mask, .p-blockui-mask, .comfy-modal, dialog, [role=dialog], [role=alertdialog],
  .fixed.inset-0[data-state=open], [data-testid=dialog-overlay], [data-slot=dialog-portal],
  [data-testid=error-overlay], .p-tooltip,
  .no-drag:has(> .window-actions-spacer), .comfy-menu-hamburger { display: none !important; }
  * { transition: none !important; caret-color: transparent !important; }
  #ct-banner { position: fixed; inset: 0 0 auto; z-index: 2147483647; padding: 1.5vh 3.7vh;
    background: #7f1d1d; border-bottom: 0.3vh solid #ef4444; color: #fff; font: 2vh/1.35 Inter, sans-serif; }
  #ct-banner.doubtful { background: #4a3608; border-color: #e9b653; }
  #ct-banner b { display: block; font-size: 2.4vh; white-space: nowrap;
    overflow: hidden; text-overflow: ellipsis; }
  #ct-banner div { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 4;
    overflow: hidden; white-space: pre-wrap; overflow-wrap: anywhere; }`;

const nextFrame = () => new Promise(requestAnimationFrame);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function clearStage() {
  if (!document.getElementById("ct-style"))
    document.head.append(element("style", { id: "ct-style", textContent: STYLE }));
  document.getElementById("ct-banner")?.remove();
  app.extensionManager.focusMode = true;
  forgetMedia();
}

// Returns the editor's id for an id of the prompt.
async function loadScene({ format, workflow, extra_data }) {
  if (format === "api") {
    const numbers = await loadApiFormat(parseJson(workflow));
    return (id) => numbers.get(id);
  }
  // As it was queued, with the values that the widgets' hooks gave it.
  const graph = (extra_data && parseJson(extra_data).extra_pnginfo?.workflow) || parseJson(workflow);
  // App mode would hide the graph.
  delete graph.extra?.linearMode;
  await loadEditorFormat(graph);
  return (id) => (nodesAlong(id).length ? id : undefined);
}

// display_node is wrong for nodes that share a cache entry, so it serves only for those made while running.
const showingNodeId = (id, meta, editorId) => editorId(id) ?? editorId(meta?.[id]?.display_node);

// Newer frontends show a job's progress and outputs only in the tab that queued it.
function claimJob(id) {
  frontendStore("execution")?.registerJobOwner?.(id, app.extensionManager.workflow.activeWorkflow);
}

let replays = 0;

// They also want the job to be running. An execution_start would do that, and make some nodes clear themselves.
function whileJobRuns(action) {
  const jobs = frontendStore("execution");
  if (!jobs?.registerJobOwner) return action("");
  const [id, running] = [`replay-${++replays}`, jobs.activeJobId];
  claimJob(id);
  jobs.activeJobId = id;
  try {
    action(id);
  } finally {
    jobs.activeJobId = running;
  }
}

function replayOutputs({ outputs, meta }, editorId) {
  whileJobRuns((prompt_id) => {
    for (const [id, output] of Object.entries(outputs ?? {})) {
      const node = showingNodeId(id, meta, editorId);
      if (node) app.api.dispatchCustomEvent("executed", { node, display_node: node, output, prompt_id });
    }
  });
}

function paintFailed(node) {
  Object.assign(node, { has_errors: true, color: "#7f1d1d", bgcolor: "#450a0a" });
}

// Returns its height.
function addBanner(className, heading, text) {
  const banner = element("div", { id: "ct-banner", className });
  banner.append(element("b", { textContent: heading }));
  banner.append(element("div", { textContent: (text ?? "").slice(0, 2000) }));
  document.body.append(banner);
  return banner.offsetHeight;
}

// The frontend itself marks nothing for a node in a subgraph.
function markFailure(name, { node_id, node_type, error, skipped }, editorId) {
  // A node that was made while running has, in front, the id of the node that made it.
  const id = node_id !== null && (editorId(String(node_id)) ?? editorId(String(node_id).split(".")[0]));
  const path = id ? nodesAlong(id) : [];
  const holdsUnknown = (node) => activeNodes({ nodes: [node] }).some(isUnknown);
  const culprits = path.length ? [path[0]] : rootGraph().nodes.filter(holdsUnknown);
  if (!skipped) culprits.forEach(paintFailed);
  let heading = `\u201c${name}\u201d ${skipped ? "was skipped" : "failed"}`;
  if (node_id !== null) heading += ` at node ${node_id}${node_type ? ` (${node_type})` : ""}`;
  if (path.length > 1) heading += `, inside the subgraph \u201c${path[0].title}\u201d`;
  return addBanner(skipped ? "doubtful" : "", heading, error);
}

// Says how the workflow ended, unless it simply passed. Returns the height that this takes.
function markEnding({ name, failure, stand_ins }, editorId) {
  if (failure) return markFailure(name, failure, editorId);
  if (!stand_ins) return 0;
  return addBanner("doubtful", `\u201c${name}\u201d passed on stand-ins: its results are not the real ones`, `For ${stand_ins}`);
}

// Nodes load their pictures only when drawn, and then grow. So fit and draw until nothing moves.
async function drawUntilStill(place) {
  const sizes = () => rootGraph().nodes.map((node) => [...node.size, node.imgs?.length]);
  const shape = () => JSON.stringify([boundsOf(rootGraph()), sizes()]);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    place();
    const before = shape();
    app.canvas.draw(true, true);
    await pause(0);
    const waited = loading.size > 0;
    if (waited && !(await settlesWithin(Promise.all(loading), LONGEST_REQUEST_MS))) break;
    await (waited ? pause(0) : nextFrame());
    if (!waited && !loading.size && shape() === before) return;
  }
  place();
  app.canvas.draw(true, true);
}

const settle = (place) => drawUntilStill(place).finally(() => drawByItself(true));

async function show(scene) {
  clearStage();
  setVisible(true);
  const editorId = await loadScene(scene);
  if (!rootGraph().nodes.length) return { error: "the workflow has no nodes to show" };
  replayOutputs(scene, editorId);
  if (scene.format === "api") rootGraph().nodes.forEach(makeRoom);
  const reserved = markEnding(scene, editorId);
  await settle(() => {
    if (scene.format === "api") arrange(rootGraph().nodes);
    fit(reserved);
  });
  return { flaws: listFlaws(scene, editorId) };
}
