// The pack's own files that the page asked for and the server does not have.

const STATIC_FILE = /\.(m?js|css|html|json|wasm|png|jpe?g|gif|webp|svg|woff2?|[ot]tf|mp3|wav|ogg)$/i;
// The frontend looks for a node's help among the pack's files, and for a user's own among theirs.
const OPTIONAL_FILE = /^\/extensions\/[^/]+\/docs\/|^\/(userdata|view|templates|assets)\b|^\/user\.css$/;

// A pack that has such a file itself, or nearly that name, has misspelt its own address.
async function isAnotherPacks(route) {
  const [, folder, file] = /^\/extensions\/([^/]+)\/(.+)/.exec(route) ?? [];
  if (!folder || folder === "core") return false;
  for (const own of watchedPack.routes) {
    const isNamesake = own.toLowerCase() === `/extensions/${folder.toLowerCase()}/`;
    if (isNamesake || (await serverFetch(basePath + own + file, { method: "HEAD" })).ok) return false;
  }
  return true;
}

async function missingFile({ name: url, initiatorType }) {
  const route = routeOf(url);
  const name = route.split("/").at(-1);
  if (!route || OPTIONAL_FILE.test(route)) return null;
  const place = await watchedPack.mention([name]);
  // Besides its web folder, a pack may serve files on routes of its own.
  if (!watchedPack.pathOf(url) && !(place && STATIC_FILE.test(route))) return null;
  const may_be_probe = ["fetch", "xmlhttprequest"].includes(initiatorType);
  return { kind: "missing", route, may_be_probe, is_another_packs: await isAnotherPacks(route), ...place };
}

async function missingFiles({ scripts }) {
  watchPack(scripts);
  const absent = performance.getEntriesByType("resource").filter(({ responseStatus }) => responseStatus === 404);
  // audit has reported the imports among them.
  const unreported = absent.filter(({ name }) => !unfetchedImports.has(name));
  return { faults: (await Promise.all(unreported.map(missingFile))).filter(Boolean) };
}
