"""Stopping an act, and writing down that it was tried."""

import contextlib
import errno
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
    by_kernel_too = False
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


def explains(error: BaseException | None) -> bool:
    """Whether the guard led to this exception. The kernel tells only its caller, so that is noted here."""
    chain: list[BaseException] = []
    while error is not None and not any(error is earlier for earlier in chain):
        chain.append(error)
        error = error.__cause__ or error.__context__
    for each in chain:
        if isinstance(each, StoppedByCt):
            return True
        if Refusals.by_kernel_too and isinstance(each, OSError) and each.errno == errno.EACCES:
            note(f"write {each.filename or 'outside the run'}")
            return True
    return False
