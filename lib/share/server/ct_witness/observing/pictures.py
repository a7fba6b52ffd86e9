"""A picture of a case's input or output, for the report. Its name follows from its pixels."""

import hashlib
import importlib
import sys
from pathlib import Path
from typing import Any

from . import facts

FOLDER = facts.FOLDER / "pictures"
LONGEST_SIDE = 256
MOST_FRAMES = 3
LATENT_SPREAD = 6
SOUND_SIZE = (64, 256)


def of_sound(waveform: Any) -> Any:
    torch = sys.modules["torch"]
    loudness = torch.nn.functional.adaptive_max_pool1d(waveform[:1, :1].abs(), SOUND_SIZE[1])
    heights = torch.linspace(-1, 1, SOUND_SIZE[0]).abs().view(1, -1, 1)
    return (heights <= loudness + 1 / SOUND_SIZE[0]).float()[..., None]


def frames_of(tensor: Any, key: str | None) -> Any:
    """[frames, height, width, channels] from 0 to 1, or None. The key is that of a latent or a sound."""
    if key == "waveform" and tensor.dim() == 3:
        return of_sound(tensor.float())
    if key == "samples" and tensor.dim() in (4, 5) and tensor.shape[1] >= 3:
        colours = tensor[:, :3].movedim(1, -1)
        return colours.reshape(-1, *colours.shape[-3:])[:MOST_FRAMES].float() / LATENT_SPREAD + 0.5
    if key is None and tensor.dim() == 4 and tensor.shape[3] in (1, 3, 4):
        return tensor[:MOST_FRAMES].float()
    if key is None and tensor.dim() in (2, 3):
        return tensor.reshape(-1, *tensor.shape[-2:], 1)[:MOST_FRAMES].float()
    return None


def save(tensor: Any, key: str | None) -> str | None:
    torch = sys.modules["torch"]
    frames = frames_of(tensor, key)
    if frames is None:
        return None
    if (longest := max(frames.shape[1:3])) > LONGEST_SIDE:
        size = [max(1, side * LONGEST_SIDE // longest) for side in frames.shape[1:3]]
        frames = torch.nn.functional.interpolate(frames.movedim(-1, 1), size, mode="area").movedim(1, -1)
    pixels = (torch.cat(list(frames), 1).nan_to_num().clamp(0, 1) * 255).round().byte().squeeze(2).numpy()
    name = hashlib.sha1(repr(pixels.shape).encode() + pixels.tobytes()).hexdigest()[:16] + ".png"
    if not (FOLDER / name).exists():
        FOLDER.mkdir(exist_ok=True)
        importlib.import_module("PIL.Image").fromarray(pixels).save(FOLDER / name, compress_level=1)
    return name


def load(shown: dict[str, str]) -> Any:
    """A picture that a node has saved, as an IMAGE; None for another file."""
    if not shown["filename"].lower().endswith((".png", ".jpg", ".jpeg", ".webp")):
        return None
    folder = sys.modules["folder_paths"].get_directory_by_type(shown.get("type", "output"))
    with importlib.import_module("PIL.Image").open(
        Path(folder, shown.get("subfolder", ""), shown["filename"])
    ) as file:
        return sys.modules["torch"].from_numpy(sys.modules["numpy"].array(file.convert("RGB")))[None] / 255
