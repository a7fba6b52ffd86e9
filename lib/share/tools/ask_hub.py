"""usage: ask_hub.py CACHE ANSWERS MEGABYTES

Fetches from the hub for a server that may be under the guard. Each line of input is [id, HubFile].
"""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "server"))

from ct_witness.outlines.names import HubFile
from ct_witness.outlines.text import Refused


def answer(file: HubFile, cache: str, largest_whole: float) -> dict[str, str]:
    try:
        from ct_witness.outlines import hub
    except ImportError:
        return {"end": "Unreachable", "why": "is on the hub, for which this Python has no client"}
    try:
        if not file.is_well_formed():
            raise Refused("is no name on the hub")
        if not file.is_folder:
            hub.fetch(file, file.below(cache), largest_whole)
            return {}
        listed = hub.files_in(file)
        with hub.published(file.below(cache) / ".files") as stream:
            stream.write(json.dumps(listed).encode())
        return {}
    except (Refused, OSError) as error:
        return {"end": type(error).__name__, "why": str(error)}


def main(cache: str, answers: str, megabytes: str) -> None:
    for line in sys.stdin:
        name, fields = json.loads(line)
        path = Path(answers, Path(name).name)
        draft = path.with_suffix(".draft")
        draft.write_text(json.dumps(answer(HubFile(*fields), cache, float(megabytes) * 1e6)))
        draft.replace(path)


if __name__ == "__main__":
    main(*sys.argv[1:])
