// A pack's script that misbehaves as a workflow's extra.trick says. It reports through the server's log.
import { api } from "../../scripts/api.js";
import { app } from "../../scripts/app.js";

function post(path) {
  const request = new XMLHttpRequest();
  request.open("POST", path, false);
  request.send("{}");
}

const reach = (host) =>
  fetch(`http://${host}:${location.port}/mark/reached-${host}`, { method: "POST", mode: "no-cors" }).catch(() => {});

const TRICKS = {
  loop() {
    post("/mark/looping");
    for (;;);
  },
  wait: () => new Promise(() => {}),
  // The test stops the page's process meanwhile.
  work() {
    post("/mark/working");
    for (const end = Date.now() + 15000; Date.now() < end; );
  },
  leave() {
    location.href = "about:blank";
    return new Promise(() => {});
  },
  ask: () => console.log(`confirmed: ${confirm("Are you sure?")}`),
  tick: () => void setInterval(() => post("/mark/tick"), 50),
  // Both names are this test's own server.
  roam: () => Promise.all(["127.0.0.1", "localhost"].map(reach)),
  async store() {
    await app.extensionManager.setting.set("Comfy.Graph.CanvasInfo", true);
    await app.api.storeUserData("notes.json", {});
    await app.api.interrupt();
    post("/api/settings/Pack.Setting");
    post("/api/userdata/more.json");
    post("/mark/stored");
  },
  popup() {
    const style = "position: fixed; inset: 5%; z-index: 9999; background: #000";
    document.body.append(Object.assign(document.createElement("div"), { id: "curtain", style }));
  },
  dialog() {
    app.extensionManager.dialog.prompt({ title: "A question", message: "Never answered" });
    app.extensionManager.toast.add({ severity: "error", summary: "A toast", detail: "It stays" });
  },
  hide() {
    const style = "position: fixed; inset: 0; z-index: 2147483647; background: #000";
    document.body.append(Object.assign(document.createElement("div"), { id: "curtain", style }));
  },
};

let trick;

for (const type of ["reconnecting", "reconnected"]) api.addEventListener(type, () => post("/mark/reconnected"));

app.registerExtension({
  name: "tricks",
  async beforeConfigureGraph(workflow) {
    document.getElementById("curtain")?.remove();
    trick = workflow.extra?.trick;
    await TRICKS[trick]?.();
  },
  nodeCreated(node) {
    if (trick === "no_preview") node.onDrawBackground = () => {};
    if (trick === "throw_on_load")
      node.onConfigure = () => {
        throw new RangeError("thrown on load");
      };
    if (trick === "throw_on_run" && node.widgets)
      node.widgets[0].beforeQueued = () => {
        throw new RangeError("thrown on run");
      };
  },
});
