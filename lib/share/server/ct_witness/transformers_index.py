"""Keeps what transformers learns by reading all its models' sources, which is a seventh of each boot."""

import contextlib
import functools
import marshal
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .importing import after_import


def states_of_files(indexer: str, models: str) -> dict[str, tuple[int, int]]:
    paths = [indexer]
    for folder, folders, names in os.walk(models, followlinks=True):
        folders[:] = [name for name in folders if name != "__pycache__"]
        paths += [f"{folder}/{name}" for name in names]
    package = os.path.dirname(models)
    return {
        path.removeprefix(package): ((state := os.stat(path)).st_size, state.st_mtime_ns) for path in paths
    }


def kept_or_made(record: Path, states: dict[str, tuple[int, int]], make: Callable[[], Any]) -> Any:
    with contextlib.suppress(OSError, EOFError, ValueError, TypeError):
        kept_states, index = marshal.loads(record.read_bytes())
        if kept_states == states:
            return index
    index, draft = make(), record.with_suffix(f".{os.getpid()}")
    with contextlib.suppress(OSError, ValueError):
        draft.write_bytes(marshal.dumps((states, index)))
        draft.replace(record)
    return index


def use_record(record: Path, indexer: Any) -> None:
    read = getattr(indexer, "create_import_structure_from_path", None)
    models = str(Path(indexer.__file__).parents[1] / "models")
    if not read:
        return

    @functools.cache
    def index_of_models() -> Any:
        try:
            states = states_of_files(indexer.__file__, models)
        except OSError:
            return read(models)
        return kept_or_made(record, states, lambda: read(models))

    @functools.wraps(read)
    def read_or_recall(module_path: Any) -> Any:
        is_models = str(module_path) in (models, f"{models}/__init__.py")
        return index_of_models() if is_models else read(module_path)

    indexer.create_import_structure_from_path = read_or_recall


def keep() -> None:
    if record := os.environ.pop("CT_TRANSFORMERS_INDEX", None):
        after_import("transformers.utils.import_utils", functools.partial(use_record, Path(record)))
