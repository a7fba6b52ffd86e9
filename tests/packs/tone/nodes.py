import os

import folder_paths
import torch

PITCH = int(os.environ.get("TONE_PITCH", "440"))


class Tone:
    RETURN_TYPES = ("AUDIO", "IMAGE", "STRING")
    FUNCTION = "run"
    CATEGORY = "tone"

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {}}

    def run(self):
        wave = torch.sin(torch.arange(44100) * (2 * torch.pi * PITCH / 44100)) / 2
        frames = torch.linspace(0, 1, 4 * 32 * 48 * 3).reshape(4, 32, 48, 3)
        place = f"{self} in {folder_paths.get_output_directory()}"
        return {"waveform": wave[None, None], "sample_rate": 44100}, frames, place
