"""Asking tools/ask_hub.py, which the server's keeper runs outside the guard. An answer holds for the run."""

import hashlib
import json
import os
import threading
import time
from pathlib import Path
from typing import NamedTuple

from ..observing import facts
from ..observing.journal import Journal
from ..outlines import names
from ..outlines.names import HubFile
from ..outlines.text import SUFFIX
from .settings import Settings

REQUESTS = facts.FOLDER / "hub.fifo"
UNREACHABLE = facts.FOLDER / "hub-unreachable.json"
HEADER_SECONDS = 90
SLOWEST_MEGABYTES_PER_SECOND = 0.5
ONE_AT_A_TIME = threading.Lock()


class Answer(NamedTuple):
    path: Path | None = None  # of the file, of its outline, or of a folder's list
    end: str = ""  # Absent, Unreachable or Refused
    why: str | None = None


def cached(file: HubFile, settings: Settings) -> Path | None:
    path = file.below(settings.hub_cache)
    if file.is_folder:
        return path / ".files" if (path / ".files").exists() else None
    if path.is_file() and (
        names.is_companion(file.name) or path.stat().st_size <= settings.download_megabytes * 1e6
    ):
        return path
    outline = path.with_name(path.name + SUFFIX)
    return outline if outline.is_file() else None


def await_answer(answer: Path, file: HubFile, seconds: float) -> None:
    requests = os.open(REQUESTS, os.O_WRONLY | os.O_NONBLOCK)
    os.write(requests, json.dumps([answer.name, file]).encode() + b"\n")
    os.close(requests)
    started = told = time.monotonic()
    while not answer.exists() and time.monotonic() < started + seconds:
        time.sleep(0.01)
        if Journal.is_open and time.monotonic() > told + 1:
            told = time.monotonic()
            Journal.record("importing")  # the wait is not held against the node
    if not answer.exists():
        answer.write_text(json.dumps({"end": "Unreachable", "why": "is on the hub, which was too slow"}))


def ask(file: HubFile, settings: Settings) -> Answer:
    path = cached(file, settings)
    # With downloads allowed, the file itself may now be had in place of its outline.
    if path and not (settings.download_megabytes and path.name.endswith(SUFFIX)):
        return Answer(path)
    if settings.is_offline:
        return Answer(path, "Unreachable", "is on the hub, which --offline keeps ct from asking")
    answer = facts.FOLDER / f"hub-{hashlib.sha256(repr(file).encode()).hexdigest()}.json"
    with ONE_AT_A_TIME:
        if not answer.exists() and UNREACHABLE.exists():
            answer = UNREACHABLE
        if not answer.exists():
            seconds = HEADER_SECONDS + settings.download_megabytes / SLOWEST_MEGABYTES_PER_SECOND
            await_answer(answer, file, seconds)
        found = Answer(cached(file, settings), **json.loads(answer.read_text()))
        if found.end == "Unreachable" and answer != UNREACHABLE:
            answer.replace(UNREACHABLE)
    return found
