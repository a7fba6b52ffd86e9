"""The functions that read weights. Each is given the real one first, and a real file goes through to it."""

import abc
import dataclasses
import io
import os
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import torch

from ..observing.journal import Journal
from ..outlines import gguf_file, names, text
from ..stand_ins import building, built_in, refusals, rows, stubs, wrapping
from ..stand_ins.stubs import Stub
from . import networks, placing, settings, sources, state_dicts, uses
from .hub_requests import Answer
from .state_dicts import Blank

Real = Callable[..., Any]


class Found(NamedTuple):
    stub: Stub
    use: uses.Use
    outline: text.Outline | None = None
    real_file: Path | None = None

    def state(self, device: Any = None) -> Any:
        if isinstance(device, (str, int, torch.device)):
            torch.empty(0, device=device)  # refuses a device that is not here
        if self.outline:
            state = state_dicts.built(self.outline.content, state_dicts.is_large(self.outline))
        else:
            state = state_dicts.of_family(self.stub) if self.stub.family else Blank()
        self.note_read()
        return moved(state, device) if isinstance(device, (str, int, torch.device)) else state

    def note_read(self, **changes: Any) -> None:
        uses.note(self.use, stage="read", **changes)
        networks.watch_calls()


def moved(value: Any, device: Any) -> Any:
    if isinstance(value, Blank):
        value.ct_device = device
    if isinstance(value, dict):
        value.update({key: moved(member, device) for key, member in value.items()})
    return value.to(device) if torch.is_tensor(value) else value


def stub_for(file: Any) -> Stub | None:
    """A file that is simply not there has one too, if it would lie among the models or in a pack."""
    if (stub := stubs.in_file(file)) or not isinstance(file, (str, os.PathLike)):
        return stub
    path = os.path.abspath(file)
    if os.path.exists(path) or not Journal.calling or not settings.in_prompt():
        return None
    is_model = placing.is_for_models(path) and names.is_model(path)
    return placing.UNWRITTEN.get(path) or (Stub(name=os.path.basename(path)) if is_model else None)


def outline_at(path: Path, use: uses.Use, allowed: settings.Settings | None) -> text.Outline:
    try:
        outline = text.load(path)
    except (text.Refused, OSError) as error:
        raise placing.refuse(use, f"has an outline, {path.name}, that {error}") from None
    use.source = "hub" if allowed and path.is_relative_to(allowed.hub_cache) else "outline"
    return outline


def find(stub: Stub, file: Any, *formats: str) -> Found:
    use, allowed = placing.use_of(stub, file), settings.current()
    uses.note(use)
    answer = Answer(Path(stub.outline) if stub.outline else None)
    if allowed and not stub.outline and not stub.name.startswith(stubs.SMOKE):
        answer = sources.find_download(stub.name, stub.url, allowed, may_be_real=not stub.family)
        use.target = stub.url or sources.listed_url(stub.name, allowed) or use.target
    if answer.path and not answer.path.name.endswith(text.SUFFIX):
        uses.note(use, source="real", stage="run")
        return Found(stub, use, real_file=answer.path)
    if not answer.path:
        use.source, use.why = "family" if stub.family else "blank", answer.why
        use.without_hub = answer.end == "Unreachable"
        return Found(stub, use)
    outline = outline_at(answer.path, use, allowed)
    if outline.format not in formats:
        raise placing.refuse(use, f"is in the format of {outline.format}, and was read as {formats[0]}")
    stub = stub._replace(is_offered=stub.is_offered and use.source == "hub")
    use.is_exact = not stub.is_offered and not objects_in(outline)
    return Found(stub, use, outline)


def objects_in(outline: text.Outline) -> list[str]:
    return [each.kind for _, each in text.walk(outline.content) if isinstance(each, text.Opaque)]


def refuse_unsafe_objects(found: Found, weights_only: bool | None) -> None:
    """Since 2.6, torch refuses a file with objects of most classes unless it is told not to."""
    if weights_only is None:
        is_lifted = os.environ.get("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "").lower() in (
            "1",
            "y",
            "yes",
            "true",
        )
        weights_only = torch.__version__ >= (2, 6) and not is_lifted
    for kind in dict.fromkeys(objects_in(found.outline) if found.outline and weights_only else ()):
        if not kind.startswith("builtins "):
            only_that_name = b"\x80\x02c" + kind.replace(" ", "\n").encode() + b"\n."
            try:
                torch._weights_only_unpickler.Unpickler(io.BytesIO(only_that_name)).load()
            except Exception:
                found.note_read(is_exact=not found.stub.is_offered, misfit="raised")
                raise


def torch_load(real: Real, f: Any, map_location: Any = None, *args: Any, **kwargs: Any) -> Any:
    if not (stub := stub_for(f)):
        return real(f, map_location, *args, **kwargs)
    found = find(stub, f, "torch", "safetensors")
    if found.real_file:
        return real(found.real_file, map_location, *args, **kwargs)
    refuse_unsafe_objects(found, kwargs.get("weights_only"))
    return found.state(map_location)


def torchscript_load(real: Real, f: Any, *args: Any, **kwargs: Any) -> Any:
    if not (stub := stub_for(f)):
        return real(f, *args, **kwargs)
    use, allowed = placing.use_of(stub, f), settings.current()
    answer = sources.find_download(stub.name, stub.url, allowed) if allowed else Answer()
    if answer.path and not answer.path.name.endswith(text.SUFFIX):
        uses.note(use, source="real", stage="run")
        return real(answer.path, *args, **kwargs)
    use.is_program = True
    raise placing.refuse(use, None)


