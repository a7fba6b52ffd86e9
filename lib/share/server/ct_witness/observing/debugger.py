"""Python's debugger on the user's terminal, for the cases of ct-run --pdb."""

import functools
import os
import pdb
import sys
import traceback
from typing import Any

from ..guarding.files import unchecked
from .journal import Journal


class Session:
    terminal: str | None = None
    title = ""
    was_used = False  # in this case, whose lines are then not all noted
    places: set[tuple[str, int | None]] = set()


class Debugger(pdb.Pdb):
    def __init__(self, path: str) -> None:
        reading, writing = streams(path)
        super().__init__(stdin=reading, stdout=writing, nosigint=True, readrc=False)
        self.use_rawinput = False

    def do_quit(self, arg: str) -> bool:
        """The node goes on to its end, so that quitting is no exception of its own."""
        Session.terminal = None
        Journal.record("debugger_quit")
        self.clear_all_breaks()
        return bool(self.do_continue(arg))

    do_q = do_exit = do_EOF = do_quit


@functools.cache
def streams(path: str) -> tuple[Any, Any]:
    descriptor = unchecked(os.open, path, os.O_RDWR | os.O_NOCTTY)
    reading, writing = (unchecked(open, os.dup(descriptor), mode, 1, "utf-8", "replace") for mode in "rw")
    return reading, writing


def start(path: str, words: str) -> Debugger:
    Journal.record("debugging")
    Session.was_used = True
    debugger = Debugger(path)
    debugger.message(f"{Session.title}: {words}\nc goes on, and q ends the cases.")
    return debugger


def at_breakpoint(*args: Any, **kwargs: Any) -> None:
    if Session.terminal:
        start(Session.terminal, "a breakpoint").set_trace(sys._getframe(1))


def begin(terminal: str | None, title: str) -> None:
    Session.terminal, Session.title, Session.was_used = terminal, title, False
    if terminal:
        sys.breakpointhook = at_breakpoint


def after_exception(error: BaseException) -> None:
    """Once for each line of the pack that raises. It starts there, and `down` leads into the library."""
    frames = list(traceback.walk_tb(error.__traceback__))
    own = [(frame, line) for frame, line in frames if "/custom_nodes/" in frame.f_code.co_filename]
    own = [(frame, line) for frame, line in own if not frame.f_globals["__name__"].startswith("ct_witness")]
    if (
        not Session.terminal
        or not own
        or (place := (own[-1][0].f_code.co_filename, own[-1][1])) in Session.places
    ):
        return
    Session.places.add(place)
    debugger = start(Session.terminal, "".join(traceback.format_exception_only(error)).strip())
    if depth := len(frames) - 1 - frames.index(own[-1]):
        debugger.cmdqueue.append(f"up {depth}")
    debugger.reset()
    debugger.interaction(None, error.__traceback__)
