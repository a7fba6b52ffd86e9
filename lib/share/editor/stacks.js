// Where something was thrown. An Error has a stack. Of any other value the debugger tells, through browser/throws.c.

const MOST_TRACED_VALUES = 1000;

// For each such value, {frames, action, node} of its last throw or rejection.
const traces = new Map();

// The frames that have an address, innermost first. Ours have none.
function framesOf(error) {
  const frames = [...String(error?.stack ?? "").matchAll(/^\s+at .*?(https?:\/\/\S+):(\d+):(\d+)\)?$/gm)];
  if (!frames.length) return traces.get(error)?.frames ?? [];
  return frames.map(([, url, line, column]) => ({ url, line: Number(line), column: Number(column) }));
}

const callers = () => framesOf(new Error());

// Called while the page is paused at the throw, so our callers are the throw's.
Object.defineProperty(window, "ctNoteThrow", {
  value(thrown) {
    if (thrown?.stack) return;
    const frames = callers();
    const earlier = traces.get(thrown);
    // The frontend only passes on what it has caught.
    if (earlier && earlier.node === doing.node && !frames[0]?.url.includes("/extensions/")) return;
    traces.delete(thrown);
    traces.set(thrown, { frames, ...doing });
    if (traces.size > MOST_TRACED_VALUES) traces.delete(traces.keys().next().value);
  },
});

// Whether a value that is being logged is an exception.
const wasThrown = (value) => value instanceof Error || (Boolean(value) && traces.has(value));
