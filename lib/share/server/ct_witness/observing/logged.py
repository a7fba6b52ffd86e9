"""Exceptions in packs' code that nobody is told of but the log: in threads, tasks, routes and handlers."""

import logging
import sys
import threading
import traceback
from typing import Any

from ..guarding import server as guard
from . import exceptions, facts, origins
from .journal import Journal

# These functions of ComfyUI log what reaches ct in another way too. "get" calls IS_CHANGED.
REPORTED_ELSEWHERE = ("execute", "load_custom_node", "execute_script", "get_object_info", "get")


class Seen:
    occasions: set[tuple[Any, ...]] = set()


def note(error: BaseException | None, where: str) -> None:
    if not isinstance(error, Exception) or guard.explains(error):
        return
    frames = traceback.walk_tb(error.__traceback__)
    places = [p for frame, line in frames for p in origins.in_pack(frame.f_code.co_filename, line)]
    for code in () if places else exceptions.callees_of(error) or ():
        places += origins.in_pack(code.co_filename, code.co_firstlineno)
    place = next((p for p in reversed(places) if p.pack != origins.OWN_PACK), None)
    occasion = (place, type(error), Journal.leftovers and Journal.prompt_id)  # a case may be run again
    if place and occasion not in Seen.occasions:
        Seen.occasions.add(occasion)
        facts.record("logged", "exception", where=where, **place._asdict(), **facts.describe(error))


class Listener(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # A pack or a library that logs an exception has handled it.
        if record.name in ("asyncio", "aiohttp.server"):
            note(record.exc_info[1] if record.exc_info else None, "a task or route")
        elif record.funcName not in REPORTED_ELSEWHERE and record.filename in ("server.py", "execution.py"):
            is_comfyui = not any(origins.in_pack(record.pathname, 0)) and "-packages" not in record.pathname
            note(sys.exc_info()[1] if is_comfyui else None, "a handler")


def watch() -> None:
    report_thread = threading.excepthook

    def on_thread_exception(details: Any) -> None:
        if not details.thread or "prompt_worker" not in details.thread.name:
            note(details.exc_value, "a thread")
        report_thread(details)

    threading.excepthook = on_thread_exception
    logging.getLogger().addHandler(Listener(logging.WARNING))
