"""Which files may change: those of ComfyUI's tree, and of the guard's own folders."""

import fcntl
import functools
import os
import shutil
import threading
import urllib.parse
from collections.abc import Callable
from typing import Any

from .refusal import refuse

WRITING = os.O_WRONLY | os.O_RDWR | os.O_TRUNC | os.O_CREAT
# The numbers of SQLite's actions. Changing the schema is one of the first three too.
SQLITE_DELETE, SQLITE_INSERT, SQLITE_UPDATE, SQLITE_ATTACH = 9, 18, 23, 24


class Places:
    tree = ""
    free: list[str] = []
    originals: str | None = None  # where a file of the tree is copied before its first change
    database: str | None = None  # the last of the user's that was opened, for reading only
    unchecked = threading.local()


def lies_in(path: str, *folders: str) -> bool:
    return any((path + os.sep).startswith(folder + os.sep) for folder in folders)


def path_of(descriptor: int) -> str:
    if hasattr(fcntl, "F_GETPATH"):
        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    return os.readlink(f"/proc/self/fd/{descriptor}")


def unchecked(act: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    Places.unchecked.now = True
    try:
        return act(*args, **kwargs)
    finally:
        Places.unchecked.now = False


def keep_original(path: str, originals: str) -> None:
    copy = originals + path.removeprefix(Places.tree)
    if os.path.isdir(path) and not os.path.islink(path):
        for name in os.listdir(path):
            keep_original(os.path.join(path, name), originals)
    elif os.path.lexists(path) and not os.path.lexists(copy):
        os.makedirs(os.path.dirname(copy), exist_ok=True)
        shutil.copy2(path, copy, follow_symlinks=False)


def changes(verb: str, path: Any, dir_fd: int | None = None, follows_link: bool = True) -> None:
    if not isinstance(path, (str, bytes, os.PathLike)):
        return
    start = path_of(dir_fd) if dir_fd is not None and dir_fd >= 0 else ""
    folder, name = os.path.split(os.path.join(start, os.fsdecode(path)).rstrip(os.sep) or os.sep)
    entry = os.path.normpath(os.path.join(os.path.realpath(folder), name))
    real = os.path.realpath(entry) if follows_link else entry
    is_device = (
        real == os.devnull
        or folder == "/dev/fd"
        or entry in ("/dev/stdout", "/dev/stderr")
        or lies_in(real, "/dev/shm")
    )
    if is_device or lies_in(real, *Places.free) or "__pycache__" in real.split(os.sep):
        return
    if not lies_in(real, Places.tree):
        refuse(f"{verb} {real}")
    if Places.originals:
        unchecked(keep_original, real, Places.originals)


def changes_details(path: Any, dir_fd: int | None = None) -> None:
    """A mode, an owner or a time, which even a descriptor for reading can set."""
    target = path_of(path) if isinstance(path, int) else path
    changes("change", target, dir_fd)


def opens(path: Any, mode: Any, flags: int, dir_fd: int | None = None) -> None:
    if flags & WRITING:
        changes("write", path, dir_fd)


def makes_folder(path: Any, mode: int, dir_fd: int) -> None:
    if not os.access(path, os.F_OK, dir_fd=dir_fd if dir_fd >= 0 else None):
        changes("make the folder", path, dir_fd, follows_link=False)


def removes(path: Any, dir_fd: int | None = None) -> None:
    changes("delete", path, dir_fd, follows_link=False)


def renames(source: Any, target: Any, source_dir_fd: int, target_dir_fd: int) -> None:
    changes("move", source, source_dir_fd, follows_link=False)
    changes("write", target, target_dir_fd, follows_link=False)


def database_file(name: Any) -> str | None:
    """The file that a connection of this name could write to."""
    text = os.fsdecode(name or "")
    if text.startswith("file:"):
        address = urllib.parse.urlsplit(text)
        is_harmless = urllib.parse.parse_qs(address.query).get("mode", [""])[-1] in ("ro", "memory")
        text = "" if is_harmless else urllib.parse.unquote(address.path)
    return None if text in ("", ":memory:") else text


def with_dir_fd_checked(open_file: Callable[..., int]) -> Callable[..., int]:
    """The audit event of os.open lacks its dir_fd."""

    @functools.wraps(open_file)
    def open_checked(path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> Any:
        if not getattr(Places.unchecked, "now", False):
            opens(path, mode, flags, dir_fd)
            return unchecked(open_file, path, flags, mode, dir_fd=dir_fd)
        return open_file(path, flags, mode, dir_fd=dir_fd)

    os.supports_dir_fd.add(open_checked)
    return open_checked


def with_statements_checked(connect: Callable[..., Any]) -> Callable[..., Any]:
    """A connection does not say whether it will write, so one to a user's database is made read-only."""

    @functools.wraps(connect)
    def connect_checked(database: Any, *args: Any, **kwargs: Any) -> Any:
        file = os.path.realpath(database_file(database) or Places.tree)
        is_users = os.path.isfile(file) and not lies_in(file, Places.tree, *Places.free)

        def authorize(action: int, subject: str | None, column: Any, schema: Any, trigger: Any) -> int:
            if action == SQLITE_ATTACH and subject is None:
                refuse("attach a database that a parameter names")
            elif action == SQLITE_ATTACH:
                changes("write", database_file(subject))
            elif is_users and schema == "main" and action in (SQLITE_DELETE, SQLITE_INSERT, SQLITE_UPDATE):
                refuse(f"write {file}")
            return 0

        if is_users:
            # Otherwise even a reader makes files beside a database that has a write-ahead log.
            mode = "mode=ro" if os.path.exists(f"{file}-wal") else "mode=ro&immutable=1"
            database, kwargs["uri"], Places.database = f"file:{urllib.parse.quote(file)}?{mode}", True, file
        connection = connect(database, *args, **kwargs)
        connection.set_authorizer(authorize)
        return connection

    return connect_checked
