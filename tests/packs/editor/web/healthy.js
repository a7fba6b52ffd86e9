import { app } from "../../scripts/app.js";

let heard;
app.api.addEventListener("execution_start", () => (heard = []));
app.api.addEventListener("execution_success", () => (heard = null));

// As on a slow machine, where timers run late.
function keepPageBusy(milliseconds) {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    for (const end = performance.now() + milliseconds; performance.now() < end; );
  };
  port2.postMessage(null);
}

const hooks = {
  ShowsText: {
    onExecuted(message) {
      this.shown ??= this.addWidget("text", "result", "", () => {}, { serialize: false });
      this.shown.value = message.text[0];
    },
  },
  Collects: {
    onExecuted(message) {
      heard.push(message.text);
    },
  },
  ReadsLink: {
    onExecuted() {
      this.title = this.getInputNode(0).title;
    },
  },
  Restores: {
    onConfigure({ widgets_values: [saved] }) {
      this.widgets[0].value = 0;
      setTimeout(() => (this.widgets[0].value = saved), 500);
      this.isRestoring = true;
    },
    onDrawForeground() {
      if (this.isRestoring) keepPageBusy(600);
      this.isRestoring = false;
    },
  },
  Migrates: {
    onConfigure() {
      if (this.widgets[0].value === 0) this.widgets[0].value = 8;
    },
  },
  Refuses: {
    onNodeCreated() {
      this.widgets[0].serializeValue = () => {
        throw new Error("draw a shape first");
      };
    },
  },
  NoModels: {
    onNodeCreated() {
      this.title = this.widgets[0].options.values[0].toUpperCase();
    },
  },
  Offline: {
    async onNodeCreated() {
      this.presets = await (await fetch("https://presets.invalid/all.json")).json();
    },
  },
  KSampler: {
    onNodeCreated() {
      this.addWidget("button", "reset", null, () => {});
    },
  },
};

app.registerExtension({
  name: "editor.healthy",
  beforeRegisterNodeDef: (type, { name }) => Object.assign(type.prototype, hooks[name]),
});
