import { app } from "../../scripts/app.js";

app.registerExtension({
  name: "laws.points",
  nodeCreated(node) {
    if (node.comfyClass === "Points") node.widgets[0].serializeValue = () => "[1, 2]";
  },
});
