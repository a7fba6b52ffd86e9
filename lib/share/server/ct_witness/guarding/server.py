"""Switching the guard on in a server that has loaded its packs as it does for their users."""

import asyncio
import concurrent.futures
import contextlib
import os
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

from . import guard, landlock, refusal
from .refusal import Refusals

# ComfyUI's threads and ours. tqdm's only redraws its bars.
KNOWN_THREADS = ("MainThread", "prompt_worker", "asyncio_", "await_death", "TMonitor")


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


def switch_on(settings: dict[str, Any]) -> bool:
    """False if the pack has started a process or a thread that the kernel's rules do not bind."""
    import psutil

    guard.switch_on(settings)
    move_home(settings)
    folders = [str(Path(__file__).with_name("children")), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    refuse_compiling()
    Refusals.background = {
        thread for thread in threading.enumerate() if not any(n in repr(thread) for n in KNOWN_THREADS)
    }
    binds_threads = settings["rules"] is None or landlock.enforce(settings["rules"])
    # The old pool's threads may call native code before any audit event has restricted them.
    pool = concurrent.futures.ThreadPoolExecutor(thread_name_prefix="asyncio")
    asyncio.get_running_loop().set_default_executor(pool)
    return not psutil.Process().children() and (binds_threads or not Refusals.background)


async def mark_refusals(request: Any, handler: Any) -> Any:
    """A middleware. The page's script is not to blame for the answer of a route that the guard stopped."""
    from aiohttp import web

    refused: list[str] = []
    refusal.REFUSED.set(refused)
    try:
        response = await handler(request)
    except Exception as error:
        if not refusal.explains(error):
            raise
        refused.append(str(error))
        response = web.Response(status=500, text=str(error))
    if refused and response is not None:
        response.headers["X-Ct-Guard"] = "stopped"
    return response
