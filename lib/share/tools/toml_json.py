"""TOML on stdin to JSON on stdout. Status 2: a bad document, with the cause on stdout."""

import json
import re
import sys

import tomllib


def position(before: str) -> str:
    lines = before.split("\n")
    return f"line {len(lines)}, column {len(lines[-1]) + 1}"


def main() -> int:
    try:
        text = sys.stdin.buffer.read().decode("utf-8-sig")
        sys.stdout.write(json.dumps(tomllib.loads(text), default=str))
        return 0
    except UnicodeDecodeError as error:
        cause = f"{position(error.object[: error.start].decode())}: the text is not UTF-8"
    except RecursionError:
        cause = "values are nested too deeply"
    except ValueError as error:
        # Before Python 3.14, the position is only in the message.
        what, *where = re.split(r" \(at (?:(line \d+, column \d+)|end of document)\)$", str(error))
        cause = f"{where[0] or position(text)}: {what}" if where else what
    sys.stdout.buffer.write(cause.encode())
    return 2


if __name__ == "__main__":
    sys.exit(main())
