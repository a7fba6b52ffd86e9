"""Which programs may start and which processes get signals; and the network, which is closed."""

import os
import re
import shlex
import socket
from typing import Any

from .files import Places, changes, lies_in
from .refusal import refuse

# They convert media, or only tell about the machine. imageio's ffmpeg has its version in its name.
MEDIA_PROGRAMS = ("ffmpeg", "ffprobe", "gifski")
TELLING_PROGRAMS = ("ldconfig", "uname", "lscpu", "fc-list", "fc-match", "nvidia-smi")
LOOPBACK = ("127.0.0.1", "localhost", "::1", "0.0.0.0", "")
FILTER_OUTPUT = re.compile(r"\b(?:file|stats_file|log_path|result)='?([^:,;'[]+)")


class Server:
    port = 0


def connects(_: Any, address: Any) -> None:
    if isinstance(address, tuple):
        if address[0] not in LOOPBACK or address[1] != Server.port:
            refuse(f"connect to {address[0]}:{address[1]}")
    elif address is not None and not lies_in(os.fsdecode(address), *Places.free):
        refuse(f"connect to {os.fsdecode(address)!r}")


def looks_up(host: Any, *rest: Any) -> None:
    if host is not None and os.fsdecode(host) not in (*LOOPBACK, socket.gethostname()):
        refuse(f"connect to {os.fsdecode(host)}")


def opens_medium(name: str, is_output: bool, folder: Any = None) -> None:
    if re.match(r"(?!file)\w+://", name):
        refuse(f"connect to {name.split('/')[2]}")
    path = os.path.join(os.fsdecode(folder or ""), name.removeprefix("file:"))
    if is_output and name and not name.startswith(("-", "pipe:")) and not os.path.isdir(path):
        changes("write", path)


def runs_converter(program: str, words: list[str], folder: Any) -> None:
    """ffmpeg takes outputs anywhere, and only it knows which options have a value. So any word may be one."""
    for before, word in zip(words, words[1:], strict=False):
        is_output = before != "-i" if program.startswith("ffmpeg") else before in ("-o", "--output")
        # The format tee takes "[options]one|[options]other".
        for name in word.removeprefix("--output=").split("|"):
            opens_medium(re.sub(r"^\[.*\]", "", name), is_output or word.startswith("--output="), folder)
        for name in FILTER_OUTPUT.findall(word):
            opens_medium(name, True, folder)


def runs_line(line: Any, folder: Any = None) -> None:
    text = os.fsdecode(line)
    if any(sign in text for sign in ";&|<>`$~\n"):
        refuse(f"start {text.split()[0]} in a shell")
    runs(None, shlex.split(text) or ["sh"], folder)


def runs(executable: Any, arguments: Any, folder: Any = None, *rest: Any) -> None:
    is_one = isinstance(arguments, (str, bytes, os.PathLike))
    words = [os.fsdecode(word) for word in ([arguments] if is_one else arguments)]
    program = os.path.basename(os.fsdecode(executable or words[0]))
    if program == "sh" and words[1:2] == ["-c"]:
        runs_line(words[2], folder)
    elif program.startswith(MEDIA_PROGRAMS):
        runs_converter(program, words, folder)
    elif program not in TELLING_PROGRAMS:
        refuse(f"start {program}")


def signals(pid: int, number: int) -> None:
    import psutil

    own = psutil.Process()
    if number and pid not in [process.pid for process in (own, *own.children(recursive=True))]:
        refuse("signal another process")
