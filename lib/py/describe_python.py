"""Print one line of JSON about the running Python and its packages, importing none of them."""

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


def main() -> None:
    description = {
        "python_version": sys.version.split()[0],
        "cache_tag": sys.implementation.cache_tag,
        "virtual_env": sys.prefix if sys.prefix != sys.base_prefix else None,
        "packages": installed_packages(),
    }
    print("\n" + json.dumps(description))


if __name__ == "__main__":
    main()
