"""The rows of ct-performance(7) that time the default levels, and the pack that PACK names."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import packs
import psutil
import running
from running import scaled

DEMO = running.BIN.parent / "tests/demo"


def new_folder(scratch):
    return Path(tempfile.mkdtemp(dir=scratch)) / "bench"


class Run:
    """One ct-run, into a new run directory unless a place is given. With no levels, the default ones run."""

    def __init__(self, scratch, source, levels=None, may_fail=False, place=None, programs=running.BIN):
        self.place = place or new_folder(scratch)
        config = self.place.parent / "config.toml"
        config.write_text(f"[test]\nlevels = {levels}\n" if levels else "")
        self.megabytes, start = 0, time.monotonic()
        argv, log = running.ct("ct-run", self.place, "-c", config, source, programs=programs)
        with running.started(argv, log) as process:
            # A wait with a timeout polls, and sees the end up to 50 ms late.
            waiter = threading.Thread(target=process.wait)
            waiter.start()
            while waiter.is_alive() and time.monotonic() < start + running.DEADLINE_SECONDS:
                self.weigh(process.pid)
                waiter.join(0.5)
            self.seconds = time.monotonic() - start
        if process.returncode not in ((0, 1) if may_fail else (0,)):
            raise running.NoFigure(f"ct-run did not pass; see {log}")

    def weigh(self, pid):
        with contextlib.suppress(psutil.Error):
            ours = [p for p in psutil.Process(pid).children(recursive=True) if p.name().startswith("ct-")]
            self.megabytes = max([self.megabytes, *(p.memory_info().rss / 1e6 for p in ours)])

    def step(self, level):
        step = running.load(running.run_of(self.place) / f"steps/{level}.json")
        if step["status"] == "skipped":
            raise running.NoFigure(f"{level} was skipped in {self.place.parent}")
        return step

    def seconds_of(self, level):
        return self.step(level)["duration_seconds"]


def default(scratch):
    """The demo's model-free workflows, in a cached environment and a new run directory"""
    demo = scratch / "demo"
    if not demo.exists():
        shutil.copytree(DEMO, demo, ignore=shutil.ignore_patterns("soft-attention.json", "comfy-test.toml"))
        Run(scratch, demo)
    alone = Run(scratch, demo, ["registration"])
    return {
        "registration, s": alone.seconds_of("registration"),
        "install, s": alone.seconds_of("install"),
        "default levels, s": Run(scratch, demo).seconds,
    }


def instantiation(scratch):
    """2,000 classes in one file"""
    pack = packs.of_classes(new_folder(scratch), 1, scaled(2000))
    return {"instantiation, s": Run(scratch, pack, ["instantiation"]).seconds_of("instantiation")}


def growth(scratch):
    """Smoke and editor on 50 and on 500 scripted nodes"""
    figures = {}
    for count in (50, 500):
        pack = packs.scripted(new_folder(scratch), scaled(count))
        run = Run(scratch, pack, ["smoke", "editor"])
        figures |= {f"{level} at {count}, s": run.seconds_of(level) for level in ("smoke", "editor")}
        figures[f"our largest at {count}, MB"] = run.megabytes
    return figures


def static(scratch):
    """The static levels on the pack that PACK names, or on 100,000 lines with 250 nodes"""
    if os.environ.get("PACK"):
        pack = shutil.copytree(os.environ["PACK"], new_folder(scratch))
    else:
        pack = packs.of_classes(new_folder(scratch), 250, 1, helpers_each=scaled(48))
    levels = ["syntax", "coverage", "warnings", "hazards"]
    first = Run(scratch, pack, levels, may_fail=True)
    with open(pack / "__init__.py", "a") as edited:
        edited.write("\nEDITED = True\n")
    second = Run(scratch, pack, levels, may_fail=True, place=first.place)
    return {"first run, s": first.seconds, "after an edit, s": second.seconds}


def pack(scratch):
    """The default levels on the pack that PACK names, or on the demo"""
    run = Run(scratch, os.environ.get("PACK") or DEMO, may_fail=True)
    smoke = run.step("smoke")["facts"]
    if any("budget" in check for check in smoke["unchecked"]):
        raise running.NoFigure("the budget cut smoke short")
    return {
        "ct, s": run.seconds,
        "smoke, s": run.seconds_of("smoke"),
        "nodes": len(smoke["nodes"]),
        "nodes that ran": len(smoke["executed_nodes"]),
        "cases": sum(node["cases"] for node in smoke["nodes"].values()),
        "editor, s": run.seconds_of("editor"),
    }


def revision(scratch):
    """The default levels beside those of the revision that AGAINST names, on the packs in PACK"""
    old = scratch / "old"
    if not old.exists():
        subprocess.run(["git", "clone", "--quiet", running.BIN.parent, old], check=True)
        subprocess.run(
            ["git", "-C", old, "checkout", "--quiet", os.environ.get("AGAINST") or "HEAD~"], check=True
        )
        subprocess.run(["make", "-s", "-C", old, "programs"], check=True)
    figures = {"now, s": 0, "then, s": 0}
    for source in (os.environ.get("PACK") or str(DEMO)).split(os.pathsep):
        for when, programs in (("then", old / "bin"), ("now", running.BIN)):
            place = new_folder(scratch)
            for program, *words in (("ct-init", source), ("ct-install",)):
                running.timed(*running.ct(program, place, *words, programs=programs))
            run = Run(scratch, source, may_fail=True, place=place, programs=programs)
            figures[f"{Path(source).name[:24]} {when}, s"] = run.seconds
            figures[f"{Path(source).name[:24]} {when}, nodes"] = len(
                run.step("smoke")["facts"]["executed_nodes"]
            )
            figures[f"{when}, s"] += run.seconds
    return figures


def watch_nodes(scratch):
    """ct-run --watch on 250 nodes, from saving one to its verdict and its workflow's"""
    source = packs.of_classes(new_folder(scratch), 10, scaled(25))
    with running.Server(source).booted() as boot:
        pass
    argv, log = running.ct("ct-run", source, "--watch", source)
    edited = source / "nodes0.py"
    with running.started(argv, log) as run:
        running.wait_until(lambda: "waiting for changes" in log.read_text(), run, f"--watch; see {log}")
        time.sleep(10)  # an author's pause between edits
        earlier = len(log.read_text())
        edited.write_text(edited.read_text().replace("picture = ", 'print("edited")\n        picture = ', 1))
        start = time.monotonic()
        running.wait_until(lambda: "smoke ran" in log.read_text()[earlier:], run, f"a verdict; see {log}")
        seconds, said = time.monotonic() - start, log.read_text()[earlier:]
        if "pass w0" not in said or "smoke ran 1 of 1" not in said:
            raise running.NoFigure(f"the first verdicts are not those of the edit; see {log}")
        if "edited" not in (running.run_of(source) / "server.log").read_text():
            raise running.NoFigure(f"the new verdict is of the old code; see {log}")
    return {"ct, s": seconds, "cold boot, s": boot}


TARGETS = {
    default: [],
    instantiation: [],
    growth: [
        ("smoke at 500, s", "smoke at 50, s", "<=", 11),
        ("editor at 500, s", "editor at 50, s", "<=", 11),
        ("our largest at 500, MB", "our largest at 50, MB", "<=", 1.5),
    ],
    static: [],
    pack: [],
    revision: [("now, s", "then, s", "<=", 1.5)],
    watch_nodes: [("ct, s", "cold boot, s", "<=", 0.5)],
}
