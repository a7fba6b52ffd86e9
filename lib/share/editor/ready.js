// window.app appears before the frontend loads its start-up graph, which would replace ours.
// So the page is ready when the first loadGraphData has ended.

// For a frontend that sets up a graph and loads none.
const NO_START_UP_GRAPH_MS = 15000;
const SERVER_ANSWER_MS = 3000;

function afterEachCall(object, method, then) {
  const original = object[method];
  object[method] = function (...values) {
    const result = original.apply(this, values);
    Promise.resolve(result).then(then, then);
    return result;
  };
}

const started = new Promise((resolve) => {
  Object.defineProperty(window, "app", {
    configurable: true,
    set(app) {
      delete window.app;
      window.app = app;
      const loads = new Promise((loaded) => afterEachCall(app, "loadGraphData", loaded));
      settlesWithin(loads, NO_START_UP_GRAPH_MS).then(resolve);
    },
  });
});

// Painting is a tenth of the load, and most of a frame's cost. All is still laid out, so scripts cannot tell.
const unpainted = new CSSStyleSheet();
unpainted.replaceSync("html { opacity: 0 }");
document.adoptedStyleSheets.push(unpainted);
const setVisible = (isVisible) => (unpainted.disabled = isVisible);

async function ready() {
  const status = performance.getEntriesByType("navigation")[0]?.responseStatus;
  if (status >= 400) return { error: `the server answered HTTP ${status}` };
  await started;
  return { hidden_scripts: hiddenScripts };
}

// Tells a page that hangs from one that waits for the server.
async function probe() {
  const answered = serverFetch(app.api.apiURL("/prompt")).then(() => true, () => false);
  return { server_answers: (await settlesWithin(answered, SERVER_ANSWER_MS)) && (await answered) };
}
