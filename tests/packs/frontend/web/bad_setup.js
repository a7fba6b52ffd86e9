// These errors belong in the console log, and must not stop a conversion.
import { app } from "../../scripts/app.js";

app.registerExtension({
  name: "probe.throws",
  setup() {
    throw new Error("setup throws on purpose");
  },
});
Promise.reject(new Error("unhandled on purpose"));
