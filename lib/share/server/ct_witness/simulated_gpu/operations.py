"""Every call into torch: where its result lies, and whether a card would have refused it."""

from collections.abc import Callable
from typing import Any

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils import _device

from . import faults, memory, precision, rules
from .memory import CARD, is_card, is_on_card

Function = Callable[..., Any]


class CardGenerator(torch.Generator):  # type: ignore[misc]
    device = CARD

    def clone_state(self) -> Any:
        return CardGenerator().set_state(self.get_state())

    def __deepcopy__(self, memo: Any) -> Any:
        return self.clone_state()


def tensors_in(values: Any) -> list[Any]:
    found = []
    for value in values:
        if isinstance(value, torch.Tensor):
            found.append(value)
        elif isinstance(value, (list, tuple)) and value and not isinstance(value[0], float):
            found += tensors_in(value)
    return found


def to(func: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
    """Also type_as."""
    target = args[0] if args else kwargs.get("device", kwargs.get("other"))
    if torch.is_tensor(target):
        to_card = is_on_card(target)
    elif target is None or isinstance(target, torch.dtype):
        to_card = is_on_card(tensor)
    elif to_card := is_card(target):
        args, kwargs = (("cpu", *args[1:]), kwargs) if args else (args, {**kwargs, "device": "cpu"})
    return memory.moved(func(tensor, *args, **kwargs), to_card, tensor)


def legacy_type(func: Function, tensor: Any, dtype: Any = None, *args: Any, **kwargs: Any) -> Any:
    if dtype is None:
        return func(tensor).replace("torch.", "torch.cuda.") if is_on_card(tensor) else func(tensor)
    if isinstance(dtype, torch.dtype):
        return to(func, tensor, dtype)
    name = dtype if isinstance(dtype, str) else f"{dtype.__module__}.{dtype.__name__}"
    return memory.moved(func(tensor, name.replace(".cuda", "")), ".cuda" in name, tensor)


def to_numpy(func: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
    if is_on_card(tensor) and not kwargs.get("force"):
        raise faults.to_numpy(tensor)
    if tensor.dtype == torch.bfloat16:
        raise faults.bfloat16_to_numpy(tensor)
    return func(tensor, *args, **kwargs)


def name_device(func: Function, *args: Any, **kwargs: Any) -> Any:
    """A number names a card only in a torch that was built for one."""
    if args and type(args[0]) is int:
        args = (f"cuda:{args[0]}", *args[1:])
    if type(kwargs.get("device")) is int:
        kwargs["device"] = f"cuda:{kwargs['device']}"
    return func(*args, **kwargs)


def answer(on_card: Any) -> Function:
    return lambda func, tensor: on_card if is_on_card(tensor) else func(tensor)


def is_number(value: Any) -> bool:
    return not torch.is_tensor(value) or value.numel() == 1


def indexed(func: Function, tensor: Any, index: Any, *value: Any) -> Any:
    """An index may lie on the CPU. A value may too, unless it goes to where a tensor or a list points."""
    parts = index if type(index) is tuple else (index,)
    arrays = [each for each in parts if torch.is_tensor(each) and each.ndim]
    on_card = is_on_card(tensor)
    fills_mask = value and len(arrays) == 1 and arrays[0].dtype == torch.bool and is_number(value[0])
    if not on_card and not fills_mask and any(map(is_on_card, arrays)):
        raise faults.two_devices("indexing", [tensor, *arrays])
    if value and torch.is_tensor(value[0]) and (arrays or list in map(type, parts)):
        if is_on_card(value[0]) != on_card and not is_number(value[0]):
            raise faults.two_devices("an assignment by index", [tensor, *value])
        if on_card:
            return precision.compute(func, "index_put", (tensor, index, *value), {}, [tensor, *value])
    result = func(tensor, index, *value)
    if on_card and not value:
        memory.put_on_card(result)
    return result


def attention(func: Function, *args: Any, **kwargs: Any) -> Any:
    """The caller may have allowed only kernels that the CPU lacks."""
    with sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.MATH]):
        return operate(func, "scaled_dot_product_attention", args, kwargs)


