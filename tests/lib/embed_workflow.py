"""PICTURE KEYWORD [MEGABYTES]: write a PNG that has standard input as a text chunk, after its pixels."""

import struct
import sys
import zlib
from pathlib import Path


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


picture = Path(sys.argv[1])
side = int((int(sys.argv[3]) << 20) ** 0.5) if len(sys.argv) > 3 else 1
pixels = zlib.compress(bytes((side + 1) * side), level=0)
picture.parent.mkdir(parents=True, exist_ok=True)
with picture.open("wb") as file:
    file.write(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)))
    for start in range(0, len(pixels), 1 << 16):
        file.write(chunk(b"IDAT", pixels[start : start + (1 << 16)]))
    file.write(chunk(b"tEXt", sys.argv[2].encode() + b"\0" + sys.stdin.buffer.read()) + chunk(b"IEND", b""))
