// Examples, which nothing calls.
const KEY = "settings";

export function names(app, frame, id) {
  app.registerExtension({ name: "Comfy.Preview" }); // finds unnamespaced-extension
  app.registerExtension({ name: "Comfy.TidyNodes.Preview", settings: [{ name: "Size" }] }); // spares unnamespaced-extension
  app.registerExtension({ name: "acme.Preview" });
  app.registerExtension({ name: `${id}.Preview` });
  customElements.define("color-picker", class {}); // finds unnamespaced-custom-element
  customElements.define("tidy-picker", class {}); // spares unnamespaced-custom-element
  window.parent.postMessage({ type: "ready" }, "*"); // finds unprefixed-message-type
  frame.contentWindow.postMessage({ type: "ready" }, "*"); // spares unprefixed-message-type
  localStorage.setItem(KEY, id); // finds unprefixed-storage-key
  localStorage.setItem(`tn.${id}`, "value"); // spares unprefixed-storage-key
  localStorage.getItem("Comfy.userId");
  new BroadcastChannel("updates"); // finds unprefixed-broadcast-channel
  new BroadcastChannel("tidy_updates"); // spares unprefixed-broadcast-channel
  import("three"); // finds unresolvable-bare-import
  import("./own.js"); // spares unresolvable-bare-import
}

export function wideStyle() {
  const style = document.createElement("style");
  style.textContent = ".tidy { top: 0 } @media print { .tidy a, button:hover { top: 0 } }"; // finds global-css
  document.head.append(style); // finds unscoped-css-injection
}

export function ownStyle(accent) {
  const style = document.createElement("style");
  // spares global-css
  style.textContent = `/* body {} */ :root { --tidy: ${accent} } .litegraph .tidy, a[data-tidy] { b { top: 0 } }
    @keyframes tidy { from { top: 0 } 50% { top: 1px } } ${accent} p { top: 0 }`;
  document.head.append(style); // finds unscoped-css-injection
}

export function shadowStyle(root) {
  const style = document.createElement("style");
  style.textContent = "button { top: 0 }";
  root.append(style); // spares unscoped-css-injection
}
