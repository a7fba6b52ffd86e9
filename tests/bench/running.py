"""Running and timing programs, and refusing the time of a run that did not do its work."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import time
from pathlib import Path

import packs

BIN = Path(__file__).resolve().parents[2] / "bin"
DEADLINE_SECONDS = 1800
# SCALE=0.1 tries the benchmark itself quickly. Its figures are not comparable.
SCALE = float(os.environ.get("SCALE") or 1)


def scaled(number):
    return max(1, round(number * SCALE))


class NoFigure(Exception):
    pass


def load(path):
    return json.loads(path.read_text())


def wait_until(condition, process, what):
    deadline = time.monotonic() + DEADLINE_SECONDS
    while not condition():
        if process.poll() is not None or time.monotonic() > deadline:
            raise NoFigure(f"waited in vain for {what}")
        time.sleep(0.02)


@contextlib.contextmanager
def started(argv, log, **options):
    """A process whose whole group ends with the block."""
    with open(log, "w") as stream:
        process = subprocess.Popen(
            argv, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream, start_new_session=True, **options
        )
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(10)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def finish(process, log):
    deadline = time.monotonic() + DEADLINE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.01)
    if process.returncode != 0:
        raise NoFigure(f"{Path(process.args[0]).name} did not pass; see {log}")


def timed(argv, log, **options):
    start = time.monotonic()
    with started(argv, log, **options) as process:
        finish(process, log)
        return time.monotonic() - start


def need_passes(results, pack, each_leaves=None):
    """Both testers write results.json. each_leaves names a file that each workflow must have left."""
    names = [file.stem for file in packs.workflows(pack)]
    passed = [w["name"] for w in load(results / "results.json")["workflows"] if w["status"] == "pass"]
    if sorted(passed) != names:
        raise NoFigure(f"{len(passed)} of {len(names)} workflows passed in {results}")
    for name in names:
        if each_leaves and not (results / each_leaves.format(name)).exists():
            raise NoFigure(f"{results} has no {each_leaves.format(name)}")


def run_of(pack):
    return pack.parent / "run"


def ct(program, pack, *words, programs=BIN):
    """The command line and the log of one of our programs."""
    return [programs / program, "-d", run_of(pack), *words], pack.parent / f"{program}.log"


def ct_run(pack, *options, each_leaves=None):
    seconds = timed(*ct("ct-run", pack, *options, pack))
    need_passes(run_of(pack), pack, each_leaves)
    return seconds


def install(pack):
    timed(*ct("ct-init", pack, pack))
    return timed(*ct("ct-install", pack))


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Server:
    """ComfyUI as ct-install lays it out, with the pack and without the witness."""

    def __init__(self, pack):
        install(pack)
        self.facts = load(run_of(pack) / "steps/install.json")["facts"]
        self.log = pack.parent / "server.log"
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    @contextlib.contextmanager
    def booted(self, **variables):
        """Yields the seconds that the boot took."""
        argv = [self.facts["python"], "main.py", "--listen", "127.0.0.1", "--port", str(self.port), "--cpu"]
        argv += ["--disable-auto-launch", "--disable-api-nodes", "--cache-classic"]
        argv += ["--database-url", "sqlite:///:memory:", *self.facts["server_args"]]
        environment = os.environ | self.facts["server_env"] | variables
        start = time.monotonic()
        with started(argv, self.log, cwd=self.facts["comfyui_dir"], env=environment) as process:
            wait_until(lambda: is_listening(self.port), process, f"ComfyUI; see {self.log}")
            yield time.monotonic() - start
