"""usage: count_lines.py COVERAGE PACK JOURNAL CACHE <FILES

Prints, as JSON, the statements of each file that the pack's nodes can reach and which of them ran, and the
pack's other Python files. COVERAGE is the folder of coverage.py, and FILES a JSON list of the pack's files.
"""

import ast
import contextlib
import importlib
import importlib.util
import json
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

EXCLUDED = r"(?i:#\s*pragma[:\s]?\s*no\s*cover)|if (typing\.)?TYPE_CHECKING:|if __name__ == .__main__.:"


def imported_paths(tree: ast.AST, file: str) -> Iterator[str]:
    """Each without its ending. A relative import's starts with a slash, as it starts at the pack's top."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.replace(".", "/") for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level <= len(PurePosixPath(file).parents):
            start = PurePosixPath("/", file).parents[node.level - 1] if node.level else PurePosixPath()
            module = start / (node.module or "").replace(".", "/")
            yield from (str(path) for path in (module, *(module / alias.name for alias in node.names)))


def analyse(data: bytes, file: str) -> dict[str, Any]:
    text = importlib.util.decode_source(data)
    parser = importlib.import_module("coverage.parser").PythonParser(text or "\n", exclude=EXCLUDED)
    parser.parse_source()
    return {
        "source": text,
        "statements": sorted(parser.statements),
        "first_lines": [parser.first_line(number) for number in range(text.count("\n") + 2)],
        "imports": sorted(set(imported_paths(ast.parse(text), file))),
    }


def index_modules(files: list[str]) -> dict[str, list[str]]:
    """A pack may put any of its folders on sys.path, so each end of a path can name it."""
    index = defaultdict(list)
    for file in files:
        parts = PurePosixPath(file.removesuffix(".py").removesuffix("__init__")).parts
        for name in ("/" + "/".join(parts), *("/".join(parts[start:]) for start in range(len(parts)))):
            index[name].append(file)
    return index


def find(path: str, importer: str, index: dict[str, list[str]]) -> list[str]:
    """A bare name that Python or ComfyUI has too means theirs, and one that many files have the nearest."""
    if path.partition("/")[0] in (*sys.stdlib_module_names, "comfy", "nodes", "server", "torch"):
        return []
    found = index.get(path, [])
    return found if len(found) < 2 else [f for f in found if Path(f).parent == Path(importer).parent]


class Sources:
    """Parsing takes seconds in a large pack, and --watch asks after each edit."""

    def __init__(self, pack: Path, cache: Path) -> None:
        self.pack, self.cache = pack, cache
        self.known: dict[str, Any] = {}
        with contextlib.suppress(OSError, ValueError):
            self.known = json.loads(cache.read_bytes())

    def get(self, file: str) -> Any:
        """None for one that is gone, or does not parse."""
        try:
            data = (self.pack / file).read_bytes()
            if self.known.get(file, {}).get("checksum") != zlib.crc32(data):
                self.known[file] = {**analyse(data, file), "checksum": zlib.crc32(data)}
        except (OSError, SyntaxError, ValueError, RecursionError, sys.modules["coverage"].CoverageException):
            return None
        return self.known[file]


def read_journal(journal: Path) -> Iterator[dict[str, Any]]:
    for line in journal.read_bytes().splitlines():
        with contextlib.suppress(ValueError):  # torn by a kill
            yield json.loads(line)


def main(coverage: str, pack: str, journal: str, cache: str) -> None:
    sys.path.insert(0, coverage)
    importlib.import_module("coverage")
    files = [file for file in json.load(sys.stdin) if file.endswith(".py")]
    sources, index = Sources(Path(pack), Path(cache)), index_modules(files)
    entries = [entry for entry in read_journal(Path(journal)) if entry["file"] in files]
    due, reachable = {entry["file"] for entry in entries if entry["source"] == "server"}, {}
    while due:
        file = due.pop()
        if file not in reachable and (source := sources.get(file)):
            reachable[file] = source
            due.update(found for path in source["imports"] for found in find(path, file, index))
    ran: dict[str, set[int | None]] = defaultdict(set)
    for entry in entries:
        if (source := reachable.get(entry["file"])) and source["checksum"] == entry["checksum"]:
            first_lines = dict(enumerate(source["first_lines"]))
            ran[entry["file"]].update(map(first_lines.get, entry["lines"]))
    counted = {
        file: {
            "statements": source["statements"],
            "ran": sorted(ran[file].intersection(source["statements"])),
            "source": source["source"],
        }
        for file, source in sorted(reachable.items())
    }
    sources.cache.write_text(json.dumps(sources.known), encoding="ascii")
    json.dump({"files": counted, "unimported": sorted(set(files) - set(reachable))}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
