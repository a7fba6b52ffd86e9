"""Switching the guard on in a server that has loaded its packs as it does for their users."""

import asyncio
import concurrent.futures
import contextlib
import errno
import os
import sqlite3
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

from . import guard, landlock, refusal
from .files import Places, lies_in
from .refusal import Refusals

# ComfyUI's threads and ours. tqdm's only redraws its bars.
KNOWN_THREADS = ("MainThread", "prompt_worker", "asyncio_", "await_death", "save_lines", "TMonitor")
SQLITE_READONLY, SQLITE_CANTOPEN = 8, 14


def refuse_compiling() -> None:
    """Otherwise torch traces the model for seconds, and only then starts the compiler."""
    with contextlib.suppress(KeyError, AttributeError):
        sys.modules["torch._dynamo"].on_compile_start(lambda *event: refusal.refuse("start torch's compiler"))


def move_home(settings: dict[str, Any]) -> None:
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or (settings["home"] and name.startswith("XDG_")):
            del os.environ[name]
    os.environ["TMPDIR"] = tempfile.tempdir = settings["temporary"]
    if settings["home"]:
        os.environ["HOME"] = settings["home"]


def is_outside(path: str) -> bool:
    return not lies_in(os.path.realpath(path), Places.tree, *Places.free, "/dev")


def has_way_out() -> bool:
    """The kernel's rules bind neither a process that is running, nor a file that is open."""
    import psutil

    own = psutil.Process()
    logs = {file.path for file in own.open_files() if file.fd <= 2}
    written = {file.path for file in own.open_files() if file.mode != "r"} - logs
    processes = psutil.process_iter(["ppid", "status"])
    return any(map(is_outside, written)) or any(
        each.info["ppid"] == own.pid and each.info["status"] != psutil.STATUS_ZOMBIE for each in processes
    )


def switch_on(settings: dict[str, Any]) -> bool:
    """False if the pack has started or opened something that the kernel's rules do not bind."""
    guard.switch_on(settings)
    move_home(settings)
    folders = [str(Path(__file__).with_name("children")), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    refuse_compiling()
    Refusals.background = {
        thread for thread in threading.enumerate() if not any(n in repr(thread) for n in KNOWN_THREADS)
    }
    if settings["rules"] is None:
        return True
    binds_threads = landlock.enforce(settings["rules"])
    # The old pool's threads may call native code before any audit event has restricted them.
    pool = concurrent.futures.ThreadPoolExecutor(thread_name_prefix="asyncio")
    asyncio.get_running_loop().set_default_executor(pool)
    return not has_way_out() and (binds_threads or not Refusals.background)


def denied_file(error: BaseException) -> str | None:
    """The kernel and a read-only database tell only their caller."""
    if Places.database and isinstance(error, sqlite3.OperationalError):
        code = getattr(error, "sqlite_errorcode", SQLITE_READONLY) & 0xFF  # Python 3.10 has none
        return Places.database if code in (SQLITE_READONLY, SQLITE_CANTOPEN) else None
    if landlock.Landlock.rules < 0 or not isinstance(error, OSError) or error.errno != errno.EACCES:
        return None
    if not isinstance(error.filename, str):
        return "outside the run"
    return error.filename if is_outside(error.filename) else None


def explains(error: BaseException | None) -> bool:
    """Whether the guard led to this exception. What was not noted as it was refused is noted here."""
    seen: set[int] = set()
    while error is not None and id(error) not in seen:
        if file := denied_file(error):
            refusal.note(f"write {file}")
        if file or isinstance(error, refusal.StoppedByCt):
            return True
        seen.add(id(error))
        error = error.__cause__ or error.__context__
    return False


async def mark_refusals(request: Any, handler: Any) -> Any:
    """A middleware. The page's script is not to blame for the answer of a route that the guard stopped."""
    from aiohttp import web

    refused: list[str] = []
    refusal.REFUSED.set(refused)
    try:
        response = await handler(request)
    except Exception as error:
        if not explains(error) and not refused:
            raise
        refused.append(str(error))
        response = web.Response(status=500, text=str(error))
    if refused and response is not None:
        response.headers["X-Ct-Guard"] = "stopped"
    return response
