import { app } from "../../scripts/app.js";

const { key } = await (await fetch("/leaky/key")).json();

app.registerExtension({
  name: "leaky.title",
  loadedGraphNode(node) {
    if (node.type !== "LeakyTells") return;
    node.title = `Key ${key}`;
    console.warn(`the page has ${key.length} and ${node.widgets[0].value.length} characters:`, key);
  },
});
