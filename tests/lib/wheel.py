"""usage: wheel.py INDEX 'NAME VERSION [REQUIREMENT]...'...

Publish tiny wheels in a package index that is a folder.
"""

import sys
import zipfile
from pathlib import Path


def publish(index, name, version, *requirements):
    project = index / name
    project.mkdir(parents=True, exist_ok=True)
    info = f"{name}-{version}.dist-info"
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    files = {
        f"{name}/__init__.py": [f"__version__ = {version!r}"],
        f"{info}/METADATA": metadata + [f"Requires-Dist: {each}" for each in requirements],
        f"{info}/WHEEL": ["Wheel-Version: 1.0", "Root-Is-Purelib: true", "Tag: py3-none-any"],
    }
    files[f"{info}/RECORD"] = [f"{path},," for path in [*files, f"{info}/RECORD"]]
    with zipfile.ZipFile(project / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        for path, lines in files.items():
            wheel.writestr(path, "\n".join(lines) + "\n")
    links = (f'<a href="{each.name}">{each.name}</a>\n' for each in project.glob("*.whl"))
    (project / "index.html").write_text("".join(links))


for wheel in sys.argv[2:]:
    publish(Path(sys.argv[1]), *wheel.split())
