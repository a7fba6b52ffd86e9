"""The audit hook, which sees what Python is about to do. Once on, it lasts as long as the process."""

import functools
import json
import os
import sqlite3
import sys
from collections.abc import Callable
from typing import Any

from . import files, landlock, programs
from .files import Places, changes
from .refusal import Refusals, refuse

SETTINGS = "CT_GUARD"


def writes_to(position: int, keyword: str) -> Callable[..., None]:
    return lambda *args, **named: changes(
        "write", args[position] if position < len(args) else named.get(keyword)
    )


def opens_container(file: Any, mode: Any = "r", *rest: Any, **options: Any) -> None:
    if isinstance(file, (str, os.PathLike)):
        programs.opens_medium(os.fspath(file), is_output=mode == "w")


# These write or connect from C, which raises no audit event. Each is wrapped once it has been imported.
UNWRAPPED: dict[tuple[str, str], Callable[..., None]] = {
    ("torch.serialization", "_open_zipfile_writer"): writes_to(0, "name_or_buffer"),
    ("safetensors", "serialize_file"): writes_to(1, "filename"),
    ("safetensors.torch", "serialize_file"): writes_to(1, "filename"),
    ("cv2", "imwrite"): writes_to(0, "filename"),
    ("soundfile", "write"): writes_to(0, "file"),
    ("av", "open"): opens_container,
}


def checked(function: Callable[..., Any], check: Callable[..., None]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        check(*args, **kwargs)
        return function(*args, **kwargs)

    return call


def wrap_native_functions(*event: Any) -> None:
    for module, name in list(UNWRAPPED):
        names = getattr(sys.modules.get(module), "__dict__", {})
        if name in names and (check := UNWRAPPED.pop((module, name), None)):
            names[name] = checked(names[name], check)


CHECKS: dict[str, Callable[..., None]] = {
    "open": files.opens,
    "os.truncate": lambda path, length: changes("write", path),
    "os.chmod": lambda path, mode, dir_fd: files.changes_details(path, dir_fd),
    "os.chown": lambda path, user, group, dir_fd: files.changes_details(path, dir_fd),
    "os.utime": lambda path, times, nanoseconds, dir_fd: files.changes_details(path, dir_fd),
    "os.chflags": lambda path, flags: files.changes_details(path),
    "os.setxattr": lambda path, *rest: files.changes_details(path),
    "os.removexattr": lambda path, name: files.changes_details(path),
    "os.link": files.renames,
    "os.symlink": lambda source, target, dir_fd: changes("write", target, dir_fd, follows_link=False),
    "sqlite3.connect": lambda name: changes("write", files.database_file(name)),
    "os.mkdir": files.makes_folder,
    "os.remove": files.removes,
    "os.rmdir": files.removes,
    "shutil.rmtree": files.removes,
    "os.rename": files.renames,
    "socket.connect": programs.connects,
    "socket.sendto": programs.connects,
    "socket.sendmsg": programs.connects,
    "socket.getaddrinfo": programs.looks_up,
    "socket.gethostbyname": programs.looks_up,
    "subprocess.Popen": programs.runs,
    "os.posix_spawn": lambda path, arguments, environment: programs.runs(path, arguments),
    "os.system": programs.runs_line,
    "os.exec": lambda path, *rest: refuse(f"replace the server with {os.path.basename(os.fsdecode(path))}"),
    "os.kill": programs.signals,
    "os.killpg": lambda *rest: refuse("signal other processes"),
    "import": wrap_native_functions,
    "exec": wrap_native_functions,
}


def audit(event: str, arguments: tuple[Any, ...]) -> None:
    if landlock.Landlock.free_threads:
        landlock.restrict_this_thread()
    if event in CHECKS and not getattr(Places.unchecked, "now", False):
        CHECKS[event](*arguments)


def switch_on(settings: dict[str, Any]) -> None:
    """In the server, and in each Python that it starts. lib/server/guard.c has the settings."""
    Places.tree, Places.free, Places.originals = settings["tree"], settings["free"], settings["originals"]
    programs.Server.port = settings["port"]
    os.environ[SETTINGS] = json.dumps(settings)
    Refusals.journal = os.open(settings["journal"], os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    vars(os)["open"] = files.with_dir_fd_checked(os.open)
    for module in sqlite3, sqlite3.dbapi2:
        vars(module)["connect"] = files.with_statements_checked(module.connect)
    wrap_native_functions()
    sys.addaudithook(audit)
