// Examples, which nothing calls.
import { app } from "../../scripts/app.js";
import { api } from "./own.js";

export function globals(key) {
  window.shared = 1; // finds global-write
  globalThis[key] ??= {}; // finds global-write
  Object.assign(window, { key }); // finds global-write
  const self = this;
  self.mine = "window.quoted = 1"; // spares global-write
  ((window) => (window.mine = 1))({});
  for (const { window } of key) window.mine = 1;
  key.window.mine = 1;
}

export function documents(frame) {
  document.title = "mine"; // finds shared-document-write
  document.body.style.cursor = "wait"; // finds shared-document-write
  document.documentElement.classList.add("dark"); // finds shared-document-write
  {
    const { document } = frame.contentWindow;
    document.title = "mine"; // spares shared-document-write
  }
}

export function patches(node) {
  LGraphCanvas.prototype.drawNode = node.draw; // finds shared-object-monkeypatch
  app.queuePrompt = async () => {}; // finds shared-object-monkeypatch
  app.graph.onNodeAdded = documents; // finds shared-object-monkeypatch
  LiteGraph.NODE_TITLE_HEIGHT = 1; // finds shared-object-monkeypatch
  Array.prototype.last = () => {}; // finds shared-object-monkeypatch
  const proto = LGraphNode.prototype;
  proto.collapse = () => {}; // finds shared-object-monkeypatch
  app.canvas.node_over = node; // spares shared-object-monkeypatch
  api.fetchApi = () => {};
  class Map {}
  Map.prototype.draw = () => {};
}

export function elements(panel, link, $el) {
  document.body.appendChild(panel); // finds shared-dom-injection
  document.querySelector(".comfy-menu").append(panel); // finds shared-dom-injection
  $el("div", { parent: document.body }); // finds shared-dom-injection
  document.querySelector(".tidy-panel").append(link); // spares shared-dom-injection
  document.body.append(link);
  link.click();
  const script = document.createElement("script");
  document.body.append(script);
}

export function listeners(panel, frame, handle) {
  document.addEventListener("paste", handle); // finds document-level-listener
  window.addEventListener("mousemove", handle, true); // finds document-level-listener
  window.onkeydown = handle; // finds document-level-listener
  panel.addEventListener("keydown", handle); // spares document-level-listener
  document.addEventListener("DOMContentLoaded", handle);
  document.addEventListener("pointermove", handle);
  document.removeEventListener("pointermove", handle);

  const heedless = (event) => handle(event.data);
  window.addEventListener("message", heedless); // finds unguarded-message-listener
  window.addEventListener("message", ({ data }) => handle(data)); // finds unguarded-message-listener
  window.addEventListener("message", (event) => event.source === frame && handle()); // spares unguarded-message-listener
  window.addEventListener("message", (event) => handle(event));
  new Worker("worker.mjs").onmessage = heedless;
}

class Panel {}

export const everyNode = {
  beforeRegisterNodeDef(nodeType, nodeData) {
    Panel.prototype.onRemoved = () => {};
    nodeType.prototype.onRemoved = () => {}; // finds foreign-node-hook
    if (nodeData.name === "ImageInvert") nodeType.prototype.onAdded = () => {}; // finds foreign-node-hook
    if (nodeData.name === "ProbeShow") nodeType.prototype.onAdded = () => {}; // spares foreign-node-hook
    if (nodeData.name === "ImageInvert") console.log(nodeData);
    if (!nodeData.category.startsWith("tidy")) return;
    nodeType.prototype.onExecuted = () => {};
  },
  nodeCreated: (node) => {
    if (node.comfyClass !== "ImageInvert") return; // finds foreign-node-hook
    node.onExecuted = () => {};
  },
};
