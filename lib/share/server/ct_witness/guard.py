"""Keeps the smoke level's nodes from doing harm by accident. Once on, it lasts as long as the process."""

import contextlib
import functools
import os
import re
import shlex
import shutil
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from typing import Any

from . import facts
from .journal import Journal

# They convert media, or only tell about the machine. imageio's ffmpeg has its version in its name.
MEDIA_PROGRAMS = ("ffmpeg", "ffprobe", "gifski")
TELLING_PROGRAMS = ("ldconfig", "uname", "lscpu", "fc-list", "fc-match", "nvidia-smi")
LOOPBACK = ("127.0.0.1", "localhost", "::1", "0.0.0.0", "")
WRITING = os.O_WRONLY | os.O_RDWR | os.O_TRUNC | os.O_CREAT
# These write or connect from C, which raises no audit event: the function, and which argument is the path.
NATIVE_WRITERS = [
    ("torch.serialization", "_open_zipfile_writer", 0),
    ("safetensors", "serialize_file", 1),
    ("safetensors.torch", "serialize_file", 1),
    ("cv2", "imwrite", 0),
    ("soundfile", "write", 0),
]


class StoppedByCt(Exception):
    """No OSError, after which libraries would try again."""


def refuse(what: str) -> None:
    # A pack's own thread, such as a check for updates, says nothing about the node in hand.
    if threading.current_thread() not in Guard.background:
        Journal.record("tried", what=what)
    raise StoppedByCt(f"the smoke level lets no node {what}")


class Guard:
    tree = home = originals = ""
    port = 0
    last_import = 0.0
    background: set[threading.Thread] = set()
    copying = threading.local()
    unwrapped = list(NATIVE_WRITERS)


def lies_in(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder + os.sep)


def keep_original(path: str) -> None:
    """ct-smoke puts it back."""
    copy = Guard.originals + path.removeprefix(Guard.tree)
    if os.path.isdir(path) and not os.path.islink(path):
        for name in os.listdir(path):
            keep_original(os.path.join(path, name))
    elif os.path.lexists(path) and not os.path.lexists(copy):
        os.makedirs(os.path.dirname(copy), exist_ok=True)
        shutil.copy2(path, copy, follow_symlinks=False)


def changes(verb: str, path: Any, follows_link: bool = True) -> None:
    if not isinstance(path, (str, bytes, os.PathLike)):
        return
    folder, name = os.path.split(os.path.abspath(os.fsdecode(path)))
    if folder == str(facts.FOLDER):
        return
    entry = os.path.join(os.path.realpath(folder), name)
    real = os.path.realpath(entry) if follows_link else entry
    is_bytecode = "__pycache__" in real.split(os.sep)
    if lies_in(real, Guard.home) or is_bytecode or real == os.devnull or folder in ("/dev/shm", "/dev/fd"):
        return
    if not lies_in(real, Guard.tree):
        refuse(f"{verb} {real}")
    Guard.copying.now = True
    try:
        keep_original(real)
    finally:
        Guard.copying.now = False


def opens(path: Any, mode: Any, flags: int) -> None:
    if flags & WRITING:
        changes("write", path)


def makes_folder(path: Any, *rest: Any) -> None:
    if not os.path.lexists(path):
        changes("make the folder", path, follows_link=False)


def removes(path: Any, folder_descriptor: int | None = None) -> None:
    # Only rmtree goes by descriptors, and has been asked about the whole.
    if folder_descriptor in (None, -1):
        changes("delete", path, follows_link=False)


def renames(source: Any, target: Any, *rest: Any) -> None:
    changes("move", source, follows_link=False)
    changes("write", target, follows_link=False)


def connects(_: Any, address: Any) -> None:
    if isinstance(address, tuple):
        if address[0] not in LOOPBACK or address[1] != Guard.port:
            refuse(f"connect to {address[0]}:{address[1]}")
    elif address is not None and not lies_in(os.fsdecode(address), Guard.home):
        refuse(f"connect to {os.fsdecode(address)!r}")


def looks_up(host: Any, *rest: Any) -> None:
    if host is not None and os.fsdecode(host) not in (*LOOPBACK, socket.gethostname()):
        refuse(f"connect to {os.fsdecode(host)}")


def opens_medium(name: str, is_output: bool) -> None:
    if re.match(r"(?!file)\w+://", name):
        refuse(f"connect to {name.split('/')[2]}")
    if is_output and not name.startswith(("-", "pipe:")):
        changes("write", name.removeprefix("file:"))


def runs_line(line: Any) -> None:
    text = os.fsdecode(line)
    if any(sign in text for sign in ";&|<>`$\n"):
        refuse(f"start {text.split()[0]} in a shell")
    runs(None, shlex.split(text) or ["sh"])


