"""The outline of a file, whose format is told from its first bytes."""

from typing import BinaryIO

from . import gguf_file, safetensors_file, torch_file
from .header import Header
from .text import Refused, to_text


def outline_text(file: BinaryIO) -> str:
    header = Header(file)
    start = file.read(64)
    file.seek(0)
    if start.startswith(b"version https://git-lfs"):
        raise Refused("is only Git LFS's pointer to the file")
    if start.startswith(gguf_file.MAGIC):
        read = gguf_file.read
    elif start.startswith(b"PK\x03\x04"):
        read = torch_file.read_zip
    elif start[8:9] == b"{":
        read = safetensors_file.read
    elif start.startswith(b"\x80"):
        read = torch_file.read_legacy
    else:
        raise Refused("is not in the format of safetensors, torch.save or GGUF" if start else "is empty")
    try:
        return to_text(read(header))
    except Refused:
        raise
    except Exception as error:  # a pickle can lead to any
        raise Refused(f"is damaged ({type(error).__name__}: {str(error)[:100]})") from None
