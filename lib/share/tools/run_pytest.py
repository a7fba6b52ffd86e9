"""Runs a pack's pytest suite from its folder. Arguments: a file for the results, cpu or cuda, the paths.

The pack lies inside ComfyUI, whose pytest.ini and top-level names must not take the place of its own.
"""

import importlib
import importlib.machinery
import json
import os
import site
import sys
from pathlib import Path
from typing import Any

PACK = Path.cwd()
COMFYUI = os.environ.pop("CT_COMFYUI_DIR")
# Each with the text that makes it pytest's.
CONFIG_FILES = {
    "pytest.toml": "",
    "pytest.ini": "",
    ".pytest.ini": "",
    "pyproject.toml": "[tool.pytest",
    "tox.ini": "[pytest]",
    "setup.cfg": "[tool:pytest]",
}


class ComfyUIFinder:
    """Asked last. On sys.path, ComfyUI's nodes.py would win over a nodes/ that has no __init__.py."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        return None if path else importlib.machinery.PathFinder.find_spec(name, [COMFYUI])


class Recorder:
    def __init__(self, pytest: Any, results: Path) -> None:
        self.pytest, self.results = pytest, results
        self.tests: dict[str, dict[str, Any]] = {}

    def note(self, name: str, **facts: Any) -> None:
        test = self.tests.setdefault(name, {"name": name, "duration_seconds": 0})
        test.update(facts)
        with self.results.open("a", encoding="ascii") as file:
            print(json.dumps(test), file=file)

    def pytest_collect_directory(self, path: Path, parent: Any) -> Any:
        # As a package, its __init__.py would be imported, which only ComfyUI can do.
        return self.pytest.Dir.from_parent(parent, path=path) if path == PACK else None

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.note(nodeid)

    def pytest_runtest_logreport(self, report: Any) -> None:
        test = self.tests.get(report.nodeid, {})
        seconds = test.get("duration_seconds", 0) + report.duration
        if test.get("status") == "fail" or (report.passed and report.when != "call"):
            self.note(report.nodeid, duration_seconds=seconds)
        else:
            self.note(report.nodeid, duration_seconds=seconds, **describe(report))

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self.note(report.nodeid or ".", **describe(report))


def describe(report: Any) -> dict[str, Any]:
    if report.passed:
        return {"status": "pass"}
    if report.skipped:
        is_expected = hasattr(report, "wasxfail")
        return {
            "status": "skipped",
            "error": f"expected to fail: {report.wasxfail}" if is_expected else report.longrepr[2],
        }
    text, crash = report.longreprtext, getattr(report.longrepr, "reprcrash", None)
    error = (
        crash.message.partition("\n")[0]
        if crash
        else text.strip().rpartition("\n")[2].removeprefix("E").strip()
    )
    missing = error.partition("ModuleNotFoundError: No module named ")[2].strip("'")
    file, line = report.nodeid.partition("::")[0], report.location[1] if report.when != "collect" else None
    place = {"file": file, "line": line and line + 1}
    if crash and Path(crash.path).is_relative_to(PACK):
        place = {"file": str(Path(crash.path).relative_to(PACK)), "line": crash.lineno}
    return {
        "status": "fail",
        "error": error,
        "traceback": text[-16000:],
        "missing_module": missing or None,
        **place,
    }


def config_file(first_test: str) -> str:
    start = PACK / first_test
    for folder in (folder for folder in (start, *start.parents) if folder.is_relative_to(PACK)):
        for name, mark in CONFIG_FILES.items():
            if (folder / name).is_file() and mark.encode() in (folder / name).read_bytes():
                return str(folder / name)
    return os.devnull


def main(results: str, device: str, *paths: str) -> int:
    sys.path[0] = str(Path(__file__).parents[1] / "server")
    importlib.import_module("ct_witness.lines.tracer").Tracing.start("pytest")
    sys.path[0] = str(PACK)
    if packages := os.environ.pop("CT_TEST_PACKAGES", None):
        sys.path.insert(1, packages)
        site.addsitedir(packages)
    if COMFYUI:
        sys.meta_path.append(ComfyUIFinder)
        importlib.import_module("comfy.cli_args").args.cpu = device == "cpu"
    try:
        pytest = importlib.import_module("pytest")
    except ModuleNotFoundError:
        sys.exit(f"{sys.executable} has no pytest, and ct installs nothing for an attached server")
    options = ["-c", config_file(paths[0]), f"--rootdir={PACK}", f"--confcutdir={PACK}", "--color=no"]
    options += [
        "-o",
        f"cache_dir={Path(results).with_name('pytest-cache')}",
        "--continue-on-collection-errors",
    ]
    if hasattr(pytest, "Dir"):
        recorder = Recorder(pytest, Path(results))
    else:
        sys.exit("ct needs pytest 8 or later, and the tests' requirements ask for an older one")
    # Without a path, pytest follows the testpaths of its own config.
    return int(
        pytest.main([*options, *(str(PACK / path) for path in paths if path != ".")], plugins=[recorder])
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
