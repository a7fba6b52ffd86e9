// Running a workflow from the page. What the server says is shown, and reported to the keeper as evidence.

const SOCKET_WAIT_MS = 5000;
const NODE_KEYS = ["node", "display_node", "node_id", "display_node_id"];

// The workflow that is being recorded, or null.
let recording = null;

const report = (news) => window.ctReport(JSON.stringify(news));

function parseMessage(text) {
  try {
    return JSON.parse(text);
  } catch {
    return parseJson(text);
  }
}

// Outputs and inputs can be huge, and are in the history.
function reportEvent({ type, data }) {
  if (!data?.prompt_id || type === "progress_state") return;
  const slim = Object.entries(data).filter(([key]) => key !== "output" && !key.startsWith("current_"));
  report({ event: { type, data: Object.fromEntries(slim) } });
}

// With the editor's ids, which differ where an API workflow has ids that the editor cannot hold.
function translate(data, editorId) {
  for (const key of NODE_KEYS) if (data?.[key]) data[key] = editorId(data[key]) ?? data[key];
  if (data?.nodes && !Array.isArray(data.nodes)) {
    const states = Object.entries(data.nodes).map(([id, state]) => [editorId(id) ?? id, translate(state, editorId)]);
    data.nodes = Object.fromEntries(states);
  }
  return data;
}

function overhear(socket, event) {
  if (!recording || !event.isTrusted || typeof event.data !== "string") return;
  let message;
  try {
    message = parseMessage(event.data);
  } catch {
    return;
  }
  if (message?.type === "status") recording.onListening();
  if (!message?.data?.prompt_id) return;
  if (recording.held) reportEvent(message);
  if (message.type === "executed" && message.data.output) recording.heardOutputs.add(message.data.node);
  event.stopImmediatePropagation();
  if (recording.format === "api") translate(message.data, recording.editorId);
  const data = recording.format === "api" ? JSON.stringify(message) : event.data;
  const deliver = () => {
    if (message.type === "execution_start") claimJob(message.data.prompt_id);
    socket.dispatchEvent(new MessageEvent("message", { data }));
  };
  if (recording.answered) deliver();
  else recording.held?.push(deliver);
}

// Sockets that we replaced. The frontend must not hear of their end, or it would open another.
const retired = new WeakSet();

// Our listeners come first, so the evidence does not depend on what the frontend makes of a message.
window.WebSocket = class extends WebSocket {
  constructor(...values) {
    super(...values);
    if (new URL(this.url).pathname !== `${basePath}/ws`) return;
    const listen = (type, listener) =>
      this.addEventListener(type, (event) => (retired.has(this) ? event.stopImmediatePropagation() : listener(event)));
    listen("message", (event) => overhear(this, event));
    listen("close", () => {
      recording?.onListening();
      if (recording?.held) report({ disconnected: true });
    });
    listen("error", () => {});
  }
};

function retireSocket() {
  const old = app.api.socket;
  if (old) retired.add(old);
  old?.close();
  app.api.socket = null;
}

// Freezing closes the socket. The frontend would take that for a restart of the server, and fetch every node again.
document.addEventListener("freeze", () => window.app && retireSocket());
document.addEventListener("resume", () => window.app?.api.init());

// A new socket at once, under the prompt's client id. The frontend would wait before it reconnects.
function listenAs(clientId) {
  const listening = new Promise((resolve) => (recording.onListening = resolve));
  retireSocket();
  window.name = clientId;
  app.api.init();
  return listening;
}

function placeNodes(reserved) {
  if (!rootGraph().nodes.length) return;
  if (recording.format === "api") arrange(rootGraph().nodes);
  fit(reserved);
}

async function stage(scene) {
  const flaws = [];
  recording = { format: scene.format, editorId: () => undefined, heardOutputs: new Set() };
  const listening = listenAs(scene.client_id);
  clearStage();
  setVisible(true);
  try {
    recording.editorId = await loadScene(scene);
    recording.loaded = true;
  } catch (error) {
    // Its prompt is the server's to judge.
    flaws.push(`the video does not show the workflow: ComfyUI's editor threw ${describeError(error)}`);
    app.clean();
  }
  await settle(() => placeNodes(0));
  // The wait begins only now, since the page could hear nothing while it was drawing.
  await Promise.all([settlesWithin(listening, SOCKET_WAIT_MS), nextFrame()]);
  return { flaws };
}

// The body is sent as it is. The frontend gets no event until the answer is reported, in case one hangs it.
async function post(current, body) {
  try {
    const answer = await serverFetch(app.api.apiURL("/prompt"), {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body,
    });
    const text = await answer.text();
    if (current === recording) report({ reply: { status: answer.status, body: text } });
  } catch {
    if (current === recording) report({ reply: { status: 0 } });
  }
  current.answered = true;
  if (current === recording) for (const deliver of current.held.splice(0)) deliver();
}

function queue({ body }) {
  recording.held = [];
  post(recording, body);
  return { connected: app.api.socket?.readyState === WebSocket.OPEN };
}

function discard() {
  recording = null;
  return {};
}

async function wrap(scene) {
  const { editorId, heardOutputs } = recording;
  const missed = Object.entries(scene.outputs ?? {}).filter(([id]) => !heardOutputs.has(id));
  try {
    replayOutputs({ outputs: Object.fromEntries(missed), meta: scene.meta }, editorId);
    // After a crash or a timeout the frontend would show a node as running for ever, in later workflows too.
    if (scene.failure) app.api.dispatchCustomEvent("execution_interrupted", { prompt_id: scene.prompt_id });
    const reserved = markEnding(scene, editorId);
    await settle(() => placeNodes(reserved));
    return { flaws: recording.loaded ? listFlaws(scene, editorId) : [] };
  } finally {
    recording = null;
  }
}
