"""What a file's name or URL says about it."""

import os
import re
import urllib.parse
from pathlib import Path
from typing import NamedTuple

# In the order in which a list is given one.
WEIGHTS = (".safetensors", ".pth", ".pt", ".ckpt", ".bin", ".sft", ".gguf", ".pth.tar")
# These hold code, and cannot be made up.
PROGRAMS = (".onnx", ".torchscript", ".torchscript.pt", ".jit", ".engine", ".tflite", ".task", ".pb")
COMPANIONS = (".json", ".txt", ".yaml", ".yml", ".model", ".jinja", ".tiktoken", ".vocab")
LARGEST_COMPANION = 32 * 2**20
# Many models have a file of such a name.
GENERIC = re.compile(r"((\w+_)?pytorch_|adapter_)?model([-.].*)?|(checkpoint|weights|best|last|latest)\.\w+")
HUB = "https://huggingface.co"
HUB_PATH = re.compile(
    r"/((?:datasets/|spaces/)?[\w.-]+(?:/[\w.-]+)??)(?:/(resolve|blob|tree)/([^/]+)(?:/(.*))?)?/?"
)


def is_model(name: str) -> bool:
    return name.lower().endswith(WEIGHTS + PROGRAMS)


def is_program(name: str) -> bool:
    return name.lower().endswith(PROGRAMS)


def is_companion(name: str) -> bool:
    return name.lower().endswith(COMPANIONS)


def is_generic(name: str) -> bool:
    return is_companion(name) or bool(GENERIC.fullmatch(name))


class HubFile(NamedTuple):
    repository: str  # that of a data set starts with "datasets/"
    revision: str = "main"
    name: str = ""  # within it
    is_folder: bool = False

    def url(self) -> str:
        way = "tree" if self.is_folder else "resolve"
        within = f"/{way}/{urllib.parse.quote(self.revision, '')}/{urllib.parse.quote(self.name)}"
        return f"{HUB}/{self.repository}{within if self.name or self.revision != 'main' else ''}"

    def is_well_formed(self) -> bool:
        """It becomes a path in the cache."""
        parts = [*self.repository.split("/"), self.revision, *filter(None, self.name.split("/"))]
        return not self.name.startswith("/") and not {"", ".", ".."} & set(parts)

    def below(self, folder: str | Path) -> Path:
        return Path(folder, self.repository, urllib.parse.quote(self.revision, ""), self.name)


def hub_file(url: str) -> HubFile | None:
    address = url.partition("?")[0].partition("#")[0]
    for host in filter(None, (os.environ.get("HF_ENDPOINT", "").rstrip("/"), HUB, "https://hf.co")):
        if address.startswith(host) and (match := HUB_PATH.fullmatch(address.removeprefix(host))):
            revision, name = (urllib.parse.unquote(part) for part in (match[3] or "main", match[4] or ""))
            found = HubFile(match[1], revision, name.rstrip("/"), match[2] in (None, "tree"))
            return found if found.is_well_formed() else None
    return None
