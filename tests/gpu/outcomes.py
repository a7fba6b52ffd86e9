"""outcomes.py cuda|fake|simulated [PART PARTS]: how torch's operators end on that card, as lines of JSON.

Each operator gets some of torch's own sample inputs, with its tensors on other devices and in other dtypes.
"""

import contextlib
import itertools
import json
import sys
import warnings
from pathlib import Path

import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._pytree import tree_leaves, tree_map

SAMPLES_SEEN = 60
SAMPLES_TRIED = 5
MOST_TENSORS = 4


def tensors_in(value):
    return [each for each in tree_leaves(value) if torch.is_tensor(each)]


def samples_of(op):
    """Those that differ in which of their arguments are tensors, and which of these are scalars."""
    dtypes = [each for each in (torch.float32, torch.int64) if each in op.supported_dtypes("cpu")]
    found = {}
    with contextlib.suppress(Exception):
        for sample in itertools.islice(op.sample_inputs("cpu", dtypes[0]), SAMPLES_SEEN):
            call = (sample.input, *sample.args), sample.kwargs
            if all(each.numel() and each.layout == torch.strided for each in tensors_in(call)):
                form = [each.ndim > 0 for each in tensors_in(call)], sample.kwargs.get("mode")
                found.setdefault(repr(form), call)
    return list(found.values())[:SAMPLES_TRIED]


def trials(count, tries_dtypes):
    """Each is its name, and a device and a dtype for each tensor."""
    yield "card", [("cuda", None)] * count
    for odd in range(min(count, MOST_TENSORS) if count > 1 else 0):
        for one, rest in (("cpu", "cuda"), ("cuda", "cpu"))[: count - 1]:
            yield f"{one}:{odd}", [(one if i == odd else rest, None) for i in range(count)]
    for prefix in ("", "autocast ") if tries_dtypes and count else ():
        yield f"{prefix}float16", [("cuda", torch.float16)] * count
        if count > 1:
            yield f"{prefix}float16:0", [("cuda", torch.float16)] + [("cuda", None)] * (count - 1)
            yield f"{prefix}float32:0", [("cuda", None)] + [("cuda", torch.float16)] * (count - 1)
    if tries_dtypes and count:
        yield "bfloat16", [("cuda", torch.bfloat16)] * count
        yield "autocast float32", [("cuda", None)] * count


def outcome(function, call, trial, places):
    remaining = iter(places)

    def placed(value):
        if not torch.is_tensor(value):
            return value
        device, dtype = next(remaining)
        dtype = dtype if value.dtype == torch.float32 else None
        if sys.argv[1] == "fake":
            return torch.empty(value.shape, device=device, dtype=dtype or value.dtype)
        return value.to(device, dtype, copy=True)

    try:
        args, kwargs = tree_map(placed, call)
        kwargs = {**kwargs, "device": "cuda"} if "device" in kwargs else kwargs
        with torch.autocast("cuda") if "autocast" in trial else contextlib.nullcontext():
            results = tensors_in(function(*args, **kwargs))[:1]
        return {"gave": [[each.device.type, str(each.dtype)] for each in results]}
    except Exception as error:
        return {"raised": True, "fault": hasattr(error, "ct_fault")}


def print_outcomes(op):
    variants = [(op.full_name, op.op)] + [(f"{op.full_name}_", op.inplace_variant)] * bool(op.inplace_variant)
    for (name, function), call in itertools.product(variants, samples_of(op)):
        shapes = [list(each.shape) for each in tensors_in(call)]
        for trial, places in trials(len(shapes), sys.argv[1] != "fake"):
            with FakeTensorMode() if sys.argv[1] == "fake" else contextlib.nullcontext():
                seen = outcome(function, call, trial, places)
            print(
                json.dumps({"trial": f"{name} {shapes} {call[1].get('mode', '')} {trial}", **seen}),
                flush=True,
            )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    if sys.argv[1] == "simulated":
        sys.path.insert(0, str(Path(__file__).parents[2] / "lib/share/server"))
        from ct_witness.simulated_gpu import start

        start.simulate()
    part, parts = map(int, sys.argv[2:] or (0, 1))
    for each in op_db[part::parts]:
        print_outcomes(each)