def read_for_comfyui(stub: Stub, file: Any) -> tuple[Any, Any]:
    """The true outline if it is to be had, and else the family's."""
    if refusals.UNFIT:
        raise refusals.StandInUnfit(refusals.UNFIT[0])
    use, allowed = placing.use_of(stub, file), settings.current()
    answer = Answer(Path(stub.outline) if stub.outline else None)
    if (
        allowed
        and not stub.outline
        and stub.kind != "lora"
        and (stub.url or not stub.name.startswith(stubs.SMOKE))
    ):
        answer = sources.find_download(stub.name, stub.url, allowed, may_be_real=False)
    if answer.path and answer.path.name.endswith(text.SUFFIX):
        outline = outline_at(answer.path, use, allowed)
        uses.tell(uses.Uses.node, dataclasses.replace(use, stage="run"))
        contents = state_dicts.for_comfyui(stub, outline)
    else:
        try:
            contents = built_in.read(stub)
        except rows.NoRow as lack:
            raise placing.refuse(use, f"{lack}, and {answer.why}" if answer.why else str(lack)) from None
    # Any loader of ComfyUI's goes on to build the network, also one that is newer than ct.
    in_core_node = threading.current_thread() is Journal.worker and Journal.is_open and not Journal.calling
    if in_core_node and not building.Building.stub:  # or else these changes would outlast that loader's
        Journal.until_node_ends.enter_context(building.without_weights(stub))
    return contents


def load_torch_file(real: Real, ckpt: Any, *args: Any, **kwargs: Any) -> Any:
    if not (stub := stub_for(ckpt)):
        return real(ckpt, *args, **kwargs)
    given = wrapping.arguments(real, ckpt, *args, **kwargs)
    if (
        stub.kind != "own"
        and not (Journal.calling and wrapping.calling_pack())
        or stub.outline
        and not Journal.calling
    ):
        state, metadata = read_for_comfyui(stub, ckpt)
    else:
        found = find(stub, ckpt, "safetensors", "torch")
        if found.real_file or (found.outline and found.outline.format == "torch"):
            return real(str(found.real_file or ckpt), *args, **kwargs)
        state, metadata = found.state(given.get("device")), found.outline.metadata if found.outline else {}
    return (state, metadata) if given.get("return_metadata") else state


def safetensors_load_file(real: Real, filename: Any, device: Any = "cpu", *args: Any, **kwargs: Any) -> Any:
    if not (stub := stub_for(filename)):
        return real(filename, device, *args, **kwargs)
    found = find(stub, filename, "safetensors")
    return real(found.real_file, device, *args, **kwargs) if found.real_file else found.state(device)


def safetensors_load(real: Real, data: Any) -> Any:
    if not (stub := stubs.in_file(io.BytesIO(data[: stubs.LONGEST_HEADER]))):
        return real(data)
    found = find(stub, None, "safetensors")
    return real(found.real_file.read_bytes()) if found.real_file else found.state()


class Slice:
    def __init__(self, tensor: Any) -> None:
        self.tensor = tensor

    def get_shape(self) -> list[int]:
        return list(self.tensor.shape)

    def get_dtype(self) -> str:
        return text.DTYPES[str(self.tensor.dtype).removeprefix("torch.")][1]

    def __getitem__(self, index: Any) -> Any:
        return self.tensor[index]


class OpenStandIn:
    def __init__(self, found: Found, device: Any) -> None:
        self.state, self.found = found.state(device), found

    def __enter__(self) -> "OpenStandIn":
        return self

    def __exit__(self, *error: Any) -> None:
        pass

    def keys(self) -> list[str]:
        return list(self.state)

    offset_keys = keys

    def metadata(self) -> Any:
        return self.found.outline.metadata if self.found.outline else {"format": "pt"}

    def get_tensor(self, name: str) -> Any:
        return self.state[name]

    def get_tensors(self) -> Any:
        return self.state

    def get_slice(self, name: str) -> Slice:
        return Slice(self.state[name])


def safe_open_class(real: Any) -> Any:
    """It stays a class, for those who name it as a type."""

    class safe_open(metaclass=abc.ABCMeta):  # noqa: B024
        def __new__(cls, filename: Any, *args: Any, **kwargs: Any) -> Any:
            found = find(stub, filename, "safetensors") if (stub := stub_for(filename)) else None
            if not found or found.real_file:
                return real(found.real_file if found else filename, *args, **kwargs)
            return OpenStandIn(found, args[1] if len(args) > 1 else kwargs.get("device"))

    safe_open.register(real)
    return safe_open


def gguf_values(name: str, tensor: text.Tensor) -> bytes:
    """Zeros do for the large ones, and take no room."""
    if tensor.dtype not in text.DTYPES or state_dicts.is_worth_saving(tensor.shape):
        return b""
    values = state_dicts.made_up(name, getattr(torch, tensor.dtype), tensor.shape, in_large=False)
    return bytes(values.flatten().view(torch.uint8).numpy())


def gguf_reader(real: Real, self: Any, path: Any, *args: Any, **kwargs: Any) -> Any:
    if not (stub := stub_for(path)):
        return real(self, path, *args, **kwargs)
    found = find(stub._replace(family=""), path, "gguf")
    if found.real_file:
        return real(self, found.real_file, *args, **kwargs)
    if not found.outline:
        raise placing.refuse(found.use, found.use.why)
    with tempfile.TemporaryFile() as file:
        gguf_file.write(found.outline, file, gguf_values)
        real(self, f"/dev/fd/{file.fileno()}", *args, **kwargs)
    found.note_read()
    return None
