"""Run those of ComfyUI's templates that name models, on stand-ins. They are healthy, so none may fail."""

import collections
import fnmatch
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import running

CONFIG = """[test]
levels = ["install", "registration", "execution_light"]

[test.workflows]
timeout = 180
"""
FAMILY = re.compile(r"the (?:checkpoint|diffusion model) of (.*), without weights")
TARGETS = {"share": 0.75, "median": 15, "GB": 4}


def names_models(template):
    graphs = [template, *template.get("definitions", {}).get("subgraphs", ())]
    nodes = (node for graph in graphs for node in graph.get("nodes", ()))
    return any(node.get("properties", {}).get("models") for node in nodes)


def make_pack(scratch):
    """It has a script and no nodes: of a pack with nodes, ct runs only the examples that use them."""
    pack = scratch / "templates"
    (pack / "web").mkdir(parents=True)
    (pack / "workflows").mkdir()
    (pack / "web/nothing.js").write_text("// Nothing.\n")
    (pack / "__init__.py").write_text('NODE_CLASS_MAPPINGS = {}\nWEB_DIRECTORY = "web"\n')
    (pack / "comfy-test.toml").write_text('[test]\nlevels = ["install"]\n')
    running.install(pack)
    environment = Path(running.load(running.run_of(pack) / "steps/install.json")["facts"]["python"]).parents[
        1
    ]
    patterns = os.environ.get("ONLY", "").split() or ["*"]
    for file in environment.glob("lib/python3*/site-packages/comfyui_workflow_templates*/templates/*.json"):
        is_chosen = any(fnmatch.fnmatch(file.stem, pattern) for pattern in patterns)
        if is_chosen and not file.name.startswith(("api_", "index")) and names_models(running.load(file)):
            shutil.copy(file, pack / "workflows")
    (pack / "comfy-test.toml").write_text(CONFIG)
    return pack


def family_of(verdict):
    named = (FAMILY.match(each["how"]) for each in verdict["stand_ins"] or ())
    return " + ".join(sorted({each[1] for each in named if each})) or "(other models)"


def gigabytes(verdict):
    return ((verdict["resources"] or {}).get("ram") or {"peak": 0})["peak"] * 2**30 / 1e9


def print_families(verdicts):
    families = collections.defaultdict(list)
    for verdict in verdicts.values():
        families[family_of(verdict)].append(verdict)
    print(f"{'family':<44}{'passed':>9}{'median s':>10}{'most s':>8}{'most GB':>9}")
    for family, members in sorted(families.items()):
        passed = [each for each in members if each["status"] == "pass"]
        seconds = [each["duration_seconds"] for each in passed]
        figures = f"{statistics.median(seconds):10.1f}{max(seconds):8.1f}" if passed else " " * 18
        print(f"{family:<44}{len(passed):3} of {len(members):2}{figures}{max(map(gigabytes, members)):9.1f}")


def report(verdicts):
    print_families(verdicts)
    print()
    for name, verdict in verdicts.items():
        if verdict["status"] != "pass":
            print(
                f"{verdict['status']} {name} [{verdict['reason']}]: {verdict['error'].splitlines()[0][:200]}"
            )
    seconds = [each["duration_seconds"] for each in verdicts.values() if each["status"] == "pass"]
    failed = sum(each["status"] not in ("pass", "skipped") for each in verdicts.values())
    large = [name for name, each in verdicts.items() if gigabytes(each) > TARGETS["GB"]]
    print(f"\npassed: {len(seconds)} of {len(verdicts)}, {len(seconds) / len(verdicts):.0%}", end="")
    print(f" (target {TARGETS['share']:.0%}); failed: {failed} (target 0)")
    print(f"median: {statistics.median(seconds or [0]):.1f} s (target {TARGETS['median']})")
    print(f"over {TARGETS['GB']} GB: {len(large)} (target 0) {' '.join(large)}")
    return 1 if failed else 0


def main():
    scratch = Path(tempfile.mkdtemp(prefix="ct-templates-"))
    pack = make_pack(scratch)
    if not any((pack / "workflows").iterdir()):
        return "templates: ONLY matches no template that names a model"
    argv, log = running.ct("ct-run", pack, "--offline", "--no-shots", pack)
    print(f"running them; the log is {log}")
    with open(log, "w") as stream:
        subprocess.run(argv, stdout=stream, stderr=stream, check=False)
    files = sorted(running.run_of(pack).glob("jobs/*/verdict.json"))
    status = report({file.parent.name: running.load(file) for file in files})
    print(f"The run is in {running.run_of(pack)}")
    return status


sys.exit(main())
