"""A weight of any shape that is one number, and stays so through the casts and merges of a model's life."""

from collections.abc import Callable
from typing import Any

import torch

from . import layers

# Functions by name. Any other sees an ordinary tensor with strides of 0, and may make a full copy of it.
COPYING = {"to", "type", "type_as", "float", "half", "bfloat16", "double", "cpu", "cuda", "pin_memory"}
COPYING |= {"clone", "contiguous", "empty_like", "zeros_like", "ones_like"}
ARITHMETIC = {"add", "sub", "mul", "div", "neg", "abs", "lerp", "clamp", "nan_to_num"}
ARITHMETIC |= {"__rsub__", "__rdiv__", "__truediv__"}
IN_PLACE = {f"{name}_" for name in (*ARITHMETIC, "copy", "fill", "zero", "normal", "uniform")}
IN_PLACE |= {"__iadd__", "__isub__", "__imul__", "__idiv__", "__itruediv__"}
# These only serve to initialise a network, and one number cannot take them.
IGNORED = {"erfinv_", "masked_fill_", "index_put_", "__setitem__"}


class Weight(torch.Tensor):  # type: ignore[misc]
    def __new__(cls, data: Any, requires_grad: bool = False, **attributes: Any) -> Any:
        """Loaders make a parameter's successor by calling its class."""
        return torch.nn.Parameter(data, requires_grad=False)

    @classmethod
    def __torch_function__(cls, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, kwargs = getattr(func, "__name__", ""), kwargs or {}
        with torch._C.DisableTorchFunctionSubclass():
            if name in layers.BY_NAME and len(args) > 1 and is_weight(args[1]):
                return layers.BY_NAME[name](func, *args, **kwargs)
            if getattr(func, "__module__", None) == "torch.nn.init":
                return kwargs["tensor"]
            if name != "__get__" and args and is_weight(args[0]):
                if name in IGNORED:
                    return args[0]
                if name in COPYING:
                    return copied(func, *args, **kwargs)
                if name in IN_PLACE:
                    return changed(func, *args, **kwargs)
                if name in ARITHMETIC and all(isinstance(each, (Weight, int, float)) for each in args):
                    return computed(func, *args, **kwargs)
            return kept(func(*args, **kwargs))

    def detach(self) -> Any:
        """A short cut, as merging two models asks for the whole state dict once for each weight."""
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        twin = self.clone()
        twin.__dict__.update(self.__dict__)  # where torch notes that it is a parameter
        return twin


def filled(number: Any, shape: Any) -> Any:
    return number.expand(shape).as_subclass(Weight)


def single(weight: Any) -> Any:
    """A view of the one number, with as many dimensions as the weight."""
    return weight.as_strided((1,) * weight.ndim, (1,) * weight.ndim)


def is_one_number(tensor: Any) -> bool:
    return all(size == 1 or not step for size, step in zip(tensor.shape, tensor.stride(), strict=True))


def is_weight(value: Any) -> bool:
    """One whose data has been replaced by real values keeps its class."""
    return isinstance(value, Weight) and is_one_number(value)


def kept(result: Any) -> Any:
    """A slice or other view of a weight is a weight."""
    if type(result) is tuple:
        return tuple(map(kept, result))
    if type(result) is not torch.Tensor or result.numel() < 2:
        return result
    return result.as_subclass(Weight) if is_one_number(result) else result


def copied(func: Callable[..., Any], weight: Any, *args: Any, **kwargs: Any) -> Any:
    number = single(weight)
    result = func(number, *args, **kwargs)
    if result is number:
        return weight
    return filled(result, weight.shape) if torch.is_tensor(result) else result


def computed(func: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    shape = torch.broadcast_shapes(*(each.shape for each in args if isinstance(each, Weight)))
    return filled(
        func(*(single(each) if isinstance(each, Weight) else each for each in args), **kwargs), shape
    )


def changed(func: Callable[..., Any], weight: Any, *args: Any, **kwargs: Any) -> Any:
    """Of a real tensor, such as a LoRA's, only the mean is taken in."""

    def reduced(operand: Any) -> Any:
        if not torch.is_tensor(operand):
            return operand
        operand.expand(weight.shape)  # refuses a shape that does not fit
        return single(operand) if isinstance(operand, Weight) else operand.float().mean()

    func(single(weight), *map(reduced, args), **kwargs)
    return weight
