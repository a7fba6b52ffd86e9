// What went wrong in one pack's scripts while the page loaded, and where.

const MAX_THROWN = 1000;
// For what a script starts and does not wait for.
const AFTERMATH_MS = 500;
const STATIC_IMPORT = /(?:^|[;}])[ \t]*(?:import|export)\b(?:[^"'`;()]*?\bfrom)?\s*["']([^"'\n]+)["']/gm;

// Each has an error, and may have the place that the browser gave or the hook that threw it.
const uncaught = [];
const blockedScripts = [];
const blockedFetches = new WeakMap();

const isRemote = (address) => /^https?:/.test(address) && new URL(address).origin !== location.origin;
const noteThrown = (entry) => uncaught.length < MAX_THROWN && uncaught.push(entry);
const lineAt = (text, index) => text.slice(0, index).split("\n").length;

performance.setResourceTimingBufferSize(10000);
addEventListener("unhandledrejection", (event) => noteThrown({ error: event.reason }));
addEventListener(
  "error",
  ({ target, error, filename, lineno }) => {
    if (target === window) noteThrown({ error, place: { url: filename, line: lineno } });
    else if (target.tagName === "SCRIPT" && isRemote(target.src)) blockedScripts.push(target.src);
  },
  true,
);

const unwatchedFetch = window.fetch;
window.fetch = (resource, options) =>
  unwatchedFetch(resource, options).catch((error) => {
    const address = String(resource?.url ?? resource);
    if (error instanceof TypeError && isRemote(address)) blockedFetches.set(error, address);
    throw error;
  });

// The frontend catches what a hook throws, and only logs it.
const unwatchedLog = console.error;
console.error = (...values) => {
  const [heading, caught, culprit] = values;
  const method =
    typeof heading === "string" && /^Error calling extension .* method '(\w+)'$/.exec(heading)?.[1];
  if (method) noteThrown({ error: caught?.error, hook: culprit?.extension?.[method] });
  unwatchedLog(...values);
};

// The frames that have an address, innermost first. Ours have none.
function framesOf(error) {
  const frames = String(error?.stack ?? "").matchAll(/^\s+at .*?(https?:\/\/\S+):(\d+):\d+\)?$/gm);
  return [...frames].map(([, url, line]) => ({ url, line: Number(line) }));
}

class PackScripts {
  sources = new Map();

  constructor(paths) {
    this.urls = paths.map((path) => new URL(basePath + path, location).href);
    this.routes = [...new Set(paths.map((path) => path.split("/", 3).join("/") + "/"))];
  }

  // As /extensions spells it, with only the pack's name escaped. Null for what is not the pack's.
  pathOf(url) {
    const route = url ? routeOf(url) : "";
    const own = this.routes.find((prefix) => route.startsWith(prefix));
    if (!own) return null;
    return own + decodeURIComponent(route.slice(own.length).replace(/%(?![0-9a-f]{2})/gi, "%25"));
  }

  // Null if the server has no such file.
  async source(url) {
    if (!this.sources.has(url)) {
      const response = await serverFetch(url);
      this.sources.set(url, response.ok ? await response.text() : null);
    }
    return this.sources.get(url);
  }

  mishap(place, error, details) {
    const text = error instanceof Error ? String(error) : asText(error, 2);
    const unloaded = /dynamically imported module: (\S+)/.exec(text)?.[1] ?? "";
    const wanting = error instanceof ReferenceError ? blockedScripts[0] : null;
    const remote = isRemote(unloaded) ? unloaded : (blockedFetches.get(error) ?? wanting);
    return { path: this.pathOf(place.url), line: place.line, error: text, remote, ...details };
  }

  // The browser does not say which import of a module it could not fetch.
  async unfetchable(url, seen = new Set([url])) {
    const source = (await this.source(url)) ?? "";
    for (const match of source.matchAll(STATIC_IMPORT)) {
      const target = new URL(match[1], url).href;
      const place = { url, line: lineAt(source, match.index + match[0].length) };
      if (isRemote(target)) return this.mishap(place, "", { remote: target });
      if (seen.has(target) || !routeOf(target)) continue;
      seen.add(target);
      if ((await this.source(target)) === null) return this.mishap(place, `there is no ${match[1]}`);
      const deeper = this.pathOf(target) && (await this.unfetchable(target, seen));
      if (deeper) return deeper;
    }
    return null;
  }

  // A syntax error has no stack. Its place is reported when it is left uncaught.
  placeOfSyntaxError(error) {
    const before = uncaught.length;
    reportError(error);
    return uncaught.splice(before)[0]?.place;
  }

  // Importing again runs nothing, and fails with the same error.
  async importMishap(url) {
    try {
      await import(url);
      return null;
    } catch (error) {
      const places = [...framesOf(error), error instanceof SyntaxError && this.placeOfSyntaxError(error)];
      const place = places.find((candidate) => this.pathOf(candidate?.url));
      const missing = !place && error instanceof TypeError && (await this.unfetchable(url));
      return { ...(missing || this.mishap(place ?? { url }, error)), at_import: true };
    }
  }

  async placeOfFunction(hook) {
    for (const url of this.urls) {
      const source = (await this.source(url)) ?? "";
      if (source.includes(String(hook))) return { url, line: lineAt(source, source.indexOf(String(hook))) };
    }
    return null;
  }

  // An error that merely passes through one of the pack's wrappers is not the pack's.
  async thrownMishap({ error, place, hook }) {
    const frames = framesOf(error);
    const isOwn = (frame) => this.pathOf(frame?.url);
    const own = frames.find(isOwn);
    if (own && (isOwn(frames[0]) || isOwn(frames.at(-1)))) return this.mishap(own, error);
    const origin = hook ? await this.placeOfFunction(hook) : !frames.length && isOwn(place) && place;
    return origin ? this.mishap(own ?? origin, error) : null;
  }

  // A module that only a frame or a worker uses is not among these, nor is a shadow root's sheet.
  loaded() {
    const resources = performance.getEntriesByType("resource");
    const scripts = resources.filter((each) => each.initiatorType === "script" && each.responseStatus < 400);
    const urls = [...scripts.map(({ name }) => name), ...[...document.styleSheets].map(({ href }) => href)];
    return urls.map((url) => this.pathOf(url)).filter((path) => /\.(m?js|css)$/.test(path));
  }
}

async function audit({ scripts }) {
  const pack = new PackScripts(scripts);
  const mishaps = [];
  await pause(AFTERMATH_MS);
  for (const url of pack.urls) mishaps.push(await pack.importMishap(url));
  for (const entry of [...uncaught]) mishaps.push(await pack.thrownMishap(entry));
  return { mishaps: mishaps.filter(Boolean), loaded: pack.loaded() };
}
