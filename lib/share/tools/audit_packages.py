"""Print one line of JSON: the requirements of ComfyUI's that an environment does not meet, and the
line of a pack's requirements that made each package change.

The question comes on stdin. The base environment's Python runs this, since its pip is intact.
"""

import json
import re
import sys
import sysconfig
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import Any

from pip._vendor.packaging.requirements import Requirement
from pip._vendor.packaging.utils import canonicalize_name

INCLUDE = re.compile(r"(?:-[rc]|--requirement|--constraint)[\s=]*(.+)")
TRAILER = re.compile(r"(^|\s)(#|--hash|\\$).*")


@dataclass
class Need:
    """A requirement, with the line of a file and the packages through which it came about."""

    requirement: Requirement
    file: Path
    line: int
    text: str
    through: tuple[str, ...] = ()

    @cached_property
    def name(self) -> str:
        return str(canonicalize_name(self.requirement.name))

    def admits(self, version: str) -> bool:
        try:
            return bool(self.requirement.specifier.contains(version, prereleases=True))
        except ValueError:  # not a version by today's rules
            return not self.requirement.specifier

    def __str__(self) -> str:
        url = self.requirement.url
        return f"{self.name} @ {url}" if url else f"{self.name}{self.requirement.specifier}"


def parse(text: str, extras: set[str]) -> Requirement | None:
    """None for what is not a requirement, or does not apply here."""
    try:
        requirement = Requirement(text)
        marker = requirement.marker
        applies = not marker or any(marker.evaluate({"extra": extra}) for extra in {"", *extras})
    except ValueError:
        return None
    return requirement if applies else None


class Environment:
    def __init__(self, venv: str) -> None:
        folders = [
            sysconfig.get_path(k, vars={"base": venv, "platbase": venv}) for k in ("purelib", "platlib")
        ]
        found = ((each.metadata["Name"], each) for each in distributions(path=list(set(folders))))
        self.installed: dict[str, Distribution] = {canonicalize_name(n): each for n, each in found if n}

    def named(self, text: str, folder: Path) -> str:
        """A line that is only a URL or a path gets the name of what was installed from there."""
        place = re.sub(r"^(-e|--editable)[\s=]*", "", text)
        for name, package in self.installed.items():
            url = json.loads(package.read_text("direct_url.json") or "{}").get("url")
            if url and (url in place or url.rstrip("/") == (folder / place).resolve().as_uri()):
                return f"{name} @ {url}"
        return text

    def read(self, file: Path, seen: set[Path]) -> Iterator[Need]:
        if file in seen or not file.is_file():
            return
        seen.add(file)
        content = file.read_bytes()
        for number, line in enumerate(
            content.decode(json.detect_encoding(content), "replace").splitlines(), 1
        ):
            text = TRAILER.sub("", line).strip()
            if include := INCLUDE.fullmatch(text):
                yield from self.read((file.parent / include[1]).resolve(), seen)
                continue
            requirement = None if text.endswith(".whl") and "@" not in text else parse(text, set())
            if text and (requirement := requirement or parse(self.named(text, file.parent), set())):
                yield Need(requirement, file, number, text)

    def needs(self, file: Path) -> list[Need]:
        """All that a file asks for, directly or not, the most direct first."""
        waiting, needs, opened = deque(self.read(file, set())), [], set()
        while waiting:
            need = waiting.popleft()
            needs.append(need)
            key = (need.name, frozenset(need.requirement.extras))
            if key in opened or need.name not in self.installed:
                continue
            opened.add(key)
            for text in self.installed[need.name].requires or ():
                if requirement := parse(text, need.requirement.extras):
                    through = (*need.through, need.name)
                    waiting.append(Need(requirement, need.file, need.line, need.text, through))
        return needs

    def unmet(self, file: Path) -> list[dict[str, Any]]:
        return [
            {"package": need.name, "requirement": str(need), "through": need.through}
            for need in self.needs(file)
            if need.name not in self.installed or not need.admits(self.installed[need.name].version)
        ]


def forcing_need(name: str, needs: list[Need], old: dict[str, str]) -> Need | None:
    """What ruled out the old version; or, if that came with another package's change, what forced that."""
    for need in needs:
        if need.name == name and name in old and (need.requirement.url or not need.admits(old[name])):
            others = {other: version for other, version in old.items() if other != name}
            moved = [parent for parent in reversed(need.through) if parent in others]
            # A parent that nothing forced only followed, as torchvision follows torch.
            if cause := forcing_need(moved[0], needs, others) if moved else need:
                return cause
    return None


def responsible_need(name: str, needs: list[Need], old: dict[str, str]) -> Need | None:
    """A package that nothing ruled out has moved to fit one that it needs."""
    suspects = [name, *(need.name for need in needs if need.through[-1:] == (name,))]
    causes = (forcing_need(suspect, needs, old) for suspect in suspects)
    return next(filter(None, causes), None) or next((need for need in needs if need.name == name), None)


def causes(environment: Environment, file: Path, old: dict[str, str]) -> dict[str, Any]:
    needs = environment.needs(file)
    return {
        name: {
            "file": str(
                need.file.relative_to(file.parent) if need.file.is_relative_to(file.parent) else need.file
            ),
            "line": need.line,
            "text": need.text,
            "needs": str(need) if need.through else None,
        }
        for name in old
        if (need := responsible_need(name, needs, old))
    }


def main() -> None:
    question = json.load(sys.stdin)
    environment = Environment(question["venv"])
    file, old = question["pack_requirements"], question["old_versions"]
    answer = {
        "unmet": environment.unmet(Path(question["comfyui_requirements"])),
        "causes": causes(environment, Path(file).resolve(), old) if file else {},
    }
    print("\n" + json.dumps(answer))


if __name__ == "__main__":
    main()