SPECIAL: dict[str, Function] = {
    "to": to,
    "type_as": to,
    "cuda": lambda _, tensor, device=None, *args, **kwargs: to(torch.Tensor.to, tensor, device or CARD),
    "cpu": lambda func, tensor, **kwargs: memory.moved(func(tensor, **kwargs), False, tensor),
    "type": legacy_type,
    "numpy": to_numpy,
    "array": to_numpy,
    "device": name_device,
    "parse_to": name_device,
    "get_device": answer(0),
    ".device": answer(CARD),
    ".is_cuda": answer(True),
    ".is_cpu": answer(False),
    "getitem": indexed,
    "setitem": indexed,
    "scaled_dot_product_attention": attention,
    "pin_memory": lambda _, tensor, *args, **kwargs: tensor,
    "record_stream": lambda *args: None,
}


def check_devices(func: Function, name: str, tensors: list[Any]) -> bool:
    """Whether the result is on the card."""
    if name.startswith("new"):
        return is_on_card(tensors[0])
    if name in rules.PRODUCTS:  # those of a recurrent network get lengths too
        tensors = [each for each in tensors if each.is_floating_point()] or tensors
    # A scalar may be taken as a number. torch.cat has long skipped an empty list.
    counted = [each for each in tensors if each.ndim and each.shape != (0,) and not each.is_meta]
    if name in rules.ARITHMETIC:
        written = tensors[0] if func.__name__ == f"{name}_" else None
        counted += [each for each in tensors if not each.ndim and (is_on_card(each) or each is written)]
    if name in rules.ONE_DEVICE and len(set(map(is_on_card, counted))) > 1:
        raise faults.two_devices(name, counted)
    return not counted or is_on_card(counted[0])


def operate(func: Function, name: str, args: Any, kwargs: dict[str, Any]) -> Any:
    tensors = tensors_in((*args, *kwargs.values()) if kwargs else args)
    elsewhere = [each for each in tensors if not is_on_card(each)]
    device, source = kwargs.get("device"), args[0] if args else None
    is_made = name in rules.FACTORIES and not (name in rules.CONVERSIONS and torch.is_tensor(source))
    if device is None and is_made:
        device = _device.CURRENT_DEVICE or "cpu"
    if device is not None:
        on_card = is_card(device)
        kwargs = {**kwargs, "device": "cpu"} if on_card else kwargs
    else:
        on_card = len(elsewhere) < len(tensors) and (not elsewhere or check_devices(func, name, tensors))
    if kwargs.get("pin_memory"):
        kwargs = {**kwargs, "pin_memory": False}
    generator = kwargs.get("generator")
    if generator is not None and name in rules.RANDOM and isinstance(generator, CardGenerator) != on_card:
        raise faults.other_generator(on_card)
    if not on_card:
        result = precision.compute_elsewhere(func, name, args, kwargs, tensors)
        return memory.moved(result, False, source) if name in rules.CONVERSIONS else result
    result = precision.compute(func, name, args, kwargs, tensors)
    if name in rules.CONVERSIONS:  # it may share an array's memory
        return memory.moved(result if torch.is_tensor(source) else result.clone(), True, source)
    for each in tensors_in(result[:1] if name in rules.WITH_LENGTHS else (result,)):
        if not any(memory.storage_of(each) is memory.storage_of(given) for given in elsewhere):
            memory.put_on_card(each)
    return result


class Card(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = getattr(func, "__name__", "").strip("_")
        if name == "get":
            name = "." + getattr(func.__self__, "__name__", "")
        if name in rules.ALIKE_EVERYWHERE:
            return func(*args, **kwargs or {})
        if name in SPECIAL:
            return SPECIAL[name](func, *args, **kwargs or {})
        return operate(func, name, args, kwargs or {})
