"""usage: wheel.py INDEX 'NAME VERSION [REQUIREMENT]...'...

Publish tiny wheels in a package index that is a folder.
"""

import base64
import hashlib
import importlib.util
import sys
import zipfile
from pathlib import Path


def record_line(path, lines):
    content = ("\n".join(lines) + "\n").encode()
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    return f"{path},sha256={digest},{len(content)}"


def publish(index, name, version, *requirements):
    project = index / name.replace("_", "-")
    project.mkdir(parents=True, exist_ok=True)
    info = f"{name}-{version}.dist-info"
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    files = {
        f"{name}/__init__.py": [f"__version__ = {version!r}", f"# built for {index.name}"],
        f"{info}/METADATA": metadata + [f"Requires-Dist: {each}" for each in requirements],
        f"{info}/WHEEL": ["Wheel-Version: 1.0", "Root-Is-Purelib: true", "Tag: py3-none-any"],
    }
    if name == "torch":
        files["torch/__init__.py"] += [
            "import os",
            "class version: cuda = None",
            "class cuda: is_available = lambda: 'NO_GPU' not in os.environ",
        ]
    if name == "comfyui_frontend_package":
        files[f"{name}/static/index.html"] = [version]
    if name == "heavy":
        files["heavy/library.so"] = ["x" * 3_000_000]
    if name == "pip":  # ct-install reads requirements with pip's parser
        files["pip/__init__.py"].append(
            f"__path__ += {importlib.util.find_spec('pip').submodule_search_locations!r}"
        )
    files[f"{info}/RECORD"] = [*(record_line(*file) for file in files.items()), f"{info}/RECORD,,"]
    with zipfile.ZipFile(project / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        for path, lines in files.items():
            wheel.writestr(path, "\n".join(lines) + "\n")
    links = (f'<a href="{each.name}">{each.name}</a>\n' for each in project.glob("*.whl"))
    (project / "index.html").write_text("".join(links))


for wheel in sys.argv[2:]:
    publish(Path(sys.argv[1]), *wheel.split())
