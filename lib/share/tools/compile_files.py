"""Compile the files named on stdin, each followed by a NUL, and run none of them.

Prints {version, errors: [{file, line, message, too_new}], decoded: {file: text}, text_reads}; decoded holds
the files that Python does not read as UTF-8. An argument such as 3.13 names the Python that they are meant
for: what only a later one accepts is too_new.
"""

import ast
import contextlib
import gc
import importlib.util
import json
import os
import platform
import sys
import warnings


def main() -> None:
    sys.path.insert(0, os.path.dirname(__file__))
    from text_reads import text_reads

    errors, decoded = [], {}
    reads: list[dict[str, object]] = []
    minor = int(sys.argv[1].split(".")[1]) if sys.argv[1:] else sys.version_info.minor
    warnings.simplefilter("ignore")
    gc.disable()
    for name in map(os.fsdecode, sys.stdin.buffer.read().split(b"\0")[:-1]):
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
            errors.append(
                {"file": name, "line": getattr(error, "lineno", 0), "message": message, "too_new": compiled}
            )
            continue
        # Python 3.8 has no ast.unparse.
        with contextlib.suppress(RecursionError, AttributeError):
            reads += text_reads(name, source)
        try:
            text = importlib.util.decode_source(source)
        except (SyntaxError, UnicodeError):  # the compiler lets stray bytes in a comment pass
            continue
        if text != source.decode("utf-8-sig", "replace").replace("\r\n", "\n"):
            decoded[name] = text
    print(
        json.dumps(
            {"version": platform.python_version(), "errors": errors, "decoded": decoded, "text_reads": reads}
        )
    )


main()
