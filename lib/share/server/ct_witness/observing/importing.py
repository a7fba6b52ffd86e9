"""Acting on a module before whoever imports it can, and noting when a node imports."""

import functools
import importlib.machinery
import sys
import time
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

from .journal import Journal


class AfterImport:
    """A finder that calls back once the module has run, and withdraws."""

    def __init__(self, name: str, then: Callable[[ModuleType], None]) -> None:
        self.name, self.then = name, then

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        spec = importlib.machinery.PathFinder.find_spec(fullname, path) if fullname == self.name else None
        if spec is None:
            return None
        loader: Any = spec.loader
        execute = loader.exec_module

        def execute_then_call(module: ModuleType) -> None:
            sys.meta_path.remove(self)
            execute(module)
            self.then(module)

        loader.exec_module = execute_then_call
        return spec


def once_imported(name: str, then: Callable[[ModuleType], None]) -> None:
    if name in sys.modules:
        then(sys.modules[name])
    else:
        sys.meta_path.insert(0, AfterImport(name, then))


@functools.cache
def note_slow_imports() -> None:
    """Loading a library can take seconds, which ct-smoke does not hold against the node."""
    last = 0.0

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        nonlocal last
        if event == "import" and Journal.is_open and time.monotonic() > last + 1:
            last = time.monotonic()
            Journal.record("importing")

    sys.addaudithook(note)
