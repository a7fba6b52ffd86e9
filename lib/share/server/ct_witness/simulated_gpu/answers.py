"""What torch.cuda says of the card. Whatever is not here goes to the real CUDA, and fails as it does."""

import collections
import functools
import types
from collections.abc import Callable
from typing import Any

import torch

from . import memory
from .memory import Allocation
from .operations import CardGenerator

# Large, so that ComfyUI offloads nothing; and of a generation without kernels for float8.
PROPERTIES = types.SimpleNamespace(
    name="NVIDIA GPU, simulated", major=8, minor=0, total_memory=80 << 30, multi_processor_count=108
)
REAL_GENERATOR = torch.Generator


class Idle:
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


# By the names in torch.cuda, whatever the arguments.
ANSWERS: dict[str, Callable[[], Any]] = {
    "is_available is_bf16_supported is_tf32_supported": lambda: True,
    "is_current_stream_capturing": lambda: False,
    "device_count": lambda: 1,
    "current_device current_device_index utilization": lambda: 0,
    "current_accelerator": lambda: torch.device("cuda"),
    "get_device_properties": lambda: PROPERTIES,
    "get_device_name": lambda: PROPERTIES.name,
    "get_device_capability": lambda: (PROPERTIES.major, PROPERTIES.minor),
    "get_arch_list": lambda: [f"sm_{PROPERTIES.major}{PROPERTIES.minor}"],
    "get_allocator_backend": lambda: "native",
    "init set_device synchronize empty_cache ipc_collect set_per_process_memory_fraction": lambda: None,
    "current_stream default_stream stream": Idle,
    "memory_allocated memory_reserved": lambda: Allocation.total,
    "max_memory_allocated max_memory_reserved": lambda: Allocation.peak,
    "reset_peak_memory_stats reset_max_memory_allocated": forget_peak,
    "mem_get_info": lambda: (PROPERTIES.total_memory - Allocation.total, PROPERTIES.total_memory),
    "memory_stats": lambda: collections.defaultdict(lambda: Allocation.total),
    "memory_summary": lambda: "",
    "get_rng_state": torch.get_rng_state,
}
# The card draws the CPU's random numbers.
REPLACEMENTS: dict[str, Any] = {
    "manual_seed manual_seed_all": lambda seed: torch.default_generator.manual_seed(int(seed)) and None,
    "set_rng_state": lambda state, device=None: torch.set_rng_state(state),
    "Stream Event device device_of": Idle,
}


def whatever_the_arguments(answer: Callable[[], Any], real: Any) -> Any:
    return functools.wraps(real)(lambda *args, **kwargs: answer())


def install() -> None:
    for module in filter(None, (torch.cuda, torch.cuda.memory, getattr(torch, "accelerator", None))):
        for names, answer in ANSWERS.items():
            for name in vars(module).keys() & names.split():
                setattr(module, name, whatever_the_arguments(answer, getattr(module, name)))
    for names, replacement in REPLACEMENTS.items():
        for name in names.split():
            setattr(torch.cuda, name, replacement)
    torch.Generator = Generator
    # From 13 on, ComfyUI takes native kernels of its own.
    torch.version.cuda = "12.8"
    torch.backends.mps.is_available = lambda: False
    torch.backends.cudnn.is_acceptable = lambda tensor: False
    for kernel in ("flash", "efficient", "cudnn"):
        setattr(torch.backends.cuda, f"can_use_{kernel}_attention", lambda *args, **kwargs: False)
    torch.backends.cudnn.version = lambda: 90100
