"""A few numbers for each output of a case, by which two runs can be compared without keeping either."""

import contextlib
import functools
import math
import sys
import zlib
from typing import Any

from . import pictures, results
from .origins import is_a

FINGERPRINT_LENGTH = 8
# A prime, so that the frames of a batch meet different signs.
BLOCK = 65521
# The copies that this makes must not take a case past its limit of memory.
MOST_VALUES = 2**24
MOST_MEMBERS = 4
DEEPEST = 4
TEXT_CHARACTERS = 240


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


def of_tensor(tensor: Any) -> dict[str, Any]:
    numpy = sys.modules["numpy"]
    about: dict[str, Any] = {"dtype": str(tensor.dtype).removeprefix("torch."), "device": str(tensor.device)}
    with contextlib.suppress(Exception):  # it may be empty, sparse, nested, or without memory
        about["shape"] = list(tensor.shape)
        if tensor.numel() > MOST_VALUES:
            return about
        values = tensor.detach().cpu().float().flatten().numpy()
        is_finite = numpy.isfinite(values)
        about["not_finite"] = int(len(values) - is_finite.sum())
        about["range"] = [float(end(values[is_finite])) for end in (numpy.min, numpy.max)]
        values = numpy.where(is_finite, values, 0)
        about["fingerprint"] = fingerprint(values)
        if tensor.dim() > 2 and len(tensor) == 2:
            about["halves"] = [fingerprint(half) for half in numpy.split(values, 2)]
    return about


def of_value(value: Any, depth: int = DEEPEST) -> dict[str, Any]:
    """Without running any code of the pack's own types."""
    summary: dict[str, Any] = {
        "kind": type(value).__name__ if type(value) in (bool, list) else results.kind([value])
    }
    if type(value) is sys.modules["torch"].Tensor:
        summary.update(of_tensor(value))
    elif type(value) is str:
        checksum = zlib.crc32(value.encode(errors="replace"))
        summary.update(length=len(value), value=value[:TEXT_CHARACTERS], checksum=checksum)
    elif type(value) in (bool, int, float):
        is_plain = value.bit_length() < 64 if type(value) is int else math.isfinite(value)
        summary["value"] = (
            value if is_plain else (hex if type(value) is int else repr)(value)[:TEXT_CHARACTERS]
        )
    elif depth and type(value) in (list, tuple):
        summary.update(
            length=len(value), members=[of_value(each, depth - 1) for each in value[:MOST_MEMBERS]]
        )
    elif depth and type(value) is dict:
        keys = sorted(key for key in value if type(key) is str)[:MOST_MEMBERS]
        summary.update(length=len(value), members={key: of_value(value[key], depth - 1) for key in keys})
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


def of_outputs(outputs: list[Any]) -> list[dict[str, Any]]:
    """ComfyUI has a list for each output, which has one item unless the node makes lists."""
    return [with_picture(items[0] if is_a(items, list) and len(items) == 1 else items) for items in outputs]
