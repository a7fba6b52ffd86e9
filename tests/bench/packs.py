"""The packs that are timed: one node, and as many workflows as a row needs."""

import json
import shutil
import tempfile
from pathlib import Path


def api_workflow(shift, seconds):
    return {
        "1": {"class_type": "BenchRamp", "inputs": {"shift": shift, "seconds": seconds}},
        "2": {"class_type": "PreviewImage", "inputs": {"images": ["1", 0]}},
    }


def editor_workflow(shift, seconds):
    common = {"flags": {}, "mode": 0, "properties": {}, "size": [300, 300], "inputs": [], "outputs": []}
    ramp = {"id": 1, "type": "BenchRamp", "pos": [40, 80], "order": 0, "widgets_values": [shift, seconds]}
    ramp["outputs"] = [{"name": "IMAGE", "type": "IMAGE", "links": [1]}]
    preview = {"id": 2, "type": "PreviewImage", "pos": [400, 80], "order": 1, "widgets_values": []}
    preview["inputs"] = [{"name": "images", "type": "IMAGE", "link": 1}]
    return {
        "version": 0.4,
        "last_node_id": 2,
        "last_link_id": 1,
        "nodes": [common | ramp, common | preview],
        "links": [[1, 1, 0, 2, 0, "IMAGE"]],
    }


def make(parent, workflow, count, level="execution_light", seconds=0):
    """No two workflows are alike, so that none is served from the server's cache."""
    pack = Path(tempfile.mkdtemp(dir=parent)) / "bench"
    shutil.copytree(Path(__file__).parent / "pack", pack)
    (pack / "comfy-test.toml").write_text(
        f'[test]\nlevels = ["install", "registration", "{level}"]\n\n'
        '[test.platforms]\nplatforms = ["linux-cpu"]\n\n'
        '[test.workflows]\ncpu = "all"\ntimeout = 120\n'
    )
    (pack / "workflows").mkdir()
    for number in range(count):
        (pack / f"workflows/w{number:04}.json").write_text(json.dumps(workflow(number, seconds)))
    return pack


def stand_ins(parent, families):
    """The seeded pack of model patches, with only its text-to-image examples."""
    pack = Path(tempfile.mkdtemp(dir=parent)) / "bench"
    shutil.copytree(Path(__file__).parent.parent / "packs/stand-ins", pack)
    for workflow in workflows(pack):
        if workflow.stem not in families:
            workflow.unlink()
    return pack


def workflows(pack):
    return sorted(pack.glob("workflows/*.json"))


SCRIPTED_NODES = """
INPUTS = {
    "image": ("IMAGE",),
    "count": ("INT", {"default": 4}),
    "amount": ("FLOAT", {"default": 0.5, "step": 0.1}),
    "mode": (["near", "far"],),
    "on": ("BOOLEAN", {"default": True}),
}
MEMBERS = {"INPUT_TYPES": classmethod(lambda cls: {"required": INPUTS}), "RETURN_TYPES": ("IMAGE",)}
MEMBERS |= {"FUNCTION": "run", "CATEGORY": "bench", "run": lambda self, image, **others: (image,)}
NODE_CLASS_MAPPINGS = {f"Bench{n}": type(f"Bench{n}", (), MEMBERS) for n in range(COUNT)}
WEB_DIRECTORY = "web"
"""
SCRIPT = """
import { app } from "../../scripts/app.js";
app.registerExtension({
  name: "bench.colour",
  nodeCreated(node) {
    if (node.constructor.category === "bench") node.color = "#234";
  },
});
"""


def scripted(folder, count):
    """A pack of that many nodes, with a script that touches each."""
    (folder / "web").mkdir(parents=True)
    (folder / "__init__.py").write_text(f"COUNT = {count}\n{SCRIPTED_NODES}")
    (folder / "web/colour.js").write_text(SCRIPT)
    return folder


NODE_CLASS = """
class Ramp{name}:
    CATEGORY = "bench"
    FUNCTION = "paint"
    RETURN_TYPES = ("IMAGE",)

    @classmethod
    def INPUT_TYPES(cls):
        return {{"required": {{"shift": ("INT", {{"max": 8}}), "seconds": ("FLOAT", {{"max": 1.0}})}}}}

    def paint(self, shift, seconds):
        picture = torch.linspace(0, 1, 64).roll(shift)
        return (picture.reshape(1, 1, 64, 1).repeat(1, 64, 1, 3),)


NODE_CLASS_MAPPINGS["Ramp{name}"] = Ramp{name}
"""
HELPER = """

def blend{number}(first, second, amount=0.5):
    if first.shape != second.shape:
        raise ValueError("the sizes differ")
    mixed = first * (1 - amount)
    mixed += second * amount
    return mixed.clamp(0, 1)
"""


def of_classes(folder, files, classes_each, helpers_each=0):
    """Node classes of 16 lines, and an editor workflow for the first of each of the first ten files."""
    (folder / "workflows").mkdir(parents=True)
    (folder / "requirements.txt").touch()
    imports = ["NODE_CLASS_MAPPINGS = {}\n"]
    for file in range(files):
        classes = "".join(NODE_CLASS.format(name=f"{file}_{number}") for number in range(classes_each))
        classes += "".join(HELPER.format(number=number) for number in range(helpers_each))
        (folder / f"nodes{file}.py").write_text(f"import torch\n\nNODE_CLASS_MAPPINGS = {{}}\n{classes}")
        imports.append(
            f"from . import nodes{file}\nNODE_CLASS_MAPPINGS.update(nodes{file}.NODE_CLASS_MAPPINGS)\n"
        )
        if file < 10:
            workflow = json.dumps(editor_workflow(1, 0)).replace("BenchRamp", f"Ramp{file}_0")
            (folder / f"workflows/w{file}.json").write_text(workflow)
    (folder / "__init__.py").write_text("".join(imports))
    return folder