def runs(executable: Any, arguments: Any, *rest: Any) -> None:
    is_one = isinstance(arguments, (str, bytes, os.PathLike))
    words = [os.fsdecode(word) for word in ([arguments] if is_one else arguments)]
    program = os.path.basename(os.fsdecode(executable or words[0]))
    if program == "sh" and words[1:2] == ["-c"]:
        runs_line(words[2])
    elif program.startswith(MEDIA_PROGRAMS):
        last = len(words) - 1 if program.startswith("ffmpeg") else None
        for at in range(1, len(words)):
            opens_medium(words[at], is_output=words[at - 1] == "-o" or (at == last and words[at - 1] != "-i"))
    elif program not in TELLING_PROGRAMS:
        refuse(f"start {program}")


def signals(pid: int, number: int) -> None:
    import psutil

    own = psutil.Process()
    if number and pid not in [process.pid for process in (own, *own.children(recursive=True))]:
        refuse("signal another process")


def writing_checked(writer: Callable[..., Any], position: int) -> Callable[..., Any]:
    @functools.wraps(writer)
    def write(*args: Any, **kwargs: Any) -> Any:
        changes("write", args[position] if position < len(args) else None)
        return writer(*args, **kwargs)

    return write


def wrap_native_writers(*event: Any) -> None:
    for row in list(Guard.unwrapped):
        module, name, position = row
        names = getattr(sys.modules.get(module), "__dict__", {})
        if name in names and row in Guard.unwrapped:
            Guard.unwrapped.remove(row)
            names[name] = writing_checked(names[name], position)


def imports(*event: Any) -> None:
    """Loading a library can take seconds, which ct-smoke does not hold against the node."""
    wrap_native_writers()
    if Journal.is_open and time.monotonic() > Guard.last_import + 1:
        Guard.last_import = time.monotonic()
        Journal.record("importing")


def refuse_compiling() -> None:
    """Otherwise torch traces the model for seconds, and only then starts the compiler."""
    with contextlib.suppress(KeyError, AttributeError):
        sys.modules["torch._dynamo"].on_compile_start(lambda *event: refuse("start torch's compiler"))


def wrap_av() -> None:
    import av

    open_container = av.open

    def open_checked(file: Any, mode: Any = "r", *args: Any, **kwargs: Any) -> Any:
        if isinstance(file, (str, os.PathLike)):
            opens_medium(os.fspath(file), is_output=mode == "w")
        return open_container(file, mode, *args, **kwargs)

    vars(av)["open"] = open_checked


CHECKS: dict[str, Callable[..., None]] = {
    "open": opens,
    "os.truncate": lambda path, length: changes("write", path),
    "os.chmod": lambda path, *rest: changes("change", path),
    "os.chown": lambda path, *rest: changes("change", path),
    "os.link": lambda source, target, *rest: renames(source, target),
    "os.symlink": lambda source, target, *rest: changes("write", target, follows_link=False),
    "sqlite3.connect": lambda path: changes("write", None if path == ":memory:" else path),
    "os.mkdir": makes_folder,
    "os.remove": removes,
    "os.rmdir": removes,
    "shutil.rmtree": removes,
    "os.rename": renames,
    "socket.connect": connects,
    "socket.sendto": connects,
    "socket.sendmsg": connects,
    "socket.getaddrinfo": looks_up,
    "socket.gethostbyname": looks_up,
    "subprocess.Popen": runs,
    "os.posix_spawn": runs,
    "os.system": runs_line,
    "os.exec": lambda path, *rest: refuse(f"replace the server with {os.path.basename(os.fsdecode(path))}"),
    "os.kill": signals,
    "os.killpg": lambda *rest: refuse("signal other processes"),
    "import": imports,
    "exec": wrap_native_writers,
}


def audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in CHECKS and not getattr(Guard.copying, "now", False):
        CHECKS[event](*arguments)


def switch_on(tree: str, home: str, originals: str, port: int) -> None:
    """Nodes may write in ComfyUI's tree, and in a home of their own, where libraries keep their caches."""
    Guard.tree, Guard.home, Guard.originals = map(os.path.realpath, (tree, home, originals))
    Guard.port = port
    works_for_nodes = ("MainThread", "prompt_worker", "asyncio_")
    Guard.background = {t for t in threading.enumerate() if not any(n in t.name for n in works_for_nodes)}
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("XDG_"):
            del os.environ[name]
    os.environ.update(HOME=Guard.home, TMPDIR=Guard.home)
    tempfile.tempdir = Guard.home
    wrap_native_writers()
    wrap_av()
    refuse_compiling()
    sys.addaudithook(audit)
