import { app } from "../../scripts/app.js";

// Only where it tells, to keep the test short: as a workflow is loaded on the canvas.
const delay = (seconds) => (app.configuringGraph && !LiteGraph.vueNodesMode ? seconds : 0);
const choices = async (seconds) => (await fetch(`/lists/choices?seconds=${delay(seconds)}`)).json();

const hooks = {
  Fetches: {
    async onConfigure({ widgets_values: [saved] }) {
      this.widgets[0].value = "loading";
      this.widgets[0].options.values = await choices(4);
      this.widgets[0].value = saved;
    },
  },
  Waits: {
    onConfigure({ widgets_values: [saved] }) {
      this.widgets[0].value = "loading";
      setTimeout(() => (this.widgets[0].value = saved), delay(6) * 1000);
    },
  },
  Resets: {
    async onConfigure() {
      this.widgets[0].value = (await choices(2))[0];
    },
  },
};

app.registerExtension({
  name: "editor-lists.lists",
  beforeRegisterNodeDef: (type, { name }) => Object.assign(type.prototype, hooks[name]),
});
