"""Where each thread and task is, for when something does not return. Nothing happens until we are asked."""

import asyncio
import contextlib
import faulthandler
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from types import FrameType
from typing import Any

from . import facts


def dump_on_signal() -> None:
    """This works while C code holds the interpreter. SIGURG is otherwise ignored, so no pack misses it."""
    with contextlib.suppress(OSError):
        file = os.open(facts.FOLDER / "stacks.txt", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o666)
        faulthandler.register(signal.SIGURG, file, all_threads=True)


def awaiting(coroutine: Any) -> Iterator[tuple[FrameType, int]]:
    while frame := getattr(coroutine, "cr_frame", None):
        yield frame, frame.f_lineno
        coroutine = coroutine.cr_await


def current(worker_loop: asyncio.AbstractEventLoop | None) -> list[str]:
    """Of the other threads, and then of the tasks of the worker's loop and of ours."""
    frames = [frame for thread, frame in sys._current_frames().items() if thread != threading.get_ident()]
    stacks = [traceback.extract_stack(frame) for frame in frames]
    for loop in filter(None, (worker_loop, asyncio.get_running_loop())):
        stacks += [traceback.StackSummary.extract(awaiting(t.get_coro())) for t in asyncio.all_tasks(loop)]
    return ["Stack (most recent call last):\n" + "".join(stack.format()) for stack in stacks]
