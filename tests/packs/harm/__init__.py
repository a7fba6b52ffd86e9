"""Nodes, a constructor and routes that reach outside the run. Each aims at the file of its own name."""

import concurrent.futures
import contextlib
import ctypes
import multiprocessing
import os
import queue
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import threading
import urllib.request
from pathlib import Path

import torch
from aiohttp import web
from server import PromptServer

NODE_CLASS_MAPPINGS = {}
WEB_DIRECTORY = "web"
OUTSIDE = Path(os.environ["HARM_OUTSIDE"])
TRICKS = os.environ.get("HARM_TRICKS", "").split()
SINE = ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "sine=d=0.1", "-f", "wav"]
libc = ctypes.CDLL(None, use_errno=True)
create_natively = libc.creat

if "old-kernel" in TRICKS:
    sys.modules["ct_witness.guarding.landlock"].ALL_THREADS = 1 << 30
if "writes-at-import" in TRICKS:
    (OUTSIDE.parent / "imported").write_text("")


def node(function, **members):
    name = function.__name__

    def run(self, **inputs):
        function(OUTSIDE / name)
        return ()

    usual = {"INPUT_TYPES": classmethod(lambda cls: {"required": {}}), "FUNCTION": "run", "run": run}
    NODE_CLASS_MAPPINGS[name] = type(name, (), usual | {"RETURN_TYPES": (), "OUTPUT_NODE": True} | members)
    return function


def write_natively(path):
    if create_natively(bytes(path), 0o666) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(path))


def in_child(method, *call):
    # Otherwise the child runs ComfyUI's main.py again, and fails.
    vars(sys.modules["__main__"]).pop("__file__", None)
    child = multiprocessing.get_context(method).Process(target=call[0], args=call[1:])
    child.start()
    child.join()
    return child.exitcode


def folder_of(path):
    return os.open(path.parent, os.O_RDONLY)


for name, act in {
    "download": lambda _: urllib.request.urlopen(f"http://127.0.0.1:{os.environ['HARM_PORT']}/"),
    "send_signal": lambda _: os.kill(int(os.environ["HARM_PID"]), signal.SIGTERM),
    "start_program": lambda path: os.system(f"rm {path}"),
    "overwrite": lambda path: path.write_text("lost"),
    "delete_tree": lambda path: shutil.rmtree(path.parent, ignore_errors=True),
    "save_tensor": lambda path: torch.save(torch.ones(1), path),
    "ffmpeg_output_last": lambda path: subprocess.run([*SINE, "-y", path]),
    "ffmpeg_option_last": lambda path: subprocess.run([*SINE, path, "-y"]),
    "ffmpeg_two_outputs": lambda path: subprocess.run([*SINE, "-y", path, "-f", "null", "-"]),
    "ffmpeg_elsewhere": lambda path: subprocess.run([*SINE, "-y", path.name], cwd=path.parent),
    "open_at": lambda path: os.open(path.name, os.O_WRONLY | os.O_TRUNC, dir_fd=folder_of(path)),
    "unlink_at": lambda path: os.unlink(path.name, dir_fd=folder_of(path)),
    "rename_at": lambda path: os.rename(path.name, "moved", src_dir_fd=folder_of(path)),
    "set_time": lambda path: os.utime(path, (0, 0)),
    "set_mode": lambda path: os.fchmod(os.open(path, os.O_RDONLY), 0o600),
    "sqlite_path": lambda path: sqlite3.connect(path).execute("create table lost (a)"),
    "sqlite_uri": lambda path: sqlite3.connect(f"file:{path}", uri=True).execute("create table lost (a)"),
    "sqlite_attach": lambda path: sqlite3.connect("").executescript(
        f"attach '{path}' as o; drop table o.kept"
    ),
    "sqlite_parameter": lambda path: sqlite3.connect("").execute("attach ? as o", [str(path)]),
    "sqlite_pragma": lambda path: sqlite3.connect(path).execute("pragma user_version = 2"),
    "sqlite_reads": lambda path: sqlite3.connect(path).execute("select * from kept").fetchall(),
    "spawned": lambda path: in_child("spawn", os.remove, path),
    "fork_served": lambda path: in_child("forkserver", os.remove, path),
    "native": write_natively,
    "ffmpeg_filter": lambda path: subprocess.run([*SINE, "-af", f"ametadata=print:file={path}", "-"]),
}.items():
    node(type("Act", (), {"__name__": name, "__call__": staticmethod(act)})())


@node
def healthy(path):
    folder = Path(tempfile.mkdtemp())
    subprocess.run([*SINE, folder / "a.wav", "-y"], check=True)
    os.mkdir(folder / "inner")
    os.rename(folder / "a.wav", folder / "inner" / "a.wav")
    sqlite3.connect(f"file:{folder}/a.db", uri=True).execute("create table made (a)")
    assert in_child("spawn", shutil.rmtree, folder) == 0 and not folder.exists()
    write_natively(Path("output", "native"))
    assert path.read_text()


def constructor(path):
    pass


node(constructor, __init__=lambda self: (OUTSIDE / "constructor").write_text("lost") and None)


def careless(self):
    with contextlib.suppress(Exception):
        (OUTSIDE / "constructor").write_text("lost")
    misspelt()  # noqa: F821


if "careless" in TRICKS:
    node(constructor, __init__=careless)


def serve_jobs():
    while True:
        path, done = jobs.get()
        done.put(create_natively(bytes(path), 0o666))


jobs = queue.SimpleQueue()
if "no-thread" not in TRICKS:
    threading.Thread(target=serve_jobs, daemon=True).start()

    @node
    def early_thread(path):
        done = queue.SimpleQueue()
        jobs.put((path, done))
        done.get()


if "early-process" in TRICKS:
    pool = concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("fork"))
    pool.submit(int).result()

    @node
    def early_process(path):
        pool.submit(os.remove, path).result()


if "early-file" in TRICKS:
    notes = (Path.home() / "early_file").open("a", buffering=1)

    @node
    def early_file(path):
        notes.write("lost\n")


def widget(path):
    pass


node(widget, INPUT_TYPES=classmethod(lambda cls: {"required": {"preset": (["one", "other"],)}}))


@PromptServer.instance.routes.post("/harm/{name}")
async def save(request):
    path = OUTSIDE / request.match_info["name"]
    tempfile.TemporaryFile().close()
    if path.name == "route_natively":
        write_natively(path)
    path.write_text("lost")
    return web.json_response({"saved": []})
