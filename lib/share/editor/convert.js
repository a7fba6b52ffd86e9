// An editor workflow becomes what the Run button would send for it.

// A pack that wraps queuePrompt may return before the request is made.
const LATE_REQUEST_MS = 3000;

const isOfAPack = ({ urls }) => urls.some((url) => /^\/extensions\/(?!core\/)/.test(routeOf(url)));

// graphToPrompt alone would skip the widgets' beforeQueued hooks.
async function pressRun() {
  const posted = new Promise((resolve) => (onPrompt = resolve));
  lastLoggedError = null;
  await app.queuePrompt(0, 1);
  await Promise.race([posted, requestsAreAnswered(isOfAPack)]);
  if (await settlesWithin(posted, LATE_REQUEST_MS)) return JSON.parse(await posted);
  throw lastLoggedError ?? "the Run button sent nothing";
}

const distinctTypes = (nodes) => [...new Set(nodes.map(typeOf))];

async function convert({ workflow }) {
  let request;
  try {
    await loadEditorFormat(parseJson(workflow));
    // A script may put a saved value back only once it has the list of choices.
    await requestsAreAnswered(isOfAPack);
  } catch (error) {
    return { error: `ComfyUI's editor cannot load it: ${describeError(error)}` };
  }
  try {
    request = await pressRun();
  } catch (error) {
    const remedy = "open it there, mend it and save it again";
    return {
      error: `ComfyUI's editor cannot queue it: ${describeError(error)}; ${remedy}`,
      missing_types: distinctTypes(activeNodes().filter(isUnknown)),
    };
  }
  // A node of an unknown type is sent all the same, with no class_type.
  const untyped = Object.entries(request.prompt).filter(([, node]) => !node.class_type);
  for (const [id, node] of untyped) node.class_type = typeOf(nodesAlong(id).at(-1) ?? { type: `of node ${id}` });
  return {
    prompt: JSON.stringify(request.prompt),
    extra_data: JSON.stringify(request.extra_data ?? {}),
    missing_types: [...new Set(untyped.map(([, node]) => node.class_type))],
  };
}

// For smoke: what Run sends for these nodes, as they are when a user has added them.
async function promptOfNewNodes({ types }) {
  await loadEditorFormat(structuredClone(EMPTY_WORKFLOW));
  for (const [index, type] of types.entries()) {
    try {
      createNode(type, [(index + 1) * NODE_SPACING, 0]);
    } catch {
      // The editor level reports that.
    }
  }
  await scriptsAreDone();
  return { prompt: JSON.stringify((await pressRun()).prompt) };
}
