import { app } from "../../scripts/app.js";

const margin = (node) => node.widgets.find((widget) => widget.name === "margin");
const addFirst = (node) => node.widgets.unshift(node.addWidget("button", "swap", null, () => {}) && node.widgets.pop());

const hooks = {
  ResultThrows: {
    onExecuted(message) {
      this.title = message.string.join("");
    },
  },
  SecondThrows: {
    onExecuted(message) {
      this.shown?.destroy();
      this.shown = this.addWidget("text", "result", message.text[0], () => {}, { serialize: false });
    },
  },
  Resets: {
    onConfigure() {
      margin(this).value = 8;
    },
  },
  ResetsLinked: {
    onAfterGraphConfigured() {
      if (this.inputs[0].link !== null) margin(this).value = 8;
    },
  },
  CutsText: {
    onConfigure() {
      this.widgets[0].value = this.widgets[0].value.slice(0, 93);
    },
  },
  SendsOther: {
    onConfigure() {
      margin(this).serializeValue = () => 0;
    },
  },
  Shifted: {
    onNodeCreated() {
      addFirst(this);
    },
  },
  EmptyLatentImage: {
    onNodeCreated() {
      addFirst(this);
    },
  },
  ChangeThrows: {
    onNodeCreated() {
      margin(this).callback = () => this.preview.refresh();
    },
  },
  ParsesText: {
    onNodeCreated() {
      this.widgets[0].callback = (text) => text === "a cat" || JSON.parse(text);
    },
  },
  DrawThrows: {
    onDrawForeground(context) {
      context.fillText(this.label.text, 0, 0);
    },
  },
  CopyThrows: {
    clone() {
      return this.original.clone();
    },
  },
  RemoveThrows: {
    onRemoved() {
      this.viewer.close();
    },
  },
  SubgraphThrows: {
    onAdded(graph) {
      if (graph !== app.graph) app.graph.getNodeById("none").title = this.title;
    },
  },
  LaterThrows: {
    onNodeCreated() {
      setTimeout(() => this.panel.show(), 100);
    },
  },
  LaterRejects: {
    onNodeCreated() {
      // No script is running when this is rejected.
      new Promise((_, reject) => setTimeout(reject, 0, "too late"));
    },
  },
  Rejects: {
    onNodeCreated() {
      Promise.reject("no presets").then(() => (this.title = "ready"));
    },
  },
  AddThrows: {
    onNodeCreated() {
      throw "no room";
    },
  },
  VueThrows: {
    onAdded() {
      if (LiteGraph.vueNodesMode) this.overlay.attach();
    },
  },
  Painted: {
    onNodeCreated() {
      this.widgets[0].hidden = this.widgets[0].options.hidden = true;
    },
    onDrawForeground(ctx) {
      ctx.fillStyle = this.widgets[0].value ? "limegreen" : "crimson";
      ctx.fillRect(20, 10, 100, 20);
    },
    onMouseDown() {
      this.widgets[0].value = !this.widgets[0].value;
    },
  },
};

app.registerExtension({
  name: "editor.faults",
  beforeRegisterNodeDef: (type, { name }) => Object.assign(type.prototype, hooks[name]),
  setup() {
    const href = new URL("renamed.css", import.meta.url);
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
    import("/extensions/former-name/healthy.js").catch(() => {});
    import("../another-pack/wildcards.js").catch(() => {});
  },
});
