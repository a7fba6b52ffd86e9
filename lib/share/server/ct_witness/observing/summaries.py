"""A few numbers for each output of a case, by which two runs can be compared without keeping either."""

import contextlib
import functools
import json
import math
import re
import sys
import zlib
from typing import Any

from . import masking, pictures, results
from .origins import is_a

FINGERPRINT_LENGTH = 8
# A prime, so that the frames of a batch meet different signs.
BLOCK = 65521
# The copies that this makes must not take a case past its limit of memory.
MOST_VALUES = 2**24
MOST_MEMBERS = 4
MOST_OTHER_MEMBERS = 256
# A workflow is timed, and its pictures are large.
MOST_VALUES_IN_WORKFLOW = 2**14
# What differs between two runs of the same code: addresses, the place of ComfyUI, and its random names.
UNSTABLE = re.compile(r"(?<= at )0x[0-9a-f]+|(?<!\S)\S*/runs/[0-9a-f]{16}(?=/)|(?<=_temp_)[a-z]{5}")
DEEPEST = 4
TEXT_CHARACTERS = 240
LONGEST_TEXT = 2**20


@functools.cache
def signs() -> Any:
    """numpy promises never to change what RandomState gives."""
    numpy = sys.modules["numpy"]
    return numpy.random.RandomState(0).randint(0, 2, (FINGERPRINT_LENGTH, BLOCK)) * 2.0 - 1


def fingerprint(values: Any) -> list[float]:
    """Random projections, so two fingerprints differ by about the root mean square of the difference."""
    blocks = (values[start : start + BLOCK] for start in range(0, len(values), BLOCK))
    sums: Any = sum(sys.modules["numpy"].einsum("ij,j", signs()[:, : len(block)], block) for block in blocks)
    return [float(f"{number / math.sqrt(len(values)):.6g}") for number in sums]


def thinned(tensor: Any, most: int) -> Any:
    while tensor.numel() > most:
        longest = max(range(tensor.dim()), key=tensor.size)
        tensor = tensor[(slice(None),) * longest + (slice(None, None, 3),)]
    return tensor


def of_tensor(tensor: Any, most: int) -> dict[str, Any]:
    numpy = sys.modules["numpy"]
    about: dict[str, Any] = {"dtype": str(tensor.dtype).removeprefix("torch."), "device": str(tensor.device)}
    with contextlib.suppress(Exception):  # it may be empty, sparse, nested, or without memory
        about["shape"] = list(tensor.shape)
        tensor = thinned(tensor.detach(), most)
        values = tensor.cpu().float().flatten().numpy()
        is_finite = numpy.isfinite(values)
        about["not_finite"] = int(len(values) - is_finite.sum())
        about["range"] = [float(end(values[is_finite])) for end in (numpy.min, numpy.max)]
        values = numpy.where(is_finite, values, 0)
        about["fingerprint"] = fingerprint(values)
        if tensor.dim() > 2 and len(tensor) == 2:
            about["halves"] = [fingerprint(half) for half in numpy.split(values, 2)]
    return about


def of_members(members: dict[Any, Any], depth: int, most: int) -> tuple[dict[Any, Any], dict[str, int]]:
    """The first few, and a checksum of more."""
    keys = list(members)
    first = {key: of_value(members[key], depth - 1, most) for key in keys[:MOST_MEMBERS]}
    rest = [of_value(members[key], min(depth - 1, 2), MOST_VALUES_IN_WORKFLOW) for key in keys[MOST_MEMBERS:]]
    return first, {"rest": zlib.crc32(json.dumps(rest).encode())} if rest else {}


def of_value(value: Any, depth: int = DEEPEST, most: int = MOST_VALUES) -> dict[str, Any]:
    """Without running any code of the pack's own types."""
    summary: dict[str, Any] = {
        "kind": type(value).__name__ if type(value) in (bool, list) else results.kind([value])
    }
    if type(value) is sys.modules["torch"].Tensor:
        summary.update(of_tensor(value, most))
    elif depth and type(value).__module__ == "comfy.nested_tensor":  # a latent of picture and sound
        summary.update(
            length=len(value.tensors), members=of_value(list(value.tensors), depth, most)["members"]
        )
    elif type(value) is str:
        value = UNSTABLE.sub("…", masking.masked(value[:LONGEST_TEXT]))
        checksum = zlib.crc32(value.encode(errors="replace"))
        summary.update(length=len(value), value=value[:TEXT_CHARACTERS], checksum=checksum)
    elif type(value) in (bool, int, float):
        is_plain = value.bit_length() < 64 if type(value) is int else math.isfinite(value)
        summary["value"] = (
            value if is_plain else (hex if type(value) is int else repr)(value)[:TEXT_CHARACTERS]
        )
    elif depth and type(value) in (list, tuple):
        first, rest = of_members(dict(enumerate(value[:MOST_OTHER_MEMBERS])), depth, most)
        summary.update(length=len(value), members=list(first.values()), **rest)
    elif depth and type(value) is dict:
        keys = sorted(key for key in value if type(key) is str)[:MOST_OTHER_MEMBERS]
        first, rest = of_members({key: value[key] for key in keys}, depth, most)
        summary.update(length=len(value), members=first, **rest)
    elif summary["kind"] == "object":
        summary["class"] = type(value).__name__
    return summary


def with_picture(value: Any) -> dict[str, Any]:
    summary = of_value(value)
    shown = value[0] if type(value) is list and value else value
    key = next((key for key in ("samples", "waveform") if type(shown) is dict and key in shown), None)
    tensor = shown[key] if key else shown
    if type(tensor) is sys.modules["torch"].Tensor:
        with contextlib.suppress(Exception):  # as for its values
            summary["picture"] = pictures.save(tensor.detach().cpu(), key)
    return summary


def only_items(outputs: list[Any]) -> list[Any]:
    """ComfyUI has a list for each output, which has one item unless the node makes lists."""
    return [items[0] if is_a(items, list) and len(items) == 1 else items for items in outputs]


def of_outputs(outputs: list[Any]) -> list[dict[str, Any]]:
    return [with_picture(value) for value in only_items(outputs)]


def of_outputs_in_workflow(outputs: list[Any]) -> list[dict[str, Any]]:
    return [of_value(value, 2, MOST_VALUES_IN_WORKFLOW) for value in only_items(outputs)]
