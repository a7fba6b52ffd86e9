"""The journal of the prompt that the worker is on. It takes one node at a time, async nodes included."""

import asyncio
import contextlib
import threading
from collections.abc import Callable
from typing import Any

from . import facts, loops


class Journal:
    prompt_id = ""
    written = 0
    is_open = has_booted = False
    graph: Any = None
    producers: dict[int, str] = {}  # from the identity of a cached result to the node that made it
    node = ""  # the one in hand
    node_since = 0.0
    until_node_ends = contextlib.ExitStack()
    calling: str | None = None  # the node of a pack whose function is running
    lacks: set[tuple[str, str]] = set()
    earlier_threads: set[threading.Thread] = set()  # than the prompt, but for the worker
    leftovers: Any = None  # while the prompts are smoke's cases
    # Where own_weights listens.
    on_enter: Callable[[Any, str], None] | None = None
    on_failure: Callable[[list[dict[str, Any]]], None] | None = None
    worker: threading.Thread | None = None
    loop: asyncio.AbstractEventLoop | None = None

    @classmethod
    def record(cls, fact: str, **details: Any) -> None:
        cls.written += 1
        facts.record(cls.prompt_id, fact, **loops.with_short_ids(details))
