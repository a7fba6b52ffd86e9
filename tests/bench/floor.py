"""The floor: a bare client that does only the work that no tester can avoid."""

import base64
import contextlib
import json
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
import uuid
from concurrent.futures import ThreadPoolExecutor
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
def editor(url, folder, before_loading=lambda: None):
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
            before_loading()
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


def load_pages(url, folder, count):
    """The seconds that this many pages take to load at once, in browsers that have already started."""
    fetch(f"{url}/settings", {"Comfy.TutorialCompleted": True})
    all_started = threading.Barrier(count)

    def load(_):
        with editor(url, folder, lambda: all_started.wait(PATIENCE_SECONDS)) as page:
            return page.evaluate("performance.now()") / 1000

    with ThreadPoolExecutor(count) as pool:
        return max(pool.map(load, range(count)))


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


COMPILE_ALL = """import gc, pathlib
gc.disable()
for file in pathlib.Path().rglob("*.py"):
    compile(file.read_bytes(), file, "exec")"""
RARE_RULE = "{id: rare, language: python, rule: {kind: exec_statement}}"


def parse_twice(pack):
    """Seconds for Python to compile the files while ast-grep parses them. Neither looks for anything."""
    scanner = shutil.which("ast-grep") or running.BIN.parent / ".tools/bin/ast-grep"
    commands = [[sys.executable, "-ISB", "-c", COMPILE_ALL], [scanner, "scan", "--inline-rules", RARE_RULE]]
    start = time.monotonic()
    processes = [subprocess.Popen(command, cwd=pack, stdout=subprocess.DEVNULL) for command in commands]
    if {process.wait() for process in processes} != {0}:
        raise running.NoFigure(f"Python or ast-grep cannot parse {pack}")
    return time.monotonic() - start
