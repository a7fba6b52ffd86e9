"""What torch.cuda says of the card. Whatever is not here goes to the real CUDA, and fails as it does."""

import collections
import functools
from collections.abc import Callable
from typing import Any

import torch

from . import faults, memory
from .memory import Allocation
from .operations import CardGenerator

REAL_GENERATOR = torch.Generator


class PartlyKnown:
    def __getattr__(self, name: str) -> Any:
        raise faults.unknown(name)


class Properties(PartlyKnown):
    """Large, so that ComfyUI offloads nothing; and of a generation without kernels for float8."""

    name, major, minor, total_memory, multi_processor_count = "NVIDIA GPU, simulated", 8, 0, 80 << 30, 108


class Idle(PartlyKnown):
    """A stream, an event or the choice of a device. All work is done by the time that it is asked for."""

    device, cuda_stream = memory.CARD, 0

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __enter__(self) -> "Idle":
        return self

    def ignore(self, *args: Any, **kwargs: Any) -> None:
        pass

    __exit__ = record = synchronize = wait = wait_event = wait_stream = ignore

    def record_event(self, event: Any = None) -> Any:
        return event or Idle()

    def query(self) -> bool:
        return True

    def elapsed_time(self, other: Any) -> float:
        return 1.0


class OfEitherDevice(type(REAL_GENERATOR)):  # type: ignore[misc]
    def __instancecheck__(cls, value: Any) -> bool:
        return isinstance(value, REAL_GENERATOR)


class Generator(REAL_GENERATOR, metaclass=OfEitherDevice):  # type: ignore[misc,valid-type]
    def __new__(cls, device: Any = "cpu") -> Any:
        return CardGenerator() if memory.is_card(device) else REAL_GENERATOR(device)


def forget_peak() -> None:
    Allocation.peak = Allocation.total


def memory_stats() -> dict[str, int]:
    figures = {"current": Allocation.total, "peak": Allocation.peak}
    kinds = ("allocated", "active", "reserved", "requested")
    return collections.Counter(
        {f"{kind}_bytes.all.{when}": figures[when] for kind in kinds for when in figures}
    )


# By the names in torch.cuda, whatever the arguments.
ANSWERS: dict[str, Callable[[], Any]] = {
    "is_available is_bf16_supported is_tf32_supported": lambda: True,
    "is_current_stream_capturing": lambda: False,
    "device_count": lambda: 1,
    "current_device current_device_index utilization": lambda: 0,
    "current_accelerator": lambda: torch.device("cuda"),
    "get_device_properties": Properties,
    "get_device_name": lambda: Properties.name,
    "get_device_capability": lambda: (Properties.major, Properties.minor),
    "get_arch_list": lambda: [f"sm_{Properties.major}{Properties.minor}"],
    "get_allocator_backend": lambda: "native",
    "init set_device set_stream synchronize": lambda: None,
    "empty_cache ipc_collect set_per_process_memory_fraction": lambda: None,
    "current_stream default_stream stream": Idle,
    "memory_allocated memory_reserved": lambda: Allocation.total,
    "max_memory_allocated max_memory_reserved": lambda: Allocation.peak,
    "reset_peak_memory_stats reset_max_memory_allocated": forget_peak,
    "mem_get_info": lambda: (Properties.total_memory - Allocation.total, Properties.total_memory),
    "memory_stats": memory_stats,
    "memory_summary": lambda: "",
    "get_rng_state": torch.get_rng_state,
}
# The card draws the CPU's random numbers.
REPLACEMENTS: dict[str, Any] = {
    "manual_seed manual_seed_all": lambda seed: torch.default_generator.manual_seed(int(seed)) and None,
    "set_rng_state": lambda state, device=None: torch.set_rng_state(state),
    "Stream Event device device_of": Idle,
}


def answer_in(module: Any, names: str, answer: Callable[[], Any]) -> None:
    for name in filter(functools.partial(hasattr, module), names.split()):
        setattr(module, name, functools.wraps(getattr(module, name))(lambda *args, **kwargs: answer()))


def install() -> None:
    for module in (torch.cuda, torch.cuda.memory, getattr(torch, "accelerator", None)):
        for names, answer in ANSWERS.items():
            answer_in(module, names, answer)
    for names, replacement in REPLACEMENTS.items():
        for name in names.split():
            setattr(torch.cuda, name, replacement)
    torch.Generator = Generator
    torch.version.cuda = torch.version.cuda or "12.8"
    answer_in(torch.backends.mps, "is_available", lambda: False)
    answer_in(torch.backends.cudnn, "is_acceptable", lambda: False)
    answer_in(torch.backends.cudnn, "version", lambda: 90100)
    for kernel in ("flash", "efficient", "cudnn"):
        answer_in(torch.backends.cuda, f"can_use_{kernel}_attention", lambda: False)
