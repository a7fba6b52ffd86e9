"""A GGUF file starts with its outline. Its readers map it into memory, so it is written back, with holes."""

import math
import struct
from collections.abc import Callable
from typing import Any, BinaryIO

from .header import Header
from .text import Outline, Refused, Tensor

MAGIC = b"GGUF"
STRING, ARRAY = 8, 9
CODES = dict(zip((0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12), "BbHhIif?Qqd", strict=False))
# By number: the name, and the values and the bytes of one block.
TYPES = {
    0: ("float32", 1, 4),
    1: ("float16", 1, 2),
    2: ("Q4_0", 32, 18),
    3: ("Q4_1", 32, 20),
    6: ("Q5_0", 32, 22),
    7: ("Q5_1", 32, 24),
    8: ("Q8_0", 32, 34),
    10: ("Q2_K", 256, 84),
    11: ("Q3_K", 256, 110),
    12: ("Q4_K", 256, 144),
    13: ("Q5_K", 256, 176),
    14: ("Q6_K", 256, 210),
    15: ("Q8_K", 256, 292),
    16: ("IQ2_XXS", 256, 66),
    17: ("IQ2_XS", 256, 74),
    18: ("IQ3_XXS", 256, 98),
    19: ("IQ1_S", 256, 50),
    20: ("IQ4_NL", 32, 18),
    21: ("IQ3_S", 256, 110),
    22: ("IQ2_S", 256, 82),
    23: ("IQ4_XS", 256, 136),
    24: ("int8", 1, 1),
    25: ("int16", 1, 2),
    26: ("int32", 1, 4),
    27: ("int64", 1, 8),
    28: ("float64", 1, 8),
    29: ("IQ1_M", 256, 56),
    30: ("bfloat16", 1, 2),
    34: ("TQ1_0", 256, 54),
    35: ("TQ2_0", 256, 66),
    39: ("MXFP4", 32, 17),
}
NUMBERS = {name: number for number, (name, _, _) in TYPES.items()}


def size_of(tensor: Tensor) -> int:
    _, values, size = TYPES[NUMBERS[tensor.dtype]]
    return math.prod(tensor.shape) // values * size


def aligned(position: int, metadata: dict[str, Any]) -> int:
    return int(position + -position % metadata.get("general.alignment", (4, 32))[1])


def read_value(header: Header, kind: int) -> Any:
    if kind == STRING:
        return header.read(header.number("Q")).decode("utf-8", "surrogateescape")
    if kind != ARRAY:
        return header.number(CODES[kind])
    kind, count = header.number("I"), header.number("Q")
    header.expect(header.file.tell() + count)
    return [kind, [read_value(header, kind) for _ in range(count)]]


def read(header: Header) -> Outline:
    header.read(len(MAGIC))
    if (version := header.number("I")) not in (2, 3):
        raise Refused(f"is GGUF of version {version}, and ct reads 2 and 3")
    tensor_count, field_count = header.number("Q"), header.number("Q")
    metadata, tensors, end = {}, {}, 0
    for _ in range(field_count):
        name, kind = read_value(header, STRING), header.number("I")
        metadata[name] = [kind, read_value(header, kind)]
    for _ in range(tensor_count):
        name, sides = read_value(header, STRING), [header.number("Q") for _ in range(header.number("I"))]
        if (kind := header.number("I")) not in TYPES:
            raise Refused(f"has a type that ct does not know, number {kind}")
        tensors[name] = Tensor(TYPES[kind][0], sides[::-1])
        end = max(end, header.number("Q") + size_of(tensors[name]))
    header.expect(end and aligned(header.file.tell(), metadata) + end)
    return Outline("gguf", tensors, metadata)


def packed(kind: int, value: Any) -> bytes:
    if kind == STRING:
        text: bytes = value.encode("utf-8", "surrogateescape")
        return struct.pack("<Q", len(text)) + text
    if kind != ARRAY:
        return struct.pack(f"<{CODES[kind]}", value)
    kind, items = value
    return struct.pack("<IQ", kind, len(items)) + b"".join(packed(kind, item) for item in items)


def write(outline: Outline, file: BinaryIO, values: Callable[[str, Tensor], bytes]) -> None:
    file.write(MAGIC + struct.pack("<IQQ", 3, len(outline.content), len(outline.metadata)))
    for name, (kind, value) in outline.metadata.items():
        file.write(packed(STRING, name) + struct.pack("<I", kind) + packed(kind, value))
    offsets, end = {}, 0
    for name, tensor in outline.content.items():
        sides, offsets[name] = tensor.shape[::-1], end
        file.write(packed(STRING, name))
        file.write(struct.pack(f"<I{len(sides)}QIQ", len(sides), *sides, NUMBERS[tensor.dtype], end))
        end = aligned(end + size_of(tensor), outline.metadata)
    start = aligned(file.tell(), outline.metadata)
    for name, tensor in outline.content.items():
        file.seek(start + offsets[name])
        file.write(values(name, tensor))
    file.truncate(start + end)
    file.flush()
