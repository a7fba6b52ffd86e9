import { api } from "../../scripts/api.js";
import { app } from "../../scripts/app.js";

async function save(name) {
  const response = await api.fetchApi(`/harm/${name}`, { method: "POST" });
  return (await response.json()).saved.length;
}

app.registerExtension({
  name: "harm.save",
  nodeCreated(node) {
    if (node.comfyClass !== "widget") return;
    save("route_on_adding");
    node.widgets[0].callback = () => Promise.all([save("route_on_change"), save("route_natively")]);
  },
});
