// DevTools reports an object as just "Object", and keeps it alive. So the page logs plain text.

const MAX_LOGGED_CHARACTERS = 8000;
const MAX_LOGGED_MEMBERS = 20;

// The last exception that was logged: the frontend catches most, and only logs them.
let lastLoggedError = null;

function asText(value, depth) {
  if (value instanceof Error) {
    const heading = String(value);
    return value.stack?.includes(value.message) ? value.stack : heading;
  }
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value !== "object" || value === null) return String(value);
  if (depth === 0 || ArrayBuffer.isView(value)) return value.constructor?.name ?? "Object";
  const keys = Object.keys(value);
  const label = (key) => (Array.isArray(value) ? "" : `${key}: `);
  const members = keys.slice(0, MAX_LOGGED_MEMBERS).map((key) => label(key) + asText(value[key], depth - 1));
  if (keys.length > MAX_LOGGED_MEMBERS) members.push("...");
  return Array.isArray(value) ? `[${members.join(", ")}]` : `{${members.join(", ")}}`;
}

for (const level of ["debug", "log", "info", "warn", "error"]) {
  const log = console[level];
  console[level] = (...values) => {
    if (level === "error")
      lastLoggedError = values.find(wasThrown) ?? lastLoggedError;
    try {
      log(values.map((value) => asText(value, 2)).join(" ").slice(0, MAX_LOGGED_CHARACTERS));
    } catch {
      // A getter threw, and logging must not.
      log(...values);
    }
  };
}

// One line, with the place in a pack's script if the error came through one.
function describeError(error) {
  const place = /\/extensions\/(?!core\/)([^\s)]+:\d+):\d+/.exec(error?.stack ?? "");
  return (error instanceof Error ? String(error) : asText(error, 2)) + (place ? ` (at ${place[1]})` : "");
}
