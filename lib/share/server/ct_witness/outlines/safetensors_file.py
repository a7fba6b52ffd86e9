"""A safetensors file starts with its outline, as JSON."""

import json

from .header import Header, holds_settings
from .text import DTYPES, Outline, Refused, Tensor

BY_NAME = {name: dtype for dtype, (_, name) in DTYPES.items()}


def read(header: Header) -> Outline:
    described = json.loads(header.read(header.number("Q")))
    metadata, start = described.pop("__metadata__", None), header.file.tell()
    if "ct_stand_in" in (metadata or ()):
        raise Refused("is one of ct's stand-ins")
    tensors, settings = {}, []
    for name, entry in sorted(described.items()):
        if entry["dtype"] not in BY_NAME:
            raise Refused(f"has a type that ct does not know, {entry['dtype']}")
        tensors[name] = Tensor(BY_NAME[entry["dtype"]], entry["shape"])
        header.expect(start + entry["data_offsets"][1])
        if holds_settings(name, tensors[name]):
            settings.append((start + entry["data_offsets"][0], tensors[name]))
    header.keep_settings(settings)
    return Outline("safetensors", tensors, metadata and dict(sorted(metadata.items())))
