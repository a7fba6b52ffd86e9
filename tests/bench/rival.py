"""comfy-test, attached to a server of ours and kept from installing or fetching anything."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import floor
import running

TOOLS = Path(sys.executable).parent
# Where Playwright looks for its headless browser, on each kind of machine.
BUILDS = ("linux64", "linux-arm64", "mac-x64", "mac-arm64")


def lend_chromium(environment):
    """Put the system's Chromium where Playwright would have downloaded its own."""
    plan = subprocess.check_output(
        [TOOLS / "playwright", "install", "--dry-run", "chromium"], env=environment, text=True
    )
    folder = Path(re.search(r"Install location: +(.*headless_shell.*)", plan)[1])
    command = shlex.join(["env", f"PATH={os.environ['PATH']}", floor.chromium(), *floor.LOOPBACK_ONLY])
    for build in BUILDS:
        script = folder / f"chrome-headless-shell-{build}/chrome-headless-shell"
        script.parent.mkdir(parents=True)
        script.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        script.chmod(0o755)


def confined(home):
    """No tokens, and a short PATH: given sudo, it would install graphics drivers."""
    (home / "bin").mkdir()
    for program in ("env", "git", "ffmpeg"):
        if shutil.which(program):
            (home / "bin" / program).symlink_to(shutil.which(program))
    return {
        "HOME": str(home),
        "PATH": str(home / "bin"),
        "LANG": "C.UTF-8",
        "COMFY_TEST_LOGS_DIR": str(home / "logs"),
        "PLAYWRIGHT_BROWSERS_PATH": str(home / "browsers"),
        "PLAYWRIGHT_SKIP_VALIDATE_HOST_REQUIREMENTS": "1",
    }


def run(pack, server, each_leaves):
    home = Path(tempfile.mkdtemp(prefix="comfy-test-", dir=pack.parent))
    environment = confined(home)
    lend_chromium(environment)
    # Short, since Chromium puts a socket there.
    with tempfile.TemporaryDirectory() as temporary:
        seconds = running.timed(
            [TOOLS / "comfy-test", "run", "--server-url", server.url],
            home / "output.log",
            cwd=server.facts["pack_dir"],
            env=environment | {"TMPDIR": temporary},
        )
    results = next(home.glob("logs/**/results.json"), None)
    if not results:
        raise running.NoFigure(f"comfy-test wrote no results; see {home}/output.log")
    running.need_passes(results.parent, pack, each_leaves)
    return seconds
