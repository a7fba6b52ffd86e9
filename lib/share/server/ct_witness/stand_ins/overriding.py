"""Wraps a method of one object, and leaves its class, which real models share, as it is."""

import functools
import weakref
from collections.abc import Callable
from typing import Any

from . import threads


class Override:
    """Holds its owner weakly: ComfyUI reports a model that only the cycle collector can free as a leak."""

    def __init__(self, owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
        self.owner, self.__name__, self.wrapper = weakref.ref(owner), name, wrapper

    @property
    def __wrapped__(self) -> Any:
        owner = self.owner()
        return getattr(type(owner), self.__name__).__get__(owner)

    @property
    def __func__(self) -> Any:
        return self.__wrapped__.__func__

    @property
    def __self__(self) -> Any:
        return self.owner()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        with threads.only_one():
            return self.wrapper(self.__wrapped__, *args, **kwargs)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Override":
        return Override(memo.get(id(self.owner()), self.owner()), self.__name__, self.wrapper)


def override(owner: Any, name: str, wrapper: Callable[..., Any], *leading: Any) -> None:
    """The wrapper is called with the leading arguments, the real method, and the caller's arguments."""
    setattr(owner, name, Override(owner, name, functools.partial(wrapper, *leading)))
