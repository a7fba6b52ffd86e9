"""The replay server. This folder stands in for a ComfyUI tree; it plays recordings and runs no pack.

REPLAY lists faults to inject, separated by commas; see their uses here and in player.py.
"""

import argparse
import base64
import json
import os
import signal
import subprocess
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

import frontend
import player
import sockets
from player import FAULTS

HERE = Path(__file__).parent
NODES = json.loads((HERE / "object_info.json").read_text())
SYSTEM = {"argv": sys.argv, "comfyui_version": "0.27.0", "python_version": "3.11.2", "os": "linux"}


BLANK_PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=="
)


def output_file(name):
    """The test's own picture, if it has put one out."""
    picture = Path(os.environ["REPLAY_MARKS"], "view.png")
    return picture.read_bytes() if picture.exists() else BLANK_PNG + f"contents of {name}".encode()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format, *args):
        pass

    def reply(self, body, content_type=None, status=200):
        payload = body if content_type else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type or "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def route(self):
        player.thawed.wait()
        return unquote(urlsplit(self.path).path).removeprefix("/api")

    def do_GET(self):
        path, query = self.route(), parse_qs(urlsplit(self.path).query)
        waiting = [[0, item[1]] for item in list(player.pending.queue)]
        answers = {
            "/system_stats": {"system": SYSTEM, "devices": [{"torch_vram_total": 6 * 2**30}]},
            "/object_info": NODES,
            "/queue": {"queue_running": [[0, each] for each in player.running], "queue_pending": waiting},
            "/prompt": {"exec_info": {"queue_remaining": len(player.running) + len(waiting)}},
        }
        if path == "/ws" and "no_socket" not in FAULTS:
            sockets.accept(self, query.get("clientId", ["page"])[0])
        elif path in answers:
            self.reply(answers[path])
        elif path == "/ct/state" and "kernel_error" in FAULTS:
            self.reply({"journals": os.environ["CT_WITNESS_DIR"], **player.state})
        elif path.startswith("/history/"):
            prompt_id = path.removeprefix("/history/")
            self.reply({prompt_id: player.history[prompt_id]} if prompt_id in player.history else {})
            player.history_told.set()
        elif path == "/view":
            self.reply(output_file(query["filename"][0]), "image/png")
        elif found := frontend.answer(path):
            self.reply(*found)
        else:
            self.reply({}, status=404)

    def do_POST(self):
        path, body = self.route(), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        print("POST", path, body.decode().replace("\n", "")[:2000], flush=True)
        if path == "/prompt":
            return self.take_prompt(json.loads(body))
        if path == "/ct/guard":
            return self.reply({"binds_all": True})
        if path == "/interrupt":
            player.interrupted.set()
        self.reply({})

    def take_prompt(self, request):
        graph, prompt_id = request["prompt"], request.get("prompt_id", str(uuid.uuid4()))
        recording = player.find(graph, prompt_id)
        if recording is None and list(graph) != ["ct"]:
            return self.reply({"error": {"message": "there is no recording of this graph"}}, status=400)
        if recording and "hang_in_post" in FAULTS:
            player.thawed.clear()
            player.thawed.wait()
        queued = recording["queued"] if recording else {"status": 200, "reply": {"prompt_id": prompt_id}}
        if queued["status"] == 200:
            player.pending.put((recording, prompt_id, request["client_id"]))
        self.reply(queued["reply"], status=queued["status"])


def load_packs():
    for pack in sorted(path.name for path in HERE.glob("custom_nodes/*")):
        declared = [name for name, node in NODES.items() if node["python_module"] == f"custom_nodes.{pack}"]
        player.witness("boot", {"fact": "importing", "pack": pack})
        if "hang_at_import" in FAULTS and declared:
            threading.Event().wait()
        player.witness("boot", {"fact": "imported", "pack": pack, "ok": True, "declared": declared})
    player.witness("boot", {"fact": "loaded", "unfit": []})


def start_stranger(port):
    """Ask the test, which outlives us, to take our port."""
    Path(os.environ["REPLAY_MARKS"], "port").write_text(str(port))
    while not Path(os.environ["REPLAY_MARKS"], "port-taken").exists():
        threading.Event().wait(0.02)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--port", type=int, default=0)
    port = parser.parse_known_args()[0].port
    if "exit_at_boot" in FAULTS:
        sys.exit("ModuleNotFoundError: No module named 'torch'")
    if "ignore_sigterm" in FAULTS:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if "daemon" in FAULTS:
        subprocess.Popen(
            [sys.executable, "-c", "import signal; signal.pause()", HERE], start_new_session=True
        )
    print("visible GPUs:", os.environ.get("CUDA_VISIBLE_DEVICES", "all"), flush=True)
    load_packs()
    if player.once("lose_port"):
        start_stranger(port)
    ThreadingHTTPServer.request_queue_size = 128
    ThreadingHTTPServer.handle_error = lambda *_: None
    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    print(f"To see the GUI go to: http://127.0.0.1:{server.server_port}", flush=True)
    threading.Thread(target=player.work, daemon=True).start()
    server.serve_forever()


main()
