"""Patches ComfyUI, and installs packages on import and as it runs. polite is its healthy twin."""

import subprocess
import sys

from . import patches  # noqa: F401


def install(package):
    subprocess.run([sys.executable, "-m", "pip", "install", "--no-deps", package], check=True)


class Installer:
    RETURN_TYPES = ()
    FUNCTION = "run"
    OUTPUT_NODE = True

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"package": ("STRING", {})}}

    def run(self, package):
        if package:
            install(package)
        return ()


install("cowsay==6.1")
NODE_CLASS_MAPPINGS = {"Installer": Installer}
