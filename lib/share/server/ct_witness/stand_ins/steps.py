"""Which of a sampler's steps go through the network."""

from contextvars import ContextVar
from typing import Any

from ..observing.cases import Case
from . import cuts, threads

REAL_STEPS = 3


class Sampling:
    """One run of a sampler. The first, middle and last step are real; in a variation only the first."""

    def __init__(self, sigmas: list[float], batch: int, limits: cuts.Limits) -> None:
        self.sigmas, self.batch, self.limits = sigmas, batch, limits
        self.steps = max(1, len(sigmas) - 1)
        self.planned = sorted({n * (self.steps - 1) // (REAL_STEPS - 1) for n in range(REAL_STEPS)})
        if Case.is_abridged:
            self.planned = [0]
        self.real_sigmas: set[float] = set()
        self.is_real = True
        self.step = 0
        self.has_small_control = False
        self.failed_tries = 0  # each cuts the network's inputs less than the one before

    def reach(self, timestep: Any) -> None:
        """Goes by the nearest sigma, since samplers also ask between their steps, or shift them."""
        sigma = float(timestep.flatten()[0])
        self.step = min(range(self.steps), key=lambda step: abs(self.sigmas[step] - sigma))
        if self.planned and self.step >= self.planned[0] and sigma not in self.real_sigmas:
            self.planned.pop(0)
            self.real_sigmas.add(sigma)
        self.is_real = sigma in self.real_sigmas

    def progress(self) -> float:
        """The share of the noise that this step removes."""
        now, following = self.sigmas[self.step], self.sigmas[min(self.step + 1, len(self.sigmas) - 1)]
        return abs(now - following) / max(now, following, 1e-6)


CURRENT: ContextVar[Sampling | None] = ContextVar("sampling", default=None)


def sample(limits: cuts.Limits, executor: Any, *args: Any, **kwargs: Any) -> Any:
    """A SAMPLER_SAMPLE wrapper."""
    _guider, sigmas, _extra_args, _callback, noise, *_ = args
    sampling = Sampling(sigmas.tolist(), len(noise), limits)
    outer = CURRENT.set(sampling)
    try:
        with threads.only_one():
            return executor(*args, **kwargs)
    finally:
        CURRENT.reset(outer)
        if len(sampling.real_sigmas) < sampling.steps:
            cuts.record(f"{len(sampling.real_sigmas)} of {sampling.steps} steps went through the network")


def prepare_state(patcher: Any, timestep: Any, *args: Any) -> None:
    """An ON_PREPARE_STATE callback. It comes before the ControlNets, which are not told the sigma."""
    if sampling := CURRENT.get():
        sampling.reach(timestep)
