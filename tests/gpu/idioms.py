"""idioms.py cuda|simulated < idioms.tsv: each expression, and what it gives on that card.

The second column of idioms.tsv is from an H100 with torch 2.11.
A third has the simulation's answer, where that differs.
"""

import copy
import operator
import sys
import tempfile
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import safetensors.torch
import torch
import torch.utils.checkpoint

FOLDER = tempfile.TemporaryDirectory()


def within(context, function):
    with context:
        return function()


def saved(tensor):
    torch.save(tensor, path := f"{FOLDER.name}/a.pt")
    return path


def saved_safely(tensor):
    safetensors.torch.save_file({"a": tensor}, path := f"{FOLDER.name}/a.safetensors")
    return path


def describe(value):
    if isinstance(value, (list, tuple)):
        return ", ".join(map(describe, value))
    return f"{value.device.type} {str(value.dtype)[6:]}" if torch.is_tensor(value) else str(value)


def outcome(expression):
    names = {"copy": copy, "operator": operator, "numpy": numpy, "F": torch.nn.functional}
    names.update(ThreadPoolExecutor=ThreadPoolExecutor, index=torch.arange(2))
    names.update(cpu=torch.rand(4, 4) + 1, card=torch.rand(4, 4).cuda() + 1)
    try:
        return describe(eval(expression, {**globals(), **names}))
    except Exception as error:
        print(f"{expression}: {error}".splitlines()[0], file=sys.stderr)
        return "raises"


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if sys.argv[1] == "simulated":
        sys.path.insert(0, str(Path(__file__).parents[2] / "lib/share/server"))
        from ct_witness.simulated_gpu import start

        start.simulate()
    for line in sys.stdin:
        expression = line.rstrip("\n").split("\t")[0]
        print(f"{expression}\t{outcome(expression)}")
