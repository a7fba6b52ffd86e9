"""usage: outlines.py SECONDS CRASH-FILE

Mutates a file in each format of weights, and an outline. Each must be read or refused, within a second.
"""

import io
import json
import random
import signal
import struct
import sys
import time
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "lib/share/server"))

from ct_witness.outlines import gguf_file, reading, text  # noqa: E402

STATE = (
    b"\x80\x02ccollections\nOrderedDict\n)R(Vbetas\nctorch._utils\n_rebuild_tensor_v2\n"
    b"((Vstorage\nctorch\nFloatStorage\nV0\nVcpu\nK\x02tQK\x00K\x02\x85K\x01\x85\x89}tR"
    b"Vargs\ncargparse\nNamespace\n)\x81}bVsizes\n]q\x00(K\x01G?\xf0\x00\x00\x00\x00\x00\x00Neu."
)


class TooSlow(BaseException):
    pass


def too_slow(*args):
    raise TooSlow


def zipped(pickled):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a/data.pkl", pickled)
        archive.writestr("a/data/0", bytes(8))
    return file.getvalue()


def seeds():
    header = json.dumps({"a.mark": {"dtype": "U8", "shape": [2], "data_offsets": [0, 2]}}).encode()
    gguf = io.BytesIO()
    fields = {"name": [8, "x"], "sizes": [9, [4, [1, 2]]]}
    outline = text.Outline("gguf", {"w": text.Tensor("Q8_0", [1, 32])}, fields)
    gguf_file.write(outline, gguf, lambda name, tensor: bytes(64))
    magic = b"\x80\x02\x8a\x0a" + (0x1950A86A20F9469CFC6C).to_bytes(10, "little") + b"."
    legacy = magic + b"K\x01.}." + STATE + b"]V0\na." + bytes(16)
    return [struct.pack("<Q", len(header)) + header + b"ab", gguf.getvalue(), legacy, zipped(STATE)]


def mutated(data):
    data = bytearray(data)
    for _ in range(random.randint(1, 3)):
        at, other = random.randrange(len(data) + 1), random.randrange(len(data) + 1)
        data[at : at + random.choice((0, 1, 1, 8))] = random.choice(
            (random.randbytes(1), b"", b"\xff" * 8, data[other : other + 12])
        )
    return bytes(data)


def read_file(data):
    """What ct-outline writes, the server reads."""
    try:
        written = reading.outline_text(io.BytesIO(data))
    except text.Refused:
        return
    text.from_text(written)


def read_outline(data):
    try:
        text.to_text(text.from_text(data.decode(errors="replace")))
    except text.Refused:
        return


def main(seconds, crash_file):
    files, count = seeds(), 0
    outlines = [reading.outline_text(io.BytesIO(each)).encode() for each in files]
    signal.signal(signal.SIGALRM, too_slow)
    deadline = time.monotonic() + float(seconds)
    while time.monotonic() < deadline:
        read, data = random.choice(
            (
                (read_file, mutated(random.choice(files))),
                (read_file, zipped(mutated(STATE))),
                (read_outline, mutated(random.choice(outlines))),
            )
        )
        signal.alarm(1)
        try:
            read(data)
        except BaseException:
            Path(crash_file).write_bytes(data)
            raise
        count += 1
    print(f"#{count} inputs")


main(*sys.argv[1:])
