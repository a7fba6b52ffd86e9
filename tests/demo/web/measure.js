import { app } from "../../scripts/app.js";
import { ComfyWidgets } from "../../scripts/widgets.js";

app.registerExtension({
  name: "demo.measure",
  nodeCreated(node) {
    if (node.comfyClass !== "DemoMeasure") return;
    const { widget } = ComfyWidgets.STRING(node, "result", ["STRING", { multiline: true }], app);
    widget.serialize = false;
    widget.options.serialize = false;
    node.onExecuted = (output) => {
      widget.value = output.text.join("\n");
    };
  },
});
