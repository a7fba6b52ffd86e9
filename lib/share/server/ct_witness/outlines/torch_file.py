"""What torch.save writes. Each name in its pickle is replaced by one of ours, so none of its code runs."""

import io
import math
import pickle
import zipfile
from collections.abc import Callable
from typing import Any, NamedTuple

from .header import LARGEST, Header, holds_settings
from .text import DTYPES, Opaque, Outline, Refused, Tensor, entries

LEGACY_MAGIC = 0x1950A86A20F9469CFC6C
STORAGES = {
    "Double": "float64",
    "Float": "float32",
    "Half": "float16",
    "BFloat16": "bfloat16",
    "Long": "int64",
    "Int": "int32",
    "Short": "int16",
    "Char": "int8",
    "Bool": "bool",
    "ComplexFloat": "complex64",
    "ComplexDouble": "complex128",
}


class Storage(NamedTuple):
    dtype: str
    key: str
    length: int


class Unbuilt(Opaque):
    """Takes whatever a pickle does to an object."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def ignore(self, *args: Any) -> None:
        pass

    __setstate__ = __setitem__ = append = extend = add = ignore
    __hash__ = object.__hash__


# Python's own, since the one in C allocates whatever a damaged pickle asks for.
class Reader(pickle._Unpickler):
    # So would this one for a bytearray.
    dispatch = {**pickle._Unpickler.dispatch}
    dispatch[pickle.BYTEARRAY8[0]] = dispatch[pickle.BINBYTES8[0]]

    def __init__(self, file: Any) -> None:
        super().__init__(file, encoding="latin1")
        self.storages: dict[str, Storage] = {}
        self.places: dict[int, tuple[Tensor, Storage, int]] = {}

    def persistent_load(self, description: Any) -> Storage:
        _, kind, key, _, length, *_ = description
        dtype = STORAGES.get(kind.kind.split()[1].removesuffix("Storage"), "uint8")
        return self.storages.setdefault(key, Storage(dtype, key, length))

    def tensor(self, storage: Storage, offset: int, shape: Any, strides: Any, *rest: Any) -> Tensor:
        named = [each.kind.split()[1] for each in rest if isinstance(each, type) and hasattr(each, "kind")]
        tensor = Tensor(named[0] if named else storage.dtype, list(shape))
        sides = range(len(shape))
        if all(shape[axis] == 1 or strides[axis] == math.prod(shape[axis + 1 :]) for axis in sides):
            self.places[id(tensor)] = tensor, storage, offset * DTYPES[tensor.dtype][0]
        return tensor

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("collections", "OrderedDict"):
            return type(name, (dict,), {})
        if module == "torch._utils" and name.startswith("_rebuild_tensor"):
            return lambda *args: self.tensor(*args)
        if module == "torch._utils" and name.startswith("_rebuild_parameter"):
            return lambda data, *rest: data
        if module == "torch._tensor" and name.startswith("_rebuild_from_type"):
            return lambda rebuild, kind, args, state: rebuild(*args)
        return type(name, (Unbuilt,), {"kind": f"{module} {name}"})


def with_settings(header: Header, reader: Reader, content: Any, start: Callable[[str], int]) -> Outline:
    outline, settings = Outline("torch", content), []
    for path, value in entries(outline):
        if id(value) in reader.places and holds_settings(path[-1:] and path[-1], value):
            _, storage, offset = reader.places[id(value)]
            settings.append((start(storage.key) + offset, value))
    header.keep_settings(settings)
    return outline


def read_zip(header: Header) -> Outline:
    try:
        archive = zipfile.ZipFile(header.file)
    except zipfile.BadZipFile:
        raise Refused("is cut short: its zip has no end") from None
    members = {each.filename.partition("/")[2]: each for each in archive.infolist()}
    if "constants.pkl" in members:
        raise Refused("is TorchScript, which is code and has no outline")
    if members["data.pkl"].file_size > LARGEST:
        raise Refused(f"has a header of more than {LARGEST >> 20} MiB")

    def start(key: str) -> int:
        """torch stores tensors unpacked, after a local header that ends with two lengths."""
        member = members[f"data/{key}"]
        if member.compress_type != zipfile.ZIP_STORED:
            raise Refused("was packed again after torch saved it")
        header.file.seek(member.header_offset + 26)
        lengths = [int.from_bytes(header.file.read(2), "little") for _ in range(2)]
        return header.file.tell() + sum(lengths)

    reader = Reader(io.BytesIO(archive.read(members["data.pkl"])))
    return with_settings(header, reader, reader.load(), start)


def read_legacy(header: Header) -> Outline:
    """Before torch 1.6: five pickles, and then each storage after its length."""
    if Reader(header).load() != LEGACY_MAGIC:
        raise Refused("is a pickle that torch.save did not write")
    _version, _system = Reader(header).load(), Reader(header).load()
    reader = Reader(header)
    content, keys = reader.load(), Reader(header).load()
    starts, position = {}, header.file.tell()
    for storage in map(reader.storages.__getitem__, keys):
        starts[storage.key] = position + 8
        position += 8 + storage.length * DTYPES[storage.dtype][0]
    header.expect(position)
    return with_settings(header, reader, content, starts.__getitem__)
