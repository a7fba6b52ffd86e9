// What the browser's keeper can ask of the page. Each task answers with an object.

const TASKS = { ready, probe, convert, promptOfNewNodes, show, stage, queue, wrap, discard, inspectPage, saveCoreNodes, startCheck, resumeCheck, missingFiles };

Object.defineProperty(window, "ctRunTask", {
  async value(task, input) {
    try {
      return await TASKS[task](input);
    } catch (error) {
      return { error: `ComfyUI's editor threw ${describeError(error)}` };
    }
  },
});
