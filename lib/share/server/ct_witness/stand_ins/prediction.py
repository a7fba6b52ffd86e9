"""A denoiser that needs no network: the best guess, if pictures were random clouds of colour.

Samplers converge on it as on a trained model: to a picture that depends on the seed, has a real latent's
range, and resembles the first image when little noise was added.
"""

import functools
from typing import Any

import torch

VARIANCE = 0.4
CLOUDS_ACROSS = 2.0
TINT = 0.004


@functools.lru_cache(maxsize=4)
def spectrum(shape: tuple[int, ...]) -> Any:
    """The variance of such pictures at each frequency, laid out as rfftn does."""
    cycles = torch.meshgrid(*(torch.fft.fftfreq(side, 1 / side) for side in shape), indexing="ij")
    power = (CLOUDS_ACROSS**2 + sum(each**2 for each in cycles)) ** -(1.0 + len(shape) / 2)
    return (power * (VARIANCE / power.mean()))[..., : shape[-1] // 2 + 1]


def denoised(model_sampling: Any, x: Any, timestep: Any) -> Any:
    if len(x) % 2 == 0 and torch.equal(*x.chunk(2)):  # once for each prompt
        return torch.cat([denoised(model_sampling, x[: len(x) // 2], timestep)] * 2)
    sigma = timestep.flatten()[:1].float()
    one, zero = torch.ones_like(sigma), torch.zeros_like(sigma)
    signal = float(model_sampling.noise_scaling(sigma, zero.clone(), one))
    noise = float(model_sampling.noise_scaling(sigma, one.clone(), zero))
    shape, axes = tuple(x.shape[2:]), tuple(range(2, x.ndim))
    power = spectrum(shape).to(x.device)
    share = signal * power / (signal**2 * power + noise**2)
    return torch.fft.irfftn(torch.fft.rfftn(x.float(), dim=axes).mul_(share), shape, axes)


def tinted(guess: Any, text: Any) -> Any:
    """A little different for each prompt, since guidance may divide by that difference."""
    if not torch.is_tensor(text) or text.ndim < 3 or len(text) != len(guess) or not text.numel():
        return guess
    features = text[..., torch.arange(guess.shape[1]) % text.shape[-1]]
    tint = features.flatten(1, -2).to(guess).mean(1).tanh()
    return guess.add_(tint.view(*tint.shape, *[1] * (guess.ndim - 2)), alpha=TINT)
