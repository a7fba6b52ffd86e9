// What the page reads from the server has its secrets masked, so that no picture can show them.
// The page may be a stranger's, so it is given only their lengths and two hashes. See browser/masks.c.

const ROLLING_BASE = 16777619;
const CHECKING_BASE = 65599;
const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;

const encodeText = TextEncoder.prototype.encode.bind(new TextEncoder());
const decodeBytes = TextDecoder.prototype.decode.bind(new TextDecoder("utf-8", { ignoreBOM: true }));
const hashOf = (bytes, base) => bytes.reduce((hash, byte) => (Math.imul(hash, base) + byte) | 0, 0);

// In order of position, and there the longest first.
function findSecrets(bytes) {
  const found = [];
  const prefixes = new Int32Array(bytes.length + 1);
  for (let i = 0; i < bytes.length; i++) prefixes[i + 1] = Math.imul(prefixes[i], ROLLING_BASE) + bytes[i];
  for (const { length, rolling, checking, mask } of secretHashes) {
    let shift = 1;
    for (let i = 0; i < length && length <= bytes.length; i++) shift = Math.imul(shift, ROLLING_BASE);
    for (let start = 0, end = length; end <= bytes.length; start++, end++)
      if (((prefixes[end] - Math.imul(prefixes[start], shift)) | 0) === (rolling | 0))
        if (hashOf(bytes.subarray(start, end), CHECKING_BASE) === (checking | 0))
          found.push({ start, end, mask });
  }
  return found.sort((a, b) => a.start - b.start || b.end - a.end);
}

function maskText(text) {
  const bytes = encodeText(text);
  let masked = "";
  let done = 0;
  for (const { start, end, mask } of findSecrets(bytes)) {
    if (start < done) continue;
    masked += decodeBytes(bytes.subarray(done, start)) + mask;
    done = end;
  }
  return done ? masked + decodeBytes(bytes.subarray(done)) : text;
}

function maskLiteral(literal) {
  return maskText(literal) === literal ? literal : JSON.stringify(maskText(JSON.parse(literal)));
}

// JSON changes only within its strings.
function maskDocument(text) {
  if (typeof text !== "string") return text;
  const masked = maskText(text);
  if (masked === text) return text;
  try {
    JSON.parse(text);
    return text.replace(JSON_STRING, maskLiteral);
  } catch {
    return masked;
  }
}

function maskGetter(prototype, name, mask) {
  const original = Object.getOwnPropertyDescriptor(prototype, name);
  Object.defineProperty(prototype, name, {
    ...original,
    get() {
      return mask(original.get.call(this), this);
    },
  });
}

function maskWhatIsRead() {
  const { text } = Response.prototype;
  const { decode } = TextDecoder.prototype;
  Response.prototype.text = async function () {
    return maskDocument(await text.call(this));
  };
  Response.prototype.json = async function () {
    return JSON.parse(maskDocument(await text.call(this)));
  };
  // Streams, and the progress text that comes in binary messages.
  TextDecoder.prototype.decode = function (...given) {
    return maskDocument(decode.apply(this, given));
  };
  maskGetter(MessageEvent.prototype, "data", maskDocument);
  maskGetter(XMLHttpRequest.prototype, "responseText", maskDocument);
  maskGetter(XMLHttpRequest.prototype, "response", (body, request) =>
    request.responseType === "json" ? JSON.parse(maskDocument(JSON.stringify(body))) : maskDocument(body),
  );
}

if (secretHashes.length) maskWhatIsRead();
