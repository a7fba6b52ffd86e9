"""What a node leaves changed for all later ones: ComfyUI's and torch's functions, settings and threads."""

import contextlib
import os
import sys
import threading
import time
import traceback
from typing import Any

from . import exceptions, patching
from .journal import Journal

THREAD_SECONDS = 1.0
# These wait for work, and threads of native code cannot be joined.
POOLS = ("ThreadPoolExecutor", "asyncio", "Dummy")


def default_device() -> str:
    try:
        return str(sys.modules["torch"].empty(0).device)
    except (RuntimeError, AssertionError):
        return "one that is not here"


def settings() -> dict[str, str]:
    torch = sys.modules["torch"]
    return {
        "torch's default dtype": str(torch.get_default_dtype()),
        "torch's default device": default_device(),
        "the working folder": str(os.stat(".").st_ino),
    }


def runs_pack(thread: threading.Thread) -> bool:
    frame = sys._current_frames().get(thread.ident or 0)
    stack = traceback.walk_stack(frame) if frame else ()
    return any(exceptions.pack_of(each.f_code.co_filename) for each, _ in stack)


class Leftovers:
    def __init__(self, nodes: Any, server: Any) -> None:
        self.core, torch = patching.Core(nodes, server), sys.modules["torch"]
        shared = {"torch": torch, "torch.nn.functional": torch.nn.functional, "torch.Tensor": torch.Tensor}
        shared |= {f"torch.nn.{name}": getattr(torch.nn, name) for name in ("Module", "Linear", "Conv2d")}
        self.core.holders |= {id(each): patching.Holder(name, each, torch) for name, each in shared.items()}
        list(self.core.patches(None, search_new=False))
        # Each case pays for a look at every class, and half of ComfyUI's are those of its optional nodes.
        self.core.holders = {
            key: holder
            for key, holder in self.core.holders.items()
            if holder.owner is holder.module
            or not holder.label.startswith(("comfy_api_nodes", "comfy_extras"))
        }
        self.settings, self.threads = settings(), set(threading.enumerate())
        self.last_call: tuple[str, str] | None = None

    def before_call(self, node: str, pack: str) -> None:
        if self.last_call != (node, pack):
            self.look()
        self.last_call = node, pack

    def look(self) -> None:
        """Whatever has changed is the work of the pack's node that ran last, or of its hooks."""
        if not self.last_call:
            return
        (node, pack), self.last_call = self.last_call, None
        with contextlib.suppress(Exception):  # packs leave odd things in modules, and the worker must go on
            for target, place in self.core.patches(pack, search_new=False):
                if place.file:
                    Journal.record("left", node=node, what=f"replaced {target}", **place._asdict())
        earlier, self.settings = self.settings, settings()
        for name in (name for name in earlier if earlier[name] != self.settings[name]):
            Journal.record("left", node=node, what=f"changed {name}")
        # Most end soon, and what they raise then belongs to this node.
        started, deadline = set(threading.enumerate()) - self.threads, time.monotonic() + THREAD_SECONDS
        self.threads |= started
        for thread in started:
            if not thread.name.startswith(POOLS) or runs_pack(thread):
                with contextlib.suppress(RuntimeError, AssertionError):  # it may not have started yet
                    thread.join(max(0, deadline - time.monotonic()))
            if thread.is_alive() and (isinstance(thread, threading.Timer) or runs_pack(thread)):
                Journal.record("left_thread", node=node)
