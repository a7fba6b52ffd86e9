"""Turn a run on the real ComfyUI into recordings for the replay server.

usage: record.py RUN [WORKFLOW...]

The run's own nodes, and a few core ones, are merged into object_info.json.
"""

import json
import re
import sys
from pathlib import Path

HERE = Path(__file__).parent
CORE_NODES = {"EmptyImage", "ImageInvert", "ImageScaleBy", "PreviewAny", "PreviewImage", "SaveImage"}


def read(path):
    """Without the recording machine's paths."""
    text = path.read_text() if path.exists() else ""
    text = re.sub(r'(File \\?")[^"]*/ComfyUI/', r"\1/comfy/", text)
    return re.sub(r'(File \\?")[^"]*/python3\.\d+/', r"\1/python/", text)


def lines(path):
    return [json.loads(line) for line in read(path).splitlines()]


def record(run, name):
    job = run / "jobs" / name
    queued, watched = json.loads(read(job / "queued.json")), json.loads(read(job / "watched.json"))
    history = json.loads(read(job / "history.json") or "{}")
    recording = {
        "graph": json.loads(read(job / "prompt.json")),
        "queued": {key: queued[key] for key in ("prompt_id", "posted_at", "post_seconds", "status", "reply")},
        "watched": {key: value for key, value in watched.items() if key != "resources"},
        "events": lines(job / "events.ndjson"),
        "witness": lines(job / "witness.ndjson"),
        "history": history.get(queued["prompt_id"]),
        "log": read(run / "logs" / f"{name}.log") if watched["outcome"] == "crashed" else "",
    }
    recording["log"] = re.sub(r"(?m)^Extension modules:.*\n", "", recording["log"])
    write_one_key_a_line(HERE / "recordings" / f"{name}.json", recording)


def write_one_key_a_line(path, mapping):
    members = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in mapping.items()]
    path.write_text("{\n" + ",\n".join(members) + "\n}\n")


def merge_nodes(run):
    nodes = json.loads(read(HERE / "object_info.json") or "{}")
    for name, node in json.loads(read(run / "object_info.json")).items():
        own = node["python_module"].startswith("custom_nodes.") and "websocket" not in node["python_module"]
        if own or name in CORE_NODES:
            nodes[name] = node
    write_one_key_a_line(HERE / "object_info.json", dict(sorted(nodes.items())))


if __name__ == "__main__":
    merge_nodes(Path(sys.argv[1]))
    for workflow in sys.argv[2:]:
        record(Path(sys.argv[1]), workflow)
