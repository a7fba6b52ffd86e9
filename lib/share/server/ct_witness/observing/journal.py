"""The journal of the prompt that the worker is on. It takes one node at a time, async nodes included."""

import asyncio
import threading
from typing import Any

from . import facts, loops


class Journal:
    prompt_id = ""
    written = 0
    is_open = False
    graph: Any = None
    producers: dict[int, str] = {}  # from the identity of a cached result to the node that made it
    worker: threading.Thread | None = None
    loop: asyncio.AbstractEventLoop | None = None

    @classmethod
    def record(cls, fact: str, **details: Any) -> None:
        cls.written += 1
        facts.record(cls.prompt_id, fact, **loops.with_short_ids(details))
