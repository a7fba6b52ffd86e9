// Giving widgets other values than their defaults, and seeing which of those a node has lost.

// Some widgets bring more of them each time that they are changed.
const MOST_CHANGES = 200;
const SHOWN_CHARACTERS = 60;
const LEAD_SHOWN = 15;
const TEXT_WIDGETS = ["text", "string", "customtext"];
const PLAIN_WIDGETS = [...TEXT_WIDGETS, "number", "slider", "toggle", "combo"];

function declaredInputs(node) {
  const { required, optional } = node.constructor.nodeData?.input ?? {};
  return { ...required, ...optional };
}

const isSameValue = (a, b) => JSON.stringify(a ?? null) === JSON.stringify(b ?? null);
const widgetNamed = (node, name) => node?.widgets?.find((widget) => widget.name === name);

// Long values are shown from a little before where they differ.
function showChange(saved, loaded) {
  const texts = [saved, loaded].map((value) => JSON.stringify(value) ?? "nothing");
  let alike = 0;
  while (alike < texts[0].length && texts[0][alike] === texts[1][alike]) alike++;
  const start = alike < SHOWN_CHARACTERS - LEAD_SHOWN ? 0 : alike - LEAD_SHOWN;
  [saved, loaded] = texts.map((text) => (start ? "..." : "") + text.slice(start, start + SHOWN_CHARACTERS));
  return { saved, loaded };
}

// Packs have many ways to hide one.
function isHidden(widget) {
  if (widget.hidden || widget.options?.hidden || /hidden|converted|tschide/i.test(widget.type)) return true;
  return Object.hasOwn(widget, "computeSize") && !widget.element && widget.computeSize?.(200)?.[1] <= 0;
}

function isEditable(node, widget) {
  const { disabled, read_only } = widget.options ?? {};
  const isLocked = widget.disabled || widget.computedDisabled || disabled || read_only || widget.element?.readOnly;
  const isLinked = node.inputs?.some((input) => input.widget?.name === widget.name && input.link != null);
  const isKnown = widget.name in declaredInputs(node) || PLAIN_WIDGETS.includes(widget.type);
  return isKnown && !isLocked && !isLinked && !isHidden(widget);
}

function choicesOf(node, widget) {
  const given = widget.options?.values;
  const values = typeof given === "function" ? given(widget, node) : given;
  return Array.isArray(values) ? values : null;
}

// Each widget moves by another distance, so that values which trade places do not pass for kept.
function otherNumber({ value, options = {} }, distance) {
  const step = options.step2 ?? (options.step ? options.step / 10 : 1);
  const candidates = [distance, -distance, 1, -1].map((steps) => Number((value + steps * step).toFixed(options.precision ?? 6)));
  return candidates.find((number) => number !== value && !(number < options.min) && !(number > options.max));
}

// A text with a digit may be a list, a colour or JSON, and stays one.
function otherText(text) {
  const changed = text.replace(/\d(?=\D*$)/, (digit) => (Number(digit) % 9) + 1);
  return changed === text ? `${text} red`.trimStart() : changed;
}

// Undefined if there is none.
function otherValue(node, widget, distance) {
  const { value } = widget;
  const choices = choicesOf(node, widget)?.filter((choice) => typeof choice !== "object");
  if (choices) return typeof value === "object" ? undefined : choices[(choices.indexOf(value) + 1) % choices.length];
  if (typeof value === "boolean") return !value;
  if (typeof value === "number") return otherNumber(widget, distance);
  const isText = TEXT_WIDGETS.includes(widget.type) || declaredInputs(node)[widget.name]?.[0] === "STRING";
  return typeof value === "string" && isText ? otherText(value) : undefined;
}

const isFreeText = (node, widget) => typeof widget.value === "string" && !choicesOf(node, widget);

function enterValue(node, widget, value) {
  const e = Object.assign(new PointerEvent("pointerup"), { canvasX: node.pos[0], canvasY: node.pos[1] });
  if (widget.setValue) return widget.setValue(value, { e, node, canvas: app.canvas });
  widget.value = value;
  widget.callback?.(value, app.canvas, node, [0, 0], e);
}

// Returns the value that each changed widget had.
function changeWidgets(node, keepsTexts) {
  const defaults = new Map();
  const seen = new Set();
  for (let widget; seen.size < MOST_CHANGES && (widget = node.widgets?.find(({ name }) => !seen.has(name))); ) {
    seen.add(widget.name);
    if (!isEditable(node, widget) || (keepsTexts && isFreeText(node, widget))) continue;
    const value = otherValue(node, widget, 1 + (seen.size % 3));
    if (value === undefined || value === widget.value) continue;
    defaults.set(widget.name, widget.value);
    enterValue(node, widget, value);
  }
  return defaults;
}

// The values that a user would expect back: of the changed widgets that are still shown, and meant to be saved.
function valuesToKeep(node, defaults) {
  const isSaved = (widget) =>
    widget.name in declaredInputs(node) ||
    (node.serialize_widgets && widget.serialize !== false && widget.options?.serialize !== false);
  const widgets = [...defaults.keys()].map((name) => widgetNamed(node, name));
  const kept = widgets.filter((widget) => widget && isEditable(node, widget) && isSaved(widget));
  return new Map(kept.map(({ name, value }) => [name, value]));
}

// Whenever the list of a remote combo arrives, the frontend chooses its first entry.
const isFrontendsChoice = (node, name) => Boolean(declaredInputs(node)[name]?.[1]?.remote) && !valueSetters.get(widgetNamed(node, name));

async function lostValue(node, name, saved, loaded, details) {
  const widget = widgetNamed(node, name);
  const place = await placeOf(valueSetters.get(widget), node.type);
  const unanswered_route = widget?.type === "combo" ? [...requests].find(({ isOverdue }) => isOverdue)?.route : undefined;
  return { kind: "value", node: node.type, widget: name, unanswered_route, ...showChange(saved, loaded), ...place, ...details };
}

// The faults of a node that was loaded again. A script may tidy a text, but not put the default back.
async function lostValues(node, expected, defaults) {
  const faults = [];
  for (const [name, saved] of expected) {
    const widget = widgetNamed(node, name);
    if (isSameValue(widget?.value, saved) || isFrontendsChoice(node, name)) continue;
    const is_rewritten = Boolean(widget?.value) && isFreeText(node, widget) && widget.value !== defaults.get(name);
    faults.push(await lostValue(node, name, saved, widget?.value, { is_rewritten }));
  }
  return faults;
}

// The same for what the server would be sent. An input that differs each time that it is asked for is left out.
async function changedInputs(node, [first, second, reloaded]) {
  const faults = [];
  for (const name of Object.keys(declaredInputs(node))) {
    const [saved, again, loaded] = [first, second, reloaded].map((prompt) => prompt[node.id]?.inputs[name]);
    if (!isSameValue(saved, again) || isSameValue(saved, loaded) || isFrontendsChoice(node, name)) continue;
    const widget = widgetNamed(node, name);
    // What a script keeps for itself in a text, it may lay out anew.
    const is_rewritten = typeof saved === "string" && Boolean(widget) && isFreeText(node, widget) && (!saved || Boolean(loaded));
    faults.push(await lostValue(node, name, saved, loaded, { in_prompt: true, is_rewritten }));
  }
  return faults;
}
