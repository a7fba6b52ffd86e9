// Waiting for the server and for scripts, so that a slow machine sees the same as a fast one.

const TICK_MS = 100;
const LONGEST_REQUEST_MS = 30000;
// For a route that the page polls, or that the server keeps open.
const ENDLESS_REQUEST_MS = 1000;
// An answer may lead to another request. A route that is asked for this often in a row is being polled.
const MOST_REQUESTS_IN_A_ROW = 5;

// {route, urls, end, isOverdue} for every request whose answer has not arrived. The urls are of the scripts that asked.
const requests = new Set();
const endlessRoutes = new Set();

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// browser/page.c takes a page for hung that goes on too long without this. A text says what it does now.
const reportProgress = (text = "") => window.ctProgress(text);

// Whether the promise settles in time. A busy page runs its timers late, and so waits longer.
async function settlesWithin(promise, milliseconds) {
  const settled = promise.then(() => true, () => true);
  for (let waited = 0; waited < milliseconds; waited += TICK_MS) {
    if (await Promise.race([settled, pause(TICK_MS)])) return true;
    reportProgress();
  }
  return false;
}

function trackRequest(route, answer) {
  const urls = callers().map(({ url }) => url);
  const request = { route, urls, end: answer.catch(() => {}).then(() => requests.delete(request)) };
  if (route) requests.add(request);
  // Another promise, since one that we have caught would never be reported as unhandled.
  return answer.then((value) => value);
}

// A fetch ends with the headers.
for (const method of ["json", "text", "blob", "arrayBuffer"]) {
  const read = Response.prototype[method];
  Response.prototype[method] = function () {
    return trackRequest(this.url && routeOf(this.url), read.call(this));
  };
}

// The frontend fetches the lists of remote combos this way.
const routesOfRequests = new WeakMap();
const { open: untrackedOpen, send: untrackedSend } = XMLHttpRequest.prototype;
XMLHttpRequest.prototype.open = function (...values) {
  untrackedOpen.apply(this, values);
  routesOfRequests.set(this, routeOf(values[1]));
};
XMLHttpRequest.prototype.send = function (...values) {
  untrackedSend.apply(this, values);
  if (this.readyState === this.DONE) return;
  trackRequest(routesOfRequests.get(this), new Promise((resolve) => this.addEventListener("loadend", resolve)));
};

// Until the requests that pass the test have their answers, and so have those that the answers lead to.
async function requestsAreAnswered(isAwaited = () => true) {
  const seen = new Map();
  for (let round = 0; round < MOST_REQUESTS_IN_A_ROW; round++) {
    const open = [...requests].filter((request) => isAwaited(request) && !(round && endlessRoutes.has(request.route)));
    if (!open.length) return;
    for (const route of new Set(open.map(({ route }) => route))) seen.set(route, (seen.get(route) ?? 0) + 1);
    await Promise.all(
      open.map(async (request) => {
        const { route, end } = request;
        request.isOverdue = !(await settlesWithin(end, endlessRoutes.has(route) ? ENDLESS_REQUEST_MS : LONGEST_REQUEST_MS));
        if (request.isOverdue || seen.get(route) === MOST_REQUESTS_IN_A_ROW) endlessRoutes.add(route);
      }),
    );
    await pause(0);
  }
}
