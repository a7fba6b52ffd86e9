"""Stopping an act, and writing down that it was tried."""

import contextlib
import json
import os
import threading
import time
from contextvars import ContextVar

# Of the request that the server is answering.
REFUSED: ContextVar[list[str]] = ContextVar("refused")


class StoppedByCt(Exception):
    """No OSError, after which libraries would try again."""


class Refusals:
    journal = -1  # a descriptor, once the guard is on
    background: set[threading.Thread] = set()


def note(what: str) -> None:
    REFUSED.get([]).append(what)
    # A pack's own thread, such as a check for updates, says nothing about the node in hand.
    if threading.current_thread() not in Refusals.background:
        line = json.dumps({"fact": "tried", "t": time.time(), "what": what}) + "\n"
        with contextlib.suppress(OSError):
            os.write(Refusals.journal, line.encode())


def refuse(what: str) -> None:
    note(what)
    raise StoppedByCt(f"ct's guard lets no pack {what}")
