// The check of a workflow: it keeps its saved values on loading, and its nodes show their results.

const isSavedWidget = (widget) => widget.serialize !== false;

function fitsWidget(node, widget, value) {
  const choices = choicesOf(node, widget);
  if (choices) return choices.includes(value);
  const { min, max } = widget.options ?? {};
  return typeof value === typeof widget.value && !(value < min) && !(value > max);
}

// Each [widget, value] that a saved node stands for, given the node's widgets in their order.
function pairsOf({ widgets_values: values, widgets_values_named: named }, widgets) {
  const byName = named ?? (Array.isArray(values) ? null : values);
  if (byName) return widgets.filter(({ name }) => name in byName).map((widget) => [widget, byName[widget.name]]);
  return widgets.slice(0, values?.length ?? 0).map((widget, index) => [widget, values[index]]);
}

// A widget of a script's has taken the place of one that the workflow has a value for.
function shiftedValue(node, saved) {
  const all = node.widgets.filter(isSavedWidget);
  const plain = all.filter((widget) => !widgetAdders.has(widget));
  const pairs = pairsOf(saved, plain);
  const inserted = all.slice(0, plain.length).find((widget) => widgetAdders.has(widget));
  const wasSavedWithout = saved.widgets_values?.length === plain.length && pairs.every((pair) => fitsWidget(node, ...pair));
  if (!inserted || !wasSavedWithout || !isSameValue(inserted.value, saved.widgets_values[all.indexOf(inserted)])) return null;
  const pair = pairs.find(([widget, value]) => widget.name in declaredInputs(node) && !isSameValue(widget.value, value));
  return pair && { pair, frame: widgetAdders.get(inserted) };
}

// Every [saved node, loaded node] of the workflow, in its subgraphs too.
function loadedNodes(workflow) {
  const graphs = [[workflow, rootGraph()], ...(workflow.definitions?.subgraphs ?? []).map((saved) => [saved, rootGraph().subgraphs?.get(saved.id)])];
  return graphs.flatMap(([saved, graph]) =>
    (saved.nodes ?? []).map((node) => ({ saved: node, node: graph?.getNodeById(node.id), graphId: saved === workflow ? null : saved.id })),
  );
}

// A script that migrates an old value, or an old format, keeps what is entered afterwards. One that loses values does not.
async function losesNewValues(doubts) {
  for (const doubt of doubts) {
    const { node, widget, value } = doubt;
    const others = [1, 2].map((distance) => otherValue(node, widget, distance));
    doubt.entered = others.find((other) => other !== undefined && !isSameValue(other, value)) ?? value;
    enterValue(node, widget, doubt.entered);
  }
  await scriptsAreDone();
  for (const doubt of doubts) doubt.entered = doubt.widget.value;
  await loadEditorFormat(savedWorkflow());
  await scriptsAreDone();
  const isLost = ({ node, graphId, widget, entered }) => {
    const again = (graphId ? rootGraph().subgraphs.get(graphId) : rootGraph()).getNodeById(node.id);
    return !isSameValue(widgetNamed(again, widget.name)?.value, entered);
  };
  return lastingFaults(() => doubts.filter(isLost));
}

async function checkSavedValues(workflow, types, found) {
  const doubts = [];
  for (const { saved, node, graphId } of loadedNodes(workflow)) {
    if (!node?.widgets || !types.includes(node.type)) continue;
    const shift = shiftedValue(node, saved);
    if (shift) {
      const [widget, value] = shift.pair;
      found.faults.push(await lostValue(node, widget.name, value, widget.value, { action: "load", ...(await placeOf(shift.frame)) }));
      continue;
    }
    for (const [widget, value] of pairsOf(saved, node.widgets.filter(isSavedWidget))) {
      if (isSameValue(widget.value, value) || !(widget.name in declaredInputs(node))) continue;
      if (!isEditable(node, widget) || !fitsWidget(node, widget, value) || isFrontendsChoice(node, widget.name)) continue;
      const is_rewritten = Boolean(widget.value) && isFreeText(node, widget) && widget.value !== declaredInputs(node)[widget.name][1]?.default;
      const fault = await lostValue(node, widget.name, value, widget.value, { action: "load", is_rewritten });
      doubts.push({ node, graphId, widget, value, fault });
    }
  }
  return doubts;
}

// With the events around them, since a script may get ready for a result as the run starts.
async function deliverResults(action, { outputs, meta }, editorId) {
  const prompt_id = `replay-${++replays}`;
  const tell = (type, detail) => app.api.dispatchCustomEvent(type, detail);
  claimJob(prompt_id);
  await attempt(action, () => tell("execution_start", { prompt_id, timestamp: Date.now() }));
  for (const [id, output] of Object.entries(outputs)) {
    const node = showingNodeId(id, meta, editorId);
    if (!node) continue;
    attemptOn(action, nodesAlong(node).at(-1)?.type, () => {
      tell("executing", node);
      tell("executed", { node, display_node: node, output: structuredClone(output), prompt_id });
    });
  }
  await attempt(action, () => {
    tell("execution_success", { prompt_id, timestamp: Date.now() });
    tell("executing", null);
  });
}

async function* checkScene({ scene, own_types }, found) {
  const isApi = scene.format === "api";
  const place = () => (isApi && arrange(rootGraph().nodes), fit(0));
  let editorId;
  const loads = (await attempt("load", async () => (editorId = await loadScene(scene)))) && (await draw("load", place));
  // The editor only guesses at the graph of a prompt.
  if (isApi) uncaught.length = 0;
  if (!loads) return false;
  const doubts = isApi ? [] : await checkSavedValues(parseJson(scene.workflow), own_types, found);
  yield "load";
  for (const action of Object.keys(scene.outputs ?? {}).length ? ["result", "second_result"] : []) {
    await deliverResults(action, scene, editorId);
    if (!(await draw(action, place))) return false;
    yield action;
  }
  if (doubts.length) await attempt("reload", async () => found.faults.push(...(await losesNewValues(doubts)).map(({ fault }) => fault)));
  return true;
}
