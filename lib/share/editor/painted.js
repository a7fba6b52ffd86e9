// Controls that a script paints on the canvas, which Nodes 2.0 does not show.

const PAINT_HOOKS = ["onDrawForeground", "onDrawBackground"];
const MOUSE_HOOKS = ["onMouseDown", "onDblClick"];

// The frontend has some of these hooks itself.
async function placeOfHook(node, names) {
  for (const name of names) {
    const place = typeof node[name] === "function" && (await watchedPack.placeOfFunction(node[name]));
    if (place) return place;
  }
  return null;
}

// What is painted on the title bar, such as a help sign, is no control of the node's.
function paintsOnBody(node) {
  const [width, height] = node.size;
  const context = element("canvas", { width, height }).getContext("2d", { willReadFrequently: true });
  try {
    for (const name of PAINT_HOOKS) node[name]?.(context, app.canvas, app.canvas.canvas);
    return context.getImageData(0, 0, width, height).data.some(Boolean);
  } catch {
    return false;
  }
}

// A script that adds a widget, or an element, is taken to offer the control that way.
async function paintedControls(node) {
  const painter = await placeOfHook(node, PAINT_HOOKS);
  if (!painter || !(await placeOfHook(node, MOUSE_HOOKS))) return [];
  const widgets = node.widgets ?? [];
  if (widgets.some((widget) => !(widget.name in declaredInputs(node)) && (widget.element || widgetAdders.has(widget)) && !isHidden(widget))) return [];
  if (!paintsOnBody(node)) return [];
  const hidden = widgets.find((widget) => widget.name in declaredInputs(node) && isHidden(widget));
  return [{ kind: "painted", action: "draw", node: node.type, widget: hidden?.name, ...(await placeOf(painter)) }];
}
