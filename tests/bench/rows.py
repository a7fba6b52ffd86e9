"""The rows of ct-performance(7) that time workflows. Each measures once, and returns its figures by name."""

import contextlib
import re
import time

import floor
import packs
import psutil
import rival
import running
from running import scaled

SCREENSHOT = "screenshots/{}_executed.png"
VIDEO = "videos/{}/driver.mp4"
FRAME = "videos/{}/frame_000.jpg"  # comfy-test's video is a series of pictures
FAMILIES = ("sd15", "sdxl", "flux", "wan", "qwen_image", "z_image")


def attached(scratch):
    """20 editor workflows with screenshots, attached"""
    pack = packs.make(scratch, packs.editor_workflow, scaled(20))
    server = running.Server(pack)
    with server.booted():
        # The first page and the first prompt of a server are slow, whoever asks for them.
        floor.run_editor(packs.make(scratch, packs.editor_workflow, 1), server.url)
        twin = packs.make(scratch, packs.editor_workflow, scaled(20))
        return {
            "ct, s": running.ct_run(twin, "--server-url", server.url, each_leaves=SCREENSHOT),
            "floor, s": floor.run_editor(pack, server.url),
            "comfy-test, s": rival.run(pack, server, SCREENSHOT),
        }


def whole(scratch):
    """20 editor workflows with screenshots, a whole run in a cached environment"""
    pack = packs.make(scratch, packs.editor_workflow, scaled(20))
    server = running.Server(pack)
    with server.booted() as boot:
        bare = floor.run_editor(pack, server.url)
    ours = running.ct_run(pack, each_leaves=SCREENSHOT)
    return {"ct, s": ours, "boot, s": boot, "floor, s": bare, "boot and floor, s": boot + bare}


def milliseconds_each(pack):
    """All of a run but its installation and boot, so plan and reports count too."""
    seconds = running.ct_run(pack, "--no-shots")
    for level in ("install", "registration"):
        seconds -= running.load(running.run_of(pack) / f"steps/{level}.json")["duration_seconds"]
    return 1000 * seconds / len(packs.workflows(pack))


def api(scratch):
    """API workflows with --no-shots, per workflow"""
    few, many = (packs.make(scratch, packs.api_workflow, scaled(count)) for count in (100, 1000))
    server = running.Server(few)
    with server.booted():
        floor.run_api(packs.make(scratch, packs.api_workflow, 1), server.url)
        bare = {p: 1000 * floor.run_api(p, server.url) / len(packs.workflows(p)) for p in (few, many)}
    return {
        "floor at 100, ms": bare[few],
        "floor at 1,000, ms": bare[many],
        "ours at 100, ms": milliseconds_each(few) - bare[few],
        "ours at 1,000, ms": milliseconds_each(many) - bare[many],
    }


def install(scratch):
    """ct-install when nothing changed, and the boot after it"""
    pack = packs.make(scratch, packs.api_workflow, 1)
    running.ct_run(pack, "--no-shots")
    seconds = running.install(pack)
    server = running.Server(pack)
    with server.booted(PYTHONVERBOSE="1"):
        sources = re.findall(r"^# code object from (.*)", server.log.read_text(), re.MULTILINE)
    compiled = sum(source.endswith(".py") for source in sources)
    return {"ct-install, s": seconds, "modules loaded": len(sources), "modules compiled": compiled}


def processor_seconds(processes):
    seconds = {}
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            seconds[process] = sum(process.cpu_times()[:2])
    return seconds


def share_of_core(before, seconds):
    return 100 * sum(now - before[process] for process, now in processor_seconds(before).items()) / seconds


