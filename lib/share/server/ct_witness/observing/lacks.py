"""What a node looked for in vain. It may catch that failure, and raise another later."""

import functools
import os
import re
import socket
import sys
import threading
from collections.abc import Callable
from typing import Any

from .journal import Journal

# The hub's client always looks for its token, and can do without.
SECRET = re.compile(r"^(?!HF_|HUGGING).*(KEY|TOKEN|SECRET|PASSWORD)")


def note(what: str, name: str) -> None:
    # A pack's own thread, such as a check for updates, says nothing about the node in hand.
    is_background = threading.current_thread() in Journal.earlier_threads
    if Journal.is_open and not is_background and (what, name) not in Journal.lacks:
        Journal.lacks.add((what, name))
        Journal.record("lacked", what=what, target=name, node=Journal.calling)


def connecting(function: Callable[..., Any], position: int) -> Callable[..., Any]:
    @functools.wraps(function)
    def connect(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        except OSError as error:
            address = args[position] if position < len(args) else kwargs.get("host")
            if not isinstance(error, BlockingIOError):
                note(
                    "connection", ":".join(map(str, address[:2])) if type(address) is tuple else str(address)
                )
            raise

    return connect


def searching(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def search(folder_name: Any, *args: Any, **kwargs: Any) -> Any:
        found = function(folder_name, *args, **kwargs)
        if Journal.calling and not isinstance(found, str):
            note("listed_models" if found else "models", str(folder_name))
        return found

    return search


def reading_variable(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def read(variables: Any, name: Any) -> Any:
        try:
            return function(variables, name)
        except KeyError:
            if Journal.calling and SECRET.search(str(name)):
                note("variable", str(name))
            raise

    return read


def watch() -> None:
    setattr(socket.socket, "connect", connecting(socket.socket.connect, 1))  # noqa: B010
    vars(socket)["getaddrinfo"] = connecting(socket.getaddrinfo, 0)
    setattr(type(os.environ), "__getitem__", reading_variable(type(os.environ).__getitem__))  # noqa: B010
    folders = vars(sys.modules["folder_paths"])
    for name in {"get_filename_list", "get_full_path"} & folders.keys():
        folders[name] = searching(folders[name])
