"""Print one line of JSON about the running Python and its packages, importing none of them."""

import glob
import hashlib
import json
import os
import re
import sys

# The folder's name says all we need, and is ten times quicker to read than its metadata.
METADATA_FOLDER = re.compile(r"([^-]+)-([^-]+)(-.*)?\.(dist|egg)-info")


def installed_packages() -> "dict[str, str]":
    packages: dict[str, str] = {}
    for folder in filter(os.path.isdir, sys.path):
        for match in filter(None, map(METADATA_FOLDER.fullmatch, os.listdir(folder))):
            packages.setdefault(re.sub(r"[_.]+", "-", match[1]).lower(), match[2])
    return dict(sorted(packages.items()))


def build_of(package: str) -> str:
    """Tells two builds of one version apart, by the hashes of their files, whoever installed them."""
    for folder in sys.path:
        for path in glob.glob(f"{glob.escape(folder)}/{package}-*.dist-info/RECORD"):
            with open(path, "rb") as record:
                files = [line.strip() for line in record if line.startswith(f"{package}/".encode())]
            return hashlib.sha256(b"".join(sorted(line for line in files if b",sha" in line))).hexdigest()
    return ""


def main() -> None:
    description = {
        "python_version": sys.version.split()[0],
        "cache_tag": sys.implementation.cache_tag,
        "virtual_env": sys.prefix if sys.prefix != sys.base_prefix else None,
        "packages": installed_packages(),
        "builds": {package: build_of(package) for package in ("torch", "torchvision", "torchaudio")},
    }
    print("\n" + json.dumps(description))


if __name__ == "__main__":
    main()
