// Which errors come of our browser's blocking other hosts. For a user who is online they do not happen.

const MAX_NOTED = 1000;
// More than lie between a failed fetch and the last caller that awaits it.
const HANDLING_MICROTASKS = 100;

const blockedScripts = [];
// For each error: the address whose failure was being handled, and the scripts that were blocked by then.
const circumstances = new Map();
const blockedFetches = new WeakMap();
// The address whose failure the page is handling. Rejections are reported later, so they have their own.
const handled = { running: null, rejecting: null };

const isRemote = (address) =>
  /^https?:/.test(address) && URL.canParse(address) && new URL(address).origin !== location.origin;
const absolute = (address) =>
  URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI).href : "";

class FailureMark {
  constructor(address) {
    this.address = address;
  }
}

// Rejections are reported in order, so a mark among them shows where the handling of a failure begins or ends.
function setHandledAddress(address) {
  handled.running = address;
  Promise.reject(new FailureMark(address));
}

function noteCircumstances(error, address = handled.running) {
  if ((address || blockedScripts.length) && !circumstances.has(error) && circumstances.size < MAX_NOTED)
    circumstances.set(error, { address, scripts: [...blockedScripts] });
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof FailureMark)) return noteCircumstances(event.reason, handled.rejecting);
  handled.rejecting = event.reason.address;
  event.preventDefault();
  event.stopImmediatePropagation();
});

// This captures the event before the element's own listeners, and the one that it adds comes after them.
function hearFailedElement({ target }) {
  const address = target.src || target.href;
  if (!isRemote(address)) return;
  if (target.tagName === "SCRIPT") blockedScripts.push(address);
  setHandledAddress(address);
  target.addEventListener("error", () => setHandledAddress(null), { once: true });
}

addEventListener("error", hearFailedElement, true);

// The window does not hear of a picture that is not in the document.
const imageSource = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src");
Object.defineProperty(HTMLImageElement.prototype, "src", {
  ...imageSource,
  set(address) {
    imageSource.set.call(this, address);
    if (isRemote(this.src)) this.addEventListener("error", hearFailedElement, true);
  },
});

const unwatchedOpen = XMLHttpRequest.prototype.open;
XMLHttpRequest.prototype.open = function (...values) {
  const address = absolute(values[1]);
  if (isRemote(address)) {
    this.addEventListener("readystatechange", () => this.readyState === this.DONE && setHandledAddress(address));
    this.addEventListener("loadend", () => setHandledAddress(null));
  }
  return unwatchedOpen.apply(this, values);
};

async function handleForMicrotasks(address) {
  setHandledAddress(address);
  for (let turn = 0; turn < HANDLING_MICROTASKS; turn++) await null;
  setHandledAddress(null);
}

const unwatchedFetch = window.fetch;
window.fetch = (resource, options) =>
  unwatchedFetch(resource, options).catch((error) => {
    const address = absolute(resource?.url ?? resource);
    if (error instanceof TypeError && isRemote(address)) {
      blockedFetches.set(error, address);
      handleForMicrotasks(address);
    }
    throw error;
  });

// The global that the code wanted and did not find.
function missingGlobal(error, code) {
  if (error instanceof ReferenceError) return /^(\S+) is not defined$/.exec(error.message)?.[1];
  const named = [...code.matchAll(/\b(?:window|globalThis|self)\.([\w$]+)/g)].map(([, name]) => name);
  return error instanceof TypeError ? named.find((name) => !(name in window)) : undefined;
}

// THREE is from three.min.js, and DOMPurify from purify.js. $ and _ say nothing of their library.
function isNamedAfter(name, address) {
  const lower = name.toLowerCase();
  const words = new URL(address).pathname.toLowerCase().match(/[a-z][a-z0-9]*/g) ?? [];
  const fits = (word) => word === lower || (word.length > 3 && lower.includes(word));
  return /^[$_]$/.test(name) || words.some(fits);
}

// The blocked address that explains an error, if one does.
// code.line threw it, code.before leads up to that, and code.all is its file with what that imports.
function remoteCause(error, code) {
  const unloaded = /dynamically imported module: (\S+)/.exec(error?.message ?? asText(error, 0))?.[1];
  if (isRemote(unloaded)) return unloaded;
  if (blockedFetches.has(error)) return blockedFetches.get(error);
  const { address, scripts = [] } = circumstances.get(error) ?? {};
  const isMentioned = (remote) => code.all.includes(new URL(remote).hostname);
  if (!(error instanceof ReferenceError || error instanceof TypeError))
    // No event tells of a blocked import(), which the script may have caught to throw this.
    return address ?? /\bimport\(\s*["'`](https?:[^"'`]+)[^]*\bcatch\b/.exec(code.before)?.[1];
  const name = missingGlobal(error, code.line);
  const library = name && (scripts.find((script) => isNamedAfter(name, script)) ?? scripts.find(isMentioned));
  // Once one extension's hook has failed, the frontend goes on to the next hooks while it still handles that failure.
  return library ?? (address && isMentioned(address) ? address : undefined);
}
