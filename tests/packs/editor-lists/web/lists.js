import { app } from "../../scripts/app.js";

const choices = async () => (await fetch("/lists/choices?seconds=1.5")).json();

const hooks = {
  Fetches: {
    async onConfigure({ widgets_values: [saved] }) {
      this.widgets[0].value = "loading";
      this.widgets[0].options.values = [...new Set([...(await choices()), ...(await choices())])];
      this.widgets[0].value = saved;
    },
  },
  Waits: {
    onConfigure({ widgets_values: [saved] }) {
      this.widgets[0].value = "loading";
      setTimeout(() => (this.widgets[0].value = saved), 5000);
    },
  },
  Resets: {
    async onConfigure() {
      this.widgets[0].value = (await choices())[0];
    },
  },
};

app.registerExtension({
  name: "editor-lists.lists",
  beforeRegisterNodeDef: (type, { name }) => Object.assign(type.prototype, hooks[name]),
});
