// The page acts as a new user who stores nothing, and never touches the server's queue.

// They replace the user's own, some of which change what is queued. Unknown ids are harmless.
const SETTINGS = {
  "Comfy.Locale": "en",
  "Comfy.TutorialCompleted": true,
  "Comfy.VersionCompatibility.DisableWarnings": true,
  "Comfy.Notification.ShowVersionUpdates": false,
  "Comfy.Workflow.ShowMissingModelsWarning": false,
  "Comfy.Workflow.ShowMissingNodesWarning": false,
  "Comfy.Workflow.ShowMissingMediaWarning": false,
  "Comfy.ErrorSystem.ShowMissingModels": false,
  "Comfy.Toast.DisableReconnectingToast": true,
  "Comfy.Window.UnloadConfirmation": false,
  "Comfy.VueNodes.Enabled": usesVueNodes,
  "Comfy.Minimap.Visible": false,
  "Comfy.Graph.CanvasInfo": false,
  "Comfy.Graph.CanvasMenu": false,
  "LiteGraph.Canvas.MinFontSizeForLOD": 0,
};

const UNCHANGEABLE = /^\/(settings|userdata|users|queue|history|interrupt|free)(\/|$)/;

const serverFetch = window.fetch.bind(window);
const basePath = location.pathname.replace(/\/$/, "");
let hiddenScripts = 0;
// Given the body of a POST to /prompt, which goes no further.
let onPrompt = () => {};

// "/settings" for both /settings and /api/settings; "" for another server.
function routeOf(address) {
  const url = new URL(address, document.baseURI);
  if (url.origin !== location.origin || !url.pathname.startsWith(basePath)) return "";
  return url.pathname.slice(basePath.length).replace(/^\/api(?=\/)/, "");
}

async function listScripts(request) {
  const all = await (await serverFetch(request)).json();
  const isHidden = (name) => hiddenPacks.includes(name) || hiddenPacks.includes(decodeURIComponent(name));
  const kept = all.filter((path) => !isHidden(path.split("/")[2]));
  hiddenScripts = all.length - kept.length;
  return Response.json(kept);
}

// ComfyUI's own take a third of a second to load. A workflow that uses one holds a copy of it.
async function listBlueprints(request) {
  const response = await serverFetch(request);
  if (!response.ok) return response;
  return Response.json(Object.fromEntries(Object.entries(await response.json()).filter(([, { source }]) => source !== "templates")));
}

async function capturePrompt(request) {
  onPrompt(await request.text());
  return Response.json({ prompt_id: "", number: 0, node_errors: {} });
}

// Our own answer to a request, or null if it is for the server.
function answerLocally(method, route, request) {
  if (method !== "GET") {
    if (route === "/prompt") return capturePrompt(request());
    return UNCHANGEABLE.test(route) ? Response.json({}) : null;
  }
  if (route === "/settings") return Response.json(SETTINGS);
  // With --multi-user the real answer leads to a login page.
  if (route === "/users") return Response.json({ storage: "server", migrated: true });
  if (route === "/userdata") return Response.json([]);
  if (route.startsWith("/userdata/")) return new Response(null, { status: 404 });
  if (route === "/global_subgraphs") return listBlueprints(request());
  return route === "/extensions" && hiddenPacks.length ? listScripts(request()) : null;
}

// The requests whose work ct's guard stopped, each with the node and the scripts that asked.
const stoppedRequests = [];

async function askServer(route, resource, options) {
  const asker = { route, node: doing.node, urls: callers().map(({ url }) => url) };
  const response = await serverFetch(resource, options);
  if (response.headers.has("X-Ct-Guard") && stoppedRequests.length < MAX_NOTED) stoppedRequests.push(asker);
  return response;
}

// A fault of the node or script that got such an answer may be the guard's doing. An undefined name is not.
function withStoppedRoute(fault) {
  const asked = ({ node, urls }) =>
    node && fault.node ? node === fault.node : fault.path && urls.some((url) => watchedPack.pathOf(url) === fault.path);
  return /^ReferenceError/.test(fault.error) ? fault : { ...fault, stopped_route: stoppedRequests.find(asked)?.route };
}

window.fetch = async (resource, options) => {
  const method = (options?.method ?? resource?.method ?? "GET").toUpperCase();
  const route = routeOf(resource?.url ?? resource);
  const ours = answerLocally(method, route, () => new Request(resource, options));
  return ours ?? track(route, askServer(route, resource, options));
};
