"""coverage.py notes the lines. They go to a journal within moments, since a server ends by being killed."""

import atexit
import contextlib
import functools
import importlib
import json
import os
import sys
import threading
import time
import zlib
from pathlib import Path
from typing import Any

SAVE_SECONDS = 0.1

Lines = dict[str, set[int]]


def import_coverage(folder: str) -> Any:
    """Ours is hidden afterwards, so that the pack finds its own or none."""
    theirs = {name: sys.modules.pop(name) for name in list(sys.modules) if name.split(".")[0] == "coverage"}
    sys.path.insert(0, folder)
    try:
        return importlib.import_module("coverage")
    finally:
        sys.path.remove(folder)
        for name in [name for name in sys.modules if name.split(".")[0] == "coverage"]:
            del sys.modules[name]
        sys.modules.update(theirs)


@functools.cache
def checksum(path: str) -> int:
    return zlib.crc32(Path(path).read_bytes()) if os.path.isfile(path) else 0


class Tracer:
    def __init__(self, coverage: str, pack: str, journal: str, source: str) -> None:
        self.pack, self.journal, self.source = os.path.realpath(pack) + os.sep, journal, source
        self.saved: Lines = {}
        self.recent: Lines = {}
        self.lock, self.own = threading.Lock(), threading.local()
        threading.Thread(target=self.keep_saving, name="save_lines", daemon=True).start()
        self.measurer = import_coverage(coverage).Coverage(None, config_file=False, source_dirs=[self.pack])
        self.measurer.set_option("run:core", "ctrace")
        self.measurer.set_option("run:disable_warnings", ["no-ctracer", "trace-changed", "already-imported"])
        self.measurer.start()
        atexit.register(self.save)

    def keep_saving(self) -> None:
        while True:
            time.sleep(SAVE_SECONDS)
            with contextlib.suppress(AttributeError):  # until it has started
                self.save()

    def save(self) -> None:
        # Its own get_data loses what other threads note meanwhile, which is why its version is pinned.
        noted = self.measurer._collector.data.copy()
        with self.lock:
            for path, numbers in ((path, numbers) for path, numbers in noted.items() if numbers):
                taken, file = {numbers.pop() for _ in range(len(numbers))}, path.removeprefix(self.pack)
                self.recent.setdefault(file, set()).update(taken)
                if new := taken - self.saved.setdefault(file, set()):
                    self.saved[file] |= new
                    self.write(file=file, checksum=checksum(path), lines=sorted(new), source=self.source)

    def write(self, **entry: Any) -> None:
        with contextlib.suppress(OSError), open(self.journal, "a", encoding="ascii") as journal:
            journal.write(json.dumps(entry) + "\n")

    def take_recent(self) -> Lines:
        self.save()
        with self.lock:
            recent, self.recent = self.recent, {}
        return recent

    def resume(self) -> None:
        """A debugger that a node started has taken this thread's trace function."""
        self.own.function = getattr(self.own, "function", None) or sys.gettrace()
        if sys.gettrace() is not self.own.function:
            sys.settrace(self.own.function)


class Tracing:
    settings = os.environ.pop("CT_LINES", None)
    tracer: Tracer | None = None

    @classmethod
    def start(cls, source: str) -> None:
        if cls.settings:
            cls.tracer = Tracer(**json.loads(cls.settings), source=source)
