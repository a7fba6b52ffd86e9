"""Reading from the Hugging Face hub: of weights only the outline, and small companions whole."""

import contextlib
import http.client
import io
import os
import shutil
import urllib.parse
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import huggingface_hub
from huggingface_hub.utils import build_hf_headers

from . import names, reading
from .names import HubFile
from .text import SUFFIX, Refused

ANSWER_SECONDS = 5
READ_SECONDS = 60
BLOCK = 2**16


class Absent(Refused):
    pass


class Unreachable(Refused):
    pass


@contextlib.contextmanager
def asking() -> Iterator[None]:
    """The library's exceptions differ with its HTTP client, but those of an answer have the response."""
    try:
        yield
    except Exception as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status == 404:
            raise Absent("is not on the hub") from None
        if status or isinstance(error, ValueError):
            raise Refused(f"is not to be had from the hub ({status or error})") from None
        raise Unreachable("is on the hub, which could not be reached") from None


def arguments(file: HubFile) -> dict[str, Any]:
    kind, _, rest = file.repository.partition("/")
    is_model = kind not in ("datasets", "spaces")
    return {
        "repo_id": file.repository if is_model else rest,
        "repo_type": None if is_model else kind[:-1],
        "revision": file.revision,
    }


class Remote(io.RawIOBase):
    """Reads by ranges, and never more than was asked for."""

    def __init__(self, file: HubFile) -> None:
        with asking():
            url = huggingface_hub.hf_hub_url(filename=file.name, **arguments(file))
            found = huggingface_hub.get_hf_file_metadata(url, timeout=ANSWER_SECONDS)
        if found.size is None:
            raise Refused("has no size on the hub")
        self.location, self.size, self.position = urllib.parse.urljoin(url, found.location), found.size, 0
        self.is_on_hub = urllib.parse.urlsplit(self.location)[:2] == urllib.parse.urlsplit(url)[:2]

    def request(self, **headers: str) -> Any:
        request = urllib.request.Request(self.location, headers=headers)
        # The token follows no redirect.
        for name, value in build_hf_headers().items() if self.is_on_hub else ():
            request.add_unredirected_header(name, value)
        return urllib.request.urlopen(request, timeout=READ_SECONDS)

    def readable(self) -> bool:
        return True

    seekable = readable

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self.position = offset + (0, self.position, self.size)[whence]
        return self.position

    def readinto(self, buffer: Any) -> int:
        count = min(len(buffer), self.size - self.position)
        if count <= 0:
            return 0
        try:
            with self.request(Range=f"bytes={self.position}-{self.position + count - 1}") as answer:
                if answer.status != 206 and self.position:
                    raise Refused("is on a server that sends only whole files")
                count = int(answer.readinto(memoryview(buffer)[:count]))
        except (OSError, http.client.HTTPException) as error:
            raise Refused(f"could not be read from the hub ({error})") from None
        self.position += count
        return count


@contextlib.contextmanager
def published(path: Path) -> Iterator[IO[bytes]]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as stream:
            yield stream
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def fetch(file: HubFile, target: Path, largest_whole: float = 0) -> Path:
    """The file itself if it is small enough, or else its outline beside where it would be."""
    remote = Remote(file)
    if remote.size <= max(largest_whole, names.LARGEST_COMPANION if names.is_companion(file.name) else 0):
        with published(target) as stream, asking(), remote.request() as answer:
            shutil.copyfileobj(answer, stream)
            if stream.tell() != remote.size:
                raise ValueError("the download broke off")
        return target
    if names.is_program(file.name) or not names.is_model(file.name):
        raise Refused(f"has no outline, and {remote.size / 1e6:.0f} MB")
    text = reading.outline_text(io.BufferedReader(remote, BLOCK))
    with published(target := target.with_name(target.name + SUFFIX)) as stream:
        stream.write(text.encode())
    return target


def files_in(folder: HubFile) -> list[str]:
    with asking():
        found = huggingface_hub.HfApi().repo_info(timeout=ANSWER_SECONDS, **arguments(folder))
    listed = sorted(each.rfilename for each in found.siblings)
    return [name for name in listed if folder._replace(name=name).is_well_formed()]
