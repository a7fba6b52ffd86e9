"""Compile the files that stdin names, each name ending in a NUL, and run none of them.

Prints a list that has {file, error, line, too_new} or {file, text_reads, decoded} for each; decoded is the
text of a file that Python does not read as UTF-8. An argument such as 3.13 names the Python that they are
meant for: what only a later one accepts is too_new.
"""

from __future__ import annotations

import ast
import contextlib
import importlib.util
import json
import os
import sys
import warnings


def examine(name: str, minor: int) -> dict[str, object]:
    from text_reads import text_reads

    compiled = False
    try:
        with open(name, "rb") as file:
            source = file.read()
        compile(source, name, "exec", dont_inherit=True)
        compiled = True
        if minor < sys.version_info.minor:
            ast.parse(source, name, feature_version=(3, minor))
    except (SyntaxError, ValueError, RecursionError, MemoryError, OSError) as error:
        message = getattr(error, "msg", None) or str(error) or type(error).__name__
        return {"file": name, "line": getattr(error, "lineno", 0), "error": message, "too_new": compiled}
    answer: dict[str, object] = {"file": name}
    # Python 3.8 has no ast.unparse.
    with contextlib.suppress(RecursionError, AttributeError):
        answer["text_reads"] = list(text_reads(name, source))
    # The compiler lets stray bytes in a comment pass.
    with contextlib.suppress(SyntaxError, UnicodeError):
        text = importlib.util.decode_source(source)
        if text != source.decode("utf-8-sig", "replace").replace("\r\n", "\n"):
            answer["decoded"] = text
    return answer


def main() -> None:
    sys.path.insert(0, os.path.dirname(__file__))
    minor = int(sys.argv[1].split(".")[1]) if sys.argv[1:] else sys.version_info.minor
    warnings.simplefilter("ignore")
    names = sys.stdin.buffer.read().split(b"\0")[:-1]
    print(json.dumps([examine(os.fsdecode(name), minor) for name in names]))


main()
