"""Facts go to files, a line each and at once, so that they outlive a crash."""

import contextlib
import json
import os
import re
import time
import traceback
from pathlib import Path
from typing import Any

from . import exceptions, masking

FOLDER = Path(os.environ.pop("CT_WITNESS_DIR"))
OWN_FOLDER = str(Path(__file__).parents[1])


def record(journal: str, fact: str, **details: Any) -> None:
    # A pack may queue prompts of its own, under any id.
    if not re.fullmatch(r"[a-z0-9-]{1,64}", journal):
        return
    line = json.dumps({"fact": fact, "t": time.time(), **details}, default=str, skipkeys=True)
    # A full disk must not raise inside the pack. The reader notices what is missing.
    with contextlib.suppress(OSError), open(FOLDER / f"{journal}.ndjson", "a", encoding="ascii") as file:
        file.write(masking.masked_json(line) + "\n")


def without_our_frames(report: traceback.TracebackException) -> traceback.TracebackException:
    report.stack[:] = [
        f for f in report.stack if not f.filename.startswith((OWN_FOLDER, "<frozen importlib"))
    ]
    return report


def causes(report: traceback.TracebackException) -> list[dict[str, str]]:
    """The exceptions that led to this one, the earliest first, each with its relation to what follows."""
    context = None if report.__suppress_context__ else report.__context__
    earlier = [(report.__cause__ or context, "cause" if report.__cause__ else "context")]
    earlier += [(member, "member") for member in getattr(report, "exceptions", None) or ()]
    found = []
    for each, relation in earlier:
        if each:
            text = "".join(without_our_frames(each).format(chain=False))
            found += [*causes(each), {"relation": relation, "traceback": text}]
    return found


def describe(error: BaseException) -> dict[str, Any]:
    """An exception, with a traceback that leaves out our own frames and importlib's."""
    report = without_our_frames(traceback.TracebackException.from_exception(error))
    return {
        "exception_type": type(error).__name__,
        "exception_message": str(report),
        "traceback": "".join(report.format()),
        "chain": exceptions.chain(error),
    }
