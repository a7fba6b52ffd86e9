// During a check: what is being done to which node, and what the pack's scripts start or break meanwhile.

// Scripts often put their work off a little. A longer timer is waited for only if a value seems lost.
const SHORT_TIMER_MS = 1000;
const LONG_TIMER_MS = 10000;
const TIMER_SLACK_MS = 10;
const SETTLE_ROUNDS = 2;

let watchedPack = null;
// For each of those two limits, {due, end} of the pack's timer within it that is due last, until it has run.
const lastTimers = new Map();
// The frame of the pack's that added a widget, and the one that last set its value.
const widgetAdders = new WeakMap();
const valueSetters = new WeakMap();
// The type of the node that an error came through, where the frontend works on many at once.
const nodesOfErrors = new Map();

const isPackFrame = (frame) => Boolean(watchedPack.pathOf(frame?.url));

// The clock cannot tell that a timer has run, since a busy page runs them late. One of ours after it can.
function watchTimers() {
  const start = window.setTimeout;
  window.setTimeout = (work, delay = 0, ...values) => {
    const id = start(work, delay, ...values);
    const due = performance.now() + Number(delay);
    const isLast = (limit) => delay <= limit && due > (lastTimers.get(limit)?.due ?? 0);
    const limits = [SHORT_TIMER_MS, LONG_TIMER_MS].filter(isLast);
    for (const limit of limits.length && isPackFrame(callers()[0]) ? limits : []) {
      const end = new Promise((resolve) => start(resolve, Number(delay) + TIMER_SLACK_MS));
      lastTimers.set(limit, { due, end });
      end.then(() => lastTimers.get(limit)?.end === end && lastTimers.delete(limit));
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
  const error = values.flatMap((value) => [value, value?.error]).find(wasThrown);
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
    if (!requests.size && !lastTimers.has(SHORT_TIMER_MS)) return;
    await requestsAreAnswered();
    await lastTimers.get(SHORT_TIMER_MS)?.end;
  }
  await pause(0);
}

// The faults that look finds, and that no longer timer of the pack's mends.
async function lastingFaults(look) {
  const faults = await look();
  if (!faults.length || !lastTimers.has(LONG_TIMER_MS)) return faults;
  await settlesWithin(lastTimers.get(LONG_TIMER_MS).end, 2 * LONG_TIMER_MS);
  await scriptsAreDone();
  return look();
}

function begin(action, type) {
  reportProgress(JSON.stringify({ action, node: type }));
  Object.assign(doing, { action, node: type });
}

function noteStop(error, type) {
  // createNode has logged it already.
  const logged = uncaught.findIndex((entry) => entry.error === error);
  if (logged >= 0) uncaught.splice(logged, 1);
  const is_absent = doing.action === "add" && !rootGraph().nodes.some((node) => node.type === type);
  noteThrown({ error, node: nodesOfErrors.get(error) ?? type, stops: true, is_absent });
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

// A fault that no line of the pack's explains, for editor/checks.c to try without the pack. It counts if it stopped the
// action, or if no script at all rejected the promise, as when reject itself is a timer's or an event's handler.
function untracedFault({ error, frames, stops, is_rejection }) {
  if (!stops && (!is_rejection || frames.length)) return null;
  return { error: error instanceof Error ? describeError(error) : showThrown(error), remote: stops ? undefined : circumstances.get(error)?.address };
}

// What was thrown since the last call.
async function takeThrown() {
  const faults = [];
  nodesOfErrors.clear();
  for (const entry of uncaught.splice(0).filter(({ error }) => !isBrowserLimit(error))) {
    const { action, node, stops, is_absent, is_unconnected } = entry;
    const fault = (await watchedPack.thrownFault(entry)) ?? untracedFault(entry);
    if (fault) faults.push({ kind: isRefusal(entry) ? "refusal" : "throw", ...fault, action, node, stops, is_absent, is_unconnected });
  }
  return faults;
}

// Where a fault that has no stack lies: at a frame, or else where a script first names the node.
async function placeOf(frame, type) {
  if (frame) return { path: watchedPack.pathOf(frame.url), line: frame.line, is_traced: true };
  const quoted = ["'", '"', "`"].map((quote) => quote + type + quote);
  return (await watchedPack.mention(quoted)) ?? (await watchedPack.mention([type])) ?? {};
}
