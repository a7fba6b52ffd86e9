// What went wrong in one pack's scripts, and where.

const MAX_THROWN = 1000;
// For what a script starts and does not wait for.
const AFTERMATH_MS = 500;
const STATIC_IMPORT = /(?:^|[;}])[ \t]*(?:import|export)\b(?:[^"'`;()]*?\bfrom)?\s*["']([^"'\n]+)["']/gm;

// How far before a throw its cause is looked for.
const LEAD_CHARACTERS = 400;

// Each has an error and its frames, and may have the place that the browser gave, the hook that threw it and its node.
const uncaught = [];
// What ct is doing, and to which type of node, as far as it has said.
const doing = {};
const unfetchedImports = new Set();

const lineAt = (text, index) => text.slice(0, index).split("\n").length;

function showThrown(value) {
  if (value instanceof Error) return String(value);
  return typeof value === "string" && value ? JSON.stringify(value) : asText(value, 2);
}

function noteThrown(entry) {
  noteCircumstances(entry.error);
  // A rejection is reported only later.
  const { action, node } = (entry.is_rejection && traces.get(entry.error)) || doing;
  // The same string may next be thrown elsewhere.
  const frames = framesOf(entry.error);
  if (uncaught.length < MAX_THROWN) uncaught.push({ ...entry, frames, action, node: entry.node ?? node });
}

performance.setResourceTimingBufferSize(10000);
addEventListener("unhandledrejection", (event) => noteThrown({ error: event.reason, is_rejection: true }));
addEventListener("error", ({ error, filename, lineno }) =>
  noteThrown({ error, place: { url: filename, line: lineno } }),
);
// Newer frontends tell of a failed import by this event, older ones in the log.
addEventListener("vite:preloadError", ({ payload }) => noteCircumstances(payload));

// The frontend catches what a hook throws, and only logs it.
const unwatchedLog = console.error;
console.error = (...values) => {
  const [heading, caught, culprit, given] = values;
  const method =
    typeof heading === "string" && /^Error calling extension .* method '(\w+)'$/.exec(heading)?.[1];
  const node = method === "nodeCreated" ? given?.args?.[0]?.constructor.type : undefined;
  if (method) noteThrown({ error: caught?.error, hook: culprit?.extension?.[method], node });
  if (heading === "Error loading extension") noteCircumstances(values.at(-1));
  unwatchedLog(...values);
};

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

  async allSources() {
    return (this.joined ??= (await Promise.all(this.urls.map((url) => this.source(url)))).join("\n"));
  }

  // The source before a place, and from it to the end of its line.
  async splitAt({ url, line = 1, column = 1 }) {
    const lines = ((await this.source(url)) ?? "").split("\n");
    const own = lines[line - 1] ?? "";
    return [[...lines.slice(0, line - 1), own.slice(0, column - 1)].join("\n"), own.slice(column - 1)];
  }

  async sourceWithImports(url) {
    let all = (await this.source(url)) ?? "";
    for (const [, name] of all.matchAll(STATIC_IMPORT)) {
      const target = URL.canParse(name, url) && new URL(name, url).href;
      if (this.pathOf(target)) all += (await this.source(target)) ?? "";
    }
    return all;
  }

  async fault(place, error, details) {
    const [head, tail] = await this.splitAt(place);
    const before = head.slice(-LEAD_CHARACTERS);
    const line = before.split("\n").at(-1) + tail.slice(0, LEAD_CHARACTERS);
    const code = { before, line, all: await this.sourceWithImports(place.url) };
    const remote = remoteCause(error, code) ?? (error?.cause && remoteCause(error.cause, code));
    return { path: this.pathOf(place.url), line: place.line, error: showThrown(error), remote, ...details };
  }

  // The browser does not say which import of a module it could not fetch.
  async unfetchable(url, seen = new Set([url])) {
    const source = (await this.source(url)) ?? "";
    for (const match of source.matchAll(STATIC_IMPORT)) {
      const target = new URL(match[1], url).href;
      const place = { url, line: lineAt(source, match.index + match[0].length) };
      if (isRemote(target)) return this.fault(place, "", { remote: target });
      if (seen.has(target) || !routeOf(target)) continue;
      seen.add(target);
      if ((await this.source(target)) === null) {
        unfetchedImports.add(target);
        return this.fault(place, null, { error: `there is no ${match[1]}` });
      }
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
  async importFault(url) {
    try {
      await import(url);
      return null;
    } catch (error) {
      const places = [...framesOf(error), error instanceof SyntaxError && this.placeOfSyntaxError(error)];
      const place = places.find((candidate) => this.pathOf(candidate?.url));
      const missing = !place && error instanceof TypeError && (await this.unfetchable(url));
      return { ...(missing || (await this.fault(place ?? { url }, error))), at_import: true };
    }
  }

  // Where a script first has one of these texts.
  async mention(texts) {
    for (const url of this.urls) {
      const source = (await this.source(url)) ?? "";
      const text = texts.find((each) => source.includes(each));
      if (text) return { url, path: this.pathOf(url), line: lineAt(source, source.indexOf(text)) };
    }
    return null;
  }

  placeOfFunction(hook) {
    return this.mention([String(hook)]);
  }

  // Whether the call at this frame hands on to the method that the pack has wrapped.
  async forwards(frame) {
    const [before, call] = await this.splitAt(frame);
    const name = /^\w*/.exec(call)[0];
    if (before.endsWith(".")) return name === "apply" || name === "call" || before.endsWith("super.");
    return !name || !new RegExp(String.raw`\bimport\s*\{[^}]*\b${name}\b`).test(before);
  }

  // An error that merely passes through one of the pack's wrappers is not the pack's.
  async thrownFault({ error, frames, place, hook, node, action }) {
    const isOwn = (frame) => this.pathOf(frame?.url);
    const own = frames.find(isOwn);
    // Where we made the call, the outermost frame may be a wrapper too.
    const began = own && (node || action ? !(await this.forwards(own)) : isOwn(frames.at(-1)));
    if (began || isOwn(frames[0])) return this.fault(own, error);
    const origin = hook ? await this.placeOfFunction(hook) : !frames.length && isOwn(place) && place;
    return origin ? this.fault(own ?? origin, error) : null;
  }

  // A module that only a frame or a worker uses is not among these, nor is a shadow root's sheet.
  loaded() {
    const resources = performance.getEntriesByType("resource");
    const scripts = resources.filter((each) => each.initiatorType === "script" && each.responseStatus < 400);
    const urls = [...scripts.map(({ name }) => name), ...[...document.styleSheets].map(({ href }) => href)];
    return urls.map((url) => this.pathOf(url)).filter((path) => /\.(m?js|css)$/.test(path));
  }
}

async function aftermath() {
  await requestsAreAnswered();
  await pause(AFTERMATH_MS);
  await requestsAreAnswered();
}

async function audit(scripts) {
  const pack = new PackScripts(scripts);
  const faults = [];
  await aftermath();
  for (const url of pack.urls) faults.push(await pack.importFault(url));
  for (const entry of [...uncaught]) faults.push(await pack.thrownFault(entry));
  return { faults: faults.filter(Boolean), loaded: pack.loaded() };
}
