"""The floor: a bare client that does only the work that no tester can avoid."""

import base64
import contextlib
import json
import subprocess
import tempfile
import time
import urllib.request
import uuid
from pathlib import Path

import packs
import running
import websocket

PATIENCE_SECONDS = 120
LOOPBACK_ONLY = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
FLAGS = [
    "--headless",
    "--no-sandbox",
    "--no-first-run",
    "--disable-gpu",
    "--disable-extensions",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI",
    "--remote-debugging-port=0",
]
# The editor is ready when it has loaded its start-up graph.
AWAIT_EDITOR = """window.editorReady = new Promise((resolve) => Object.defineProperty(window, "app", {
  configurable: true,
  set(app) {
    delete window.app;
    window.app = app;
    const load = app.loadGraphData;
    app.loadGraphData = (...values) => load.apply(app, values).finally(resolve);
  },
}))"""
CONVERT = """app.loadGraphData(%s, true, false, app.extensionManager.workflow.activeWorkflow)
  .then(() => app.graphToPrompt()).then((prompt) => prompt.output)"""
SHOW = """app.nodeOutputs = %s; app.canvas.draw(true, true);
new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))"""


def chromium():
    return subprocess.check_output([running.BIN / "ct-browser", "check"], text=True).strip()


def fetch(url, body=None):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    request = urllib.request.Request(url, body and json.dumps(body).encode())
    with direct.open(request, timeout=PATIENCE_SECONDS) as reply:
        return reply.read()


def connect(url):
    options = {"suppress_origin": True, "skip_utf8_validation": True, "http_no_proxy": ["127.0.0.1"]}
    return contextlib.closing(websocket.create_connection(url, PATIENCE_SECONDS, **options))


class Page:
    def __init__(self, socket):
        self.socket = socket

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while "id" not in (answer := json.loads(self.socket.recv())):
            continue
        if "error" in answer or "exceptionDetails" in answer["result"]:
            raise running.NoFigure(f"the floor's page failed: {answer}")
        return answer["result"]

    def evaluate(self, script):
        answer = self.call("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        return answer["result"].get("value")


@contextlib.contextmanager
def editor(url, folder):
    profile = Path(tempfile.mkdtemp(dir=folder))
    argv = [chromium(), *FLAGS, *LOOPBACK_ONLY, f"--user-data-dir={profile}", "about:blank"]
    with running.started(argv, folder / "chromium.log") as browser:
        address = profile / "DevToolsActivePort"
        running.wait_until(lambda: address.exists() and address.read_text(), browser, "Chromium")
        tabs = f"http://127.0.0.1:{address.read_text().split()[0]}/json"
        running.wait_until(lambda: b'"page"' in fetch(tabs), browser, "Chromium's tab")
        tab = next(tab for tab in json.loads(fetch(tabs)) if tab["type"] == "page")
        with connect(tab["webSocketDebuggerUrl"]) as socket:
            page = Page(socket)
            screen = {"width": 1920, "height": 1080, "deviceScaleFactor": 1, "mobile": False}
            page.call("Emulation.setDeviceMetricsOverride", **screen)
            page.call("Page.enable")
            page.call("Page.addScriptToEvaluateOnNewDocument", source=AWAIT_EDITOR)
            page.call("Page.navigate", url=url)
            page.evaluate("editorReady")
            yield page


@contextlib.contextmanager
def executor(url):
    """Yields a function that runs a prompt and returns its outputs."""
    client = uuid.uuid4().hex

    def execute(prompt):
        prompt_id = json.loads(fetch(f"{url}/prompt", {"prompt": prompt, "client_id": client}))["prompt_id"]
        while json.loads(events.recv())["data"] != {"node": None, "prompt_id": prompt_id}:
            continue
        history = json.loads(fetch(f"{url}/history/{prompt_id}"))[prompt_id]
        if history["status"]["status_str"] != "success" or not history["outputs"]:
            raise running.NoFigure(f"a workflow failed for the floor: {history['status']}")
        return history["outputs"]

    with connect(f"{url.replace('http', 'ws')}/ws?clientId={client}") as events:
        yield execute


def run_api(pack, url):
    start = time.monotonic()
    with executor(url) as execute:
        for file in packs.workflows(pack):
            execute(running.load(file))
    return time.monotonic() - start


def run_editor(pack, url):
    # Otherwise the gallery of templates covers the page.
    fetch(f"{url}/settings", {"Comfy.TutorialCompleted": True})
    start = time.monotonic()
    with editor(url, pack.parent) as page, executor(url) as execute:
        for file in packs.workflows(pack):
            outputs = execute(page.evaluate(CONVERT % file.read_text()))
            page.evaluate(SHOW % json.dumps(outputs))
            picture = page.call("Page.captureScreenshot", optimizeForSpeed=True)["data"]
            (pack.parent / f"floor-{file.stem}.png").write_bytes(base64.b64decode(picture))
        return time.monotonic() - start
