import { app } from "../../scripts/app.js";
import { ComfyWidgets } from "../../scripts/widgets.js";

function after(nodeType, method, action) {
  const original = nodeType.prototype[method];
  nodeType.prototype[method] = function (...values) {
    original?.apply(this, values);
    action(this, ...values);
  };
}

function showText(node, output) {
  const widget =
    node.widgets?.find(({ name }) => name === "shown") ??
    ComfyWidgets.STRING(node, "shown", ["STRING", { multiline: true }], app).widget;
  widget.value = `pack JS: ${output.text.join("")}`;
  console.log(widget.value);
}

function setWhenQueued(node) {
  const widget = node.widgets.find(({ name }) => name === "items");
  widget.beforeQueued = () => (widget.value = "set-in-beforeQueued");
}

app.registerExtension({
  name: "probe.show",
  beforeRegisterNodeDef(nodeType, { name }) {
    if (name === "ProbeShow") after(nodeType, "onExecuted", showText);
    if (name === "ProbeText") after(nodeType, "onNodeCreated", setWhenQueued);
  },
  registerCustomNodes() {
    class Virtual extends LGraphNode {
      static title = "Probe virtual";
      isVirtualNode = true;
      constructor(title) {
        super(title);
        this.addInput("in", "*");
        this.addOutput("out", "*");
      }
    }
    LiteGraph.registerNodeType("ProbeVirtual", Virtual);
  },
});
