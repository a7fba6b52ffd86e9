"""Give a linked file a copy of its own just before Python writes to it.

It is installed as sitecustomize, so that every Python that the server starts has it too.
protection.json lies beside it; see lib/protect/protection.c.
"""

from __future__ import annotations

import errno
import functools
import importlib
import json
import os
import shutil
import sys
import threading
from collections.abc import Callable
from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))
WRITING = os.O_WRONLY | os.O_RDWR | os.O_TRUNC
# These write from C++ and Rust, which raise no audit event: the function, and which argument is the path.
NATIVE_WRITERS = {
    "torch.serialization": ("_open_zipfile_writer", 0),
    "safetensors": ("serialize_file", 1),
}

with open(os.path.join(HERE, "protection.json"), encoding="utf-8") as record_file:
    RECORD = json.load(record_file)
MODELS = frozenset(RECORD["models"])


def lies_in(path: str, folder: str | None) -> bool:
    return folder is not None and path.startswith(folder + os.sep)


def entry_of(path: str) -> str:
    """The real path of the name itself, which may be a link."""
    folder, name = os.path.split(path.rstrip(os.sep))
    return os.path.join(os.path.realpath(folder), name)


def has_other_names(path: str) -> bool:
    return os.path.isfile(path) and os.stat(path).st_nlink > 1


def replace_with_copy(path: str, emptied: bool) -> None:
    draft = os.path.join(os.path.dirname(path), f".copy-{os.getpid()}-{threading.get_ident()}")
    if emptied:
        open(draft, "wb").close()
    else:
        shutil.copyfile(path, draft)
    os.chmod(draft, os.stat(path).st_mode & 0o777 | 0o200)
    os.replace(draft, path)


def refuse(path: str) -> None:
    # With mounts, the write goes to an overlay or fails by itself.
    if not RECORD["mounts"]:
        raise OSError(errno.EACCES, "ct keeps the originals of --models from being changed", path)


def before_write(path: str, emptied: bool = False) -> None:
    real = os.path.realpath(path)
    if real in MODELS:
        if any(lies_in(entry_of(path), RECORD[own]) for own in ("workspace", "tree_place")):
            replace_with_copy(entry_of(path), emptied)
        else:
            refuse(path)
    elif not RECORD["mounts"] and lies_in(real, RECORD["venv"]) and has_other_names(real):
        replace_with_copy(real, emptied)


def before_removal(path: str) -> None:
    entry = entry_of(path)
    if entry in MODELS or (os.path.isdir(entry) and any(lies_in(model, entry) for model in MODELS)):
        refuse(path)


def paths_among(arguments: tuple[Any, ...]) -> list[str]:
    return [os.fsdecode(each) for each in arguments if isinstance(each, (str, bytes, os.PathLike))]


def guarded(writer: Callable[..., Any], position: int) -> Callable[..., Any]:
    @functools.wraps(writer)
    def write(*arguments: Any, **options: Any) -> Any:
        for path in paths_among(arguments[position : position + 1]):
            before_write(path, emptied=True)
        return writer(*arguments, **options)

    return write


def guard_native_writers() -> None:
    for module, (name, position) in list(NATIVE_WRITERS.items()):
        names = getattr(sys.modules.get(module), "__dict__", {})
        if name in names:
            NATIVE_WRITERS.pop(module, None)
            names[name] = guarded(names[name], position)


def audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open":
        if arguments[2] & WRITING:
            for path in paths_among(arguments[:1]):
                before_write(path, emptied=bool(arguments[2] & os.O_TRUNC))
    elif event in {"import", "exec"}:
        guard_native_writers()
    elif event in {"os.truncate", "sqlite3.connect"}:
        for path in paths_among(arguments[:1]):
            before_write(path)
    elif event in {"os.remove", "os.rename", "shutil.rmtree"}:
        for path in paths_among(arguments[:2]):
            before_removal(path)


def run_hidden_sitecustomize() -> None:
    """This module stands in front of any that the environment has."""
    sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != HERE]
    ours = sys.modules.pop(__name__)
    try:
        importlib.import_module(__name__)
    except ModuleNotFoundError:
        pass
    finally:
        sys.modules.setdefault(__name__, ours)


sys.addaudithook(audit)
run_hidden_sitecustomize()