def idle(scratch):
    """While a workflow of 60 s runs"""
    seconds = max(scaled(60), 5)
    pack = packs.make(scratch, packs.editor_workflow, 1, seconds=seconds + 1)
    argv, log = running.ct("ct-run", pack, pack)
    running.install(pack)
    with running.started(argv, log) as run:
        running.wait_until((running.run_of(pack) / "jobs/w0000/queued.json").exists, run, f"ct-queue: {log}")
        time.sleep(0.2)  # ct-queue is on its way out
        family = [psutil.Process(run.pid), *psutil.Process(run.pid).children(recursive=True)]
        ours = processor_seconds(p for p in family if p.name().startswith("ct-"))
        browser = processor_seconds(p for p in family if "chrom" in p.name().lower())
        if not browser:
            raise running.NoFigure("no process of Chromium was found")
        time.sleep(seconds)
        figures = {
            "ours together, % of a core": share_of_core(ours, seconds),
            "our largest, MB": max(process.memory_info().rss for process in ours) / 1e6,
            "browser, % of a core": share_of_core(browser, seconds),
        }
        running.finish(run, log)
    running.need_passes(running.run_of(pack), pack)
    return figures


def video(scratch):
    """5 editor workflows with video, attached, per workflow"""
    count = scaled(5)
    pack, twin = (packs.make(scratch, packs.editor_workflow, count, "execution") for _ in range(2))
    server = running.Server(pack)
    with server.booted():
        floor.run_editor(packs.make(scratch, packs.editor_workflow, 1), server.url)
        return {
            "ct, s": running.ct_run(twin, "--server-url", server.url, each_leaves=VIDEO) / count,
            "comfy-test, s": rival.run(pack, server, FRAME) / count,
        }


def watch(scratch):
    """ct-run --watch, from saving a .py file to the new verdict"""
    pack = packs.make(scratch, packs.api_workflow, 1)
    with running.Server(pack).booted() as boot:
        pass
    argv, log = running.ct("ct-run", pack, "--watch", "--no-shots", pack)
    verdict, source = running.run_of(pack) / "jobs/w0000/verdict.json", pack / "__init__.py"

    def is_judged_anew():
        with contextlib.suppress(FileNotFoundError):
            return verdict.stat().st_mtime > source.stat().st_mtime

    with running.started(argv, log) as run:
        running.wait_until(lambda: "waiting for changes" in log.read_text(), run, f"--watch; see {log}")
        time.sleep(10)  # an author's pause between edits
        source.write_text(source.read_text().replace("time.sleep(", 'print("edited")\n        time.sleep('))
        start = time.monotonic()
        running.wait_until(is_judged_anew, run, f"a new verdict; see {log}")
        seconds = time.monotonic() - start
        if running.load(verdict)["status"] != "pass":
            raise running.NoFigure(f"the edited pack did not pass; see {log}")
        if "edited" not in (running.run_of(pack) / "logs/w0000.log").read_text():
            raise running.NoFigure(f"the new verdict is of the old code; see {log}")
    return {"ct, s": seconds, "cold boot, s": boot}


def stand_ins(scratch):
    """A text-to-image example of each family, on stand-ins"""
    pack = packs.stand_ins(scratch, FAMILIES)
    running.ct_run(pack, "--no-shots")
    figures = {}
    for family in FAMILIES:
        verdict = running.load(running.run_of(pack) / f"jobs/{family}/verdict.json")
        figures[f"{family}, s"] = verdict["duration_seconds"]
        figures[f"{family}, GB"] = verdict["resources"]["ram"]["peak"] * 2**30 / 1e9
    return figures


# A target: a figure, the figure that divides it or None, a comparison and a bound.
TARGETS = {
    attached: [("comfy-test, s", "ct, s", ">=", 15)],
    whole: [],
    api: [
        ("ours at 100, ms", None, "<=", 50),
    ],
    install: [("ct-install, s", None, "<", 2), ("modules compiled", "modules loaded", "<", 0.01)],
    idle: [
        ("ours together, % of a core", None, "<", 1),
        ("our largest, MB", None, "<", 15),
        ("browser, % of a core", None, "<", 2),
    ],
    video: [("comfy-test, s", "ct, s", ">=", 3)],
    watch: [("ct, s", "cold boot, s", "<=", 0.5)],
    stand_ins: [(f"{f}, {unit}", None, "<", most) for f in FAMILIES for unit, most in (("s", 10), ("GB", 2))],
}
