"""What one prompt does to the GPU, kept apart from the next. Nothing here starts CUDA."""

import contextlib
import gc
import sys
from typing import Any


def cuda_in_use() -> Any:
    cuda = getattr(sys.modules.get("torch"), "cuda", None)
    return cuda if cuda and cuda.is_initialized() else None


def await_kernels() -> None:
    """A kernel's error is raised by some later call, which might be another node's."""
    if cuda := cuda_in_use():
        cuda.synchronize()


def has_failed() -> bool:
    """After an error in a kernel, every use of CUDA fails for as long as the process lasts."""
    try:
        await_kernels()
    except RuntimeError:
        return True
    return False


def forget_peak() -> None:
    if cuda := cuda_in_use():
        with contextlib.suppress(RuntimeError):  # a pack's own allocator may keep no statistics
            cuda.reset_peak_memory_stats()


def account() -> dict[str, Any]:
    """The peak is that of torch's allocator, which misses no moment but knows only of tensors."""
    if has_failed():
        return {"gpu_failed": True}
    if cuda := cuda_in_use():
        with contextlib.suppress(RuntimeError):
            return {"vram_peak_bytes": cuda.max_memory_reserved()}
    return {}


def release_memory() -> None:
    """torch keeps what tensors have freed, and ComfyUI has it give that back only every 10 seconds."""
    if cuda := cuda_in_use():
        gc.collect()
        cuda.synchronize()
        cuda.empty_cache()
