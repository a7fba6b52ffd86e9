// During a check: what is being done to which node, and what the pack's scripts start or break meanwhile.

// Scripts often put their work off a little. What takes longer is not waited for.
const LONGEST_AWAITED_MS = 1000;
const TIMER_SLACK_MS = 10;
const SETTLE_ROUNDS = 2;
// editor/checks.c looks for this in the console of a page that hung.
const DOING = "ct does ";

let watchedPack = null;
// {due, end} for the pack's timer that is due last, until it has run.
let lastTimer = null;
// The frame of the pack's that added a widget, and the one that last set its value.
const widgetAdders = new WeakMap();
const valueSetters = new WeakMap();
// The type of the node that an error came through, where the frontend works on many at once.
const nodesOfErrors = new Map();

const callers = () => framesOf(new Error());
const isPackFrame = (frame) => Boolean(watchedPack.pathOf(frame?.url));

// The clock cannot tell that a timer has run, since a busy page runs them late. One of ours after it can.
function watchTimers() {
  const start = window.setTimeout;
  window.setTimeout = (work, delay = 0, ...values) => {
    const id = start(work, delay, ...values);
    const due = performance.now() + Number(delay);
    if (delay <= LONGEST_AWAITED_MS && due > (lastTimer?.due ?? 0) && isPackFrame(callers()[0])) {
      const end = new Promise((resolve) => start(resolve, Number(delay) + TIMER_SLACK_MS));
      lastTimer = { due, end };
      end.then(() => lastTimer?.end === end && (lastTimer = null));
    }
    return id;
  };
}

function blamingNode(object, method, nodeOf) {
  const original = object[method];
  object[method] = function (...values) {
    try {
      return original.apply(this, values);
    } catch (error) {
      nodesOfErrors.set(error, nodeOf(...values).type);
      throw error;
    }
  };
}

// What a script catches and logs itself, it has dealt with.
function noteLogged(...values) {
  const error = values.flatMap((value) => [value, value?.error]).find((value) => value instanceof Error);
  if (error && !isPackFrame(callers()[0]) && !uncaught.some((entry) => entry.error === error)) noteThrown({ error });
}

function traceValue(widget) {
  let owner = widget;
  while (owner && !Object.hasOwn(owner, "value")) owner = Object.getPrototypeOf(owner);
  const property = owner && Object.getOwnPropertyDescriptor(owner, "value");
  if (!property?.set || (owner === widget && !property.configurable)) return;
  Object.defineProperty(widget, "value", {
    ...property,
    configurable: true,
    set(value) {
      const [caller] = callers();
      if (value !== property.get.call(this)) valueSetters.set(widget, isPackFrame(caller) ? caller : null);
      property.set.call(this, value);
    },
  });
}

function watchNewNodes() {
  const create = LiteGraph.createNode;
  LiteGraph.createNode = function (...values) {
    const node = create.apply(this, values);
    if (node) blamingNode(node, "configure", () => node);
    node?.widgets?.forEach(traceValue);
    return node;
  };
  const addWidget = LGraphNode.prototype.addCustomWidget;
  LGraphNode.prototype.addCustomWidget = function (...values) {
    const widget = addWidget.apply(this, values);
    const isDeclared = widget?.name in declaredInputs(this);
    const adder = widget && !isDeclared && callers().find(isPackFrame);
    if (adder) widgetAdders.set(widget, adder);
    return widget;
  };
}

function watchPack(scripts) {
  if (watchedPack) return;
  watchedPack = new PackScripts(scripts);
  Error.stackTraceLimit = 50;
  watchTimers();
  for (const level of ["warn", "error"]) {
    const log = console[level];
    console[level] = (...values) => {
      log(...values);
      noteLogged(...values);
    };
  }
  blamingNode(app.canvas, "drawNode", (node) => node);
  watchNewNodes();
}

// A script that polls is never done, hence the rounds.
async function scriptsAreDone() {
  for (let round = 0; round < SETTLE_ROUNDS; round++) {
    await pause(0);
    if (!requests.size && !lastTimer) return;
    await Promise.race([Promise.all(requests), pause(LONGEST_AWAITED_MS)]);
    await lastTimer?.end;
  }
  await pause(0);
}

function begin(action, type) {
  console.info(DOING + JSON.stringify({ action, node: type }));
  Object.assign(doing, { action, node: type });
}

function noteStop(error, type) {
  // createNode has logged it already.
  const logged = uncaught.findIndex((entry) => entry.error === error);
  if (logged >= 0) uncaught.splice(logged, 1);
  noteThrown({ error, node: nodesOfErrors.get(error) ?? type, stops: true });
  return false;
}

// Do something to one node, as the user would. False if it threw.
function attemptOn(action, type, work) {
  begin(action, type);
  try {
    work();
    return true;
  } catch (error) {
    return noteStop(error, type);
  } finally {
    doing.node = undefined;
  }
}

// The same for the whole graph.
async function attempt(action, work) {
  begin(action);
  try {
    await work();
    return true;
  } catch (error) {
    return noteStop(error);
  }
}

// Nobody has clicked, and this browser has no camera, and perhaps not the codec.
const isBrowserLimit = (error) =>
  error instanceof DOMException && /^(NotAllowed|NotSupported|NotFound|NotReadable|Abort)Error$/.test(error.name) &&
  !/on 'Node'/.test(error.message);

// A plain Error from a script that is asked for the prompt says that the node is not ready to run.
const isRefusal = ({ action, error }) => action === "queue" && (!(error instanceof Error) || error.name === "Error");

// What was thrown since the last call. An error of the frontend's counts only if it stopped the action.
async function takeThrown() {
  const faults = [];
  nodesOfErrors.clear();
  for (const entry of uncaught.splice(0).filter(({ error }) => !isBrowserLimit(error))) {
    const { action, node, stops, is_unconnected } = entry;
    const fault = (await watchedPack.thrownFault(entry)) ?? (stops && { error: describeError(entry.error) });
    if (fault) faults.push({ kind: isRefusal(entry) ? "refusal" : "throw", ...fault, action, node, stops, is_unconnected });
  }
  return faults;
}

// Where a fault that has no stack lies: at a frame, or else where a script first names the node.
async function placeOf(frame, type) {
  if (frame) return { path: watchedPack.pathOf(frame.url), line: frame.line, is_traced: true };
  const quoted = ["'", '"', "`"].map((quote) => quote + type + quote);
  return (await watchedPack.mention(quoted)) ?? (await watchedPack.mention([type])) ?? {};
}
