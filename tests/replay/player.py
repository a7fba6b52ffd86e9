"""Plays recorded prompts, one at a time, with the faults that REPLAY names."""

import json
import os
import queue
import signal
import sys
import threading
import time
from pathlib import Path

import sockets

FAULTS = set(os.environ.get("REPLAY", "").split(","))
# Recordings were made with this timeout. What came later was the answer to an interrupt.
RECORDED_TIMEOUT = 5
RECORDINGS = {path: json.loads(path.read_text()) for path in Path(__file__).parent.glob("recordings/*.json")}

pending = queue.Queue()
running, history = [], {}
state = {"worker_alive": True, "gpu_failed": False}
interrupted, thawed, history_told = threading.Event(), threading.Event(), threading.Event()
thawed.set()


def find(graph, prompt_id):
    """The recording of this graph, as if it had had this id."""
    for recording in RECORDINGS.values():
        if recording["graph"] == graph:
            return json.loads(json.dumps(recording).replace(recording["queued"]["prompt_id"], prompt_id))
    return None


def witness(journal, fact):
    if "CT_WITNESS_DIR" in os.environ and "no_witness" not in FAULTS:
        with open(Path(os.environ["CT_WITNESS_DIR"], f"{journal}.ndjson"), "a") as file:
            file.write(json.dumps({**fact, "t": time.time()}) + "\n")


def once(fault):
    """True the first time in a test, over restarts too."""
    mark = Path(os.environ["REPLAY_MARKS"], fault)
    if fault not in FAULTS or mark.exists():
        return False
    mark.touch()
    return True


def disturb(prompt_id, client):
    if "drop_socket" in FAULTS:
        sockets.drop(client)
    if "early_end" in FAULTS:
        sockets.send(client, "executing", {"prompt_id": prompt_id, "node": None})
        time.sleep(0.5)
    if "noise" in FAULTS:
        sockets.send(client, "probe.null", None)
        sockets.send(client, "execution_error", {"prompt_id": "of another prompt", "node_id": "1"})
        sockets.send(client, "executing", {"prompt_id": "of another prompt", "node": None})
        sockets.send_frame(client, b"\0\0\0\1\xff\xd8", opcode=2)
        sockets.send_frame(client, b'{"type": "torn')
    for fault, megabytes in (("big_frame", 20), ("huge_frame", 257)):
        if fault in FAULTS:
            sockets.send(client, "executed", {"prompt_id": prompt_id, "output": "x" * megabytes * 2**20})
    if "flood" in FAULTS:
        print(("y" * 99_999 + "\n") * 1000)
    if "freeze" in FAULTS:
        thawed.clear()
        time.sleep(3)
        thawed.set()


def tamper(entry):
    if "cached" in FAULTS or once("cached_once"):
        entry["status"]["messages"][1][1]["nodes"] = ["1"]
    if "no_status" in FAULTS:
        del entry["status"]
    if "climbing_name" in FAULTS:
        entry["outputs"]["9"] = {"images": [{"filename": "../../../../escaped.png", "subfolder": "../.."}]}
    return entry


def use_gpu():
    if once("kernel_error"):
        state["gpu_failed"] = True
    return {"vram_peak_bytes": 9 * 2**30} if "vram_spike" in FAULTS else {}


def end_process(recording):
    print(recording["log"], file=sys.stderr)
    detail = recording["watched"]["detail"].split()[-1]
    if detail.isdigit():
        os._exit(int(detail))
    os.kill(os.getpid(), signal.Signals[detail])


def play(recording, prompt_id, client):
    began, recorded = time.time(), recording["queued"]["posted_at"]
    interrupted.clear()
    disturb(prompt_id, client)
    if "late_socket" in FAULTS:
        history_told.clear()
        history[prompt_id] = recording["history"]
        history_told.wait()
        time.sleep(0.5)
    for item in sorted(recording["witness"] + recording["events"], key=lambda item: item["t"]):
        if item["t"] - recorded > RECORDED_TIMEOUT:
            interrupted.wait()
        else:
            time.sleep(max(0, item["t"] - recorded - (time.time() - began)))
        if item.get("fact") == "end":
            item.update(use_gpu())
        if "fact" in item:
            witness(prompt_id, item)
            continue
        if item["type"] == "executing" and item["data"]["node"] is None:
            history[prompt_id] = tamper(recording["history"])
        sockets.send(client, item["type"], item["data"])
    if recording["watched"]["outcome"] == "crashed":
        end_process(recording)
    if prompt_id not in history:
        threading.Event().wait()


def work():
    while True:
        recording, prompt_id, client = pending.get()
        running.append(prompt_id)
        if recording:
            play(recording, prompt_id, client)
        else:
            history[prompt_id] = {"status": {"status_str": "success", "completed": True}}
        running.clear()
