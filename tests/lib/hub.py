"""usage: hub.py FOLDER LOG

Serves FOLDER as the Hugging Face hub would, and FOLDER/elsewhere as any other host. Weights are redirected
to a second port, as to a CDN. Prints both ports, and logs "PORT METHOD PATH BYTES TOKEN" for each request.
It ends when LOG is gone.
"""

import json
import re
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

folder, log = Path(sys.argv[1]), Path(sys.argv[2])


class Handler(BaseHTTPRequestHandler):
    def answer(self, status, body=b"", **headers):
        sent = len(body) if self.command == "GET" else 0
        with log.open("a") as file:
            where = "hub" if self.server is hub else "other"
            print(where, self.command, self.path, sent, self.headers.get("Authorization", "-"), file=file)
        self.send_response(status)
        for name, value in {
            "Content_Length": len(body),
            "ETag": '"e"',
            "X_Repo_Commit": "c",
            **headers,
        }.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body[:sent])

    def do_GET(self):
        path = self.path.partition("?")[0]
        if listing := re.fullmatch(r"/api/models/(.*?)(/revision/main)?", path):
            files = [each.relative_to(folder / listing[1]) for each in (folder / listing[1]).rglob("*.*")]
            body = {"id": listing[1], "siblings": [{"rfilename": str(each)} for each in files]}
            return self.answer(200 if files else 401, json.dumps(body).encode())
        file = folder / path.replace("/resolve/main", "").lstrip("/")
        if not file.is_file():
            return self.answer(404 if file.parent.exists() else 401)
        if self.server is hub and file.suffix != ".json":
            place = f"http://localhost:{other.server_port}{path}"
            return self.answer(302, Location=place, X_Linked_Size=file.stat().st_size)
        span = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        with file.open("rb") as data:
            data.seek(int(span[1]) if span else 0)
            return self.answer(
                206 if span else 200, data.read(int(span[2]) + 1 - int(span[1]) if span else -1)
            )

    do_HEAD = do_GET

    def log_message(self, *args):
        pass


hub, other = (ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in range(2))
print(hub.server_port, other.server_port, flush=True)
for server in (hub, other):
    threading.Thread(target=server.serve_forever, daemon=True).start()
while log.exists():
    time.sleep(0.2)
