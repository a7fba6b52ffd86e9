"""Serves the real frontend package, and the little that it asks of an empty server."""

import mimetypes
import os
from pathlib import Path
from urllib.parse import quote

PACKS = Path(__file__).parent / "custom_nodes"
ANSWERS = {
    "/users": {"storage": "server", "migrated": True},
    "/settings": {},
    "/features": {},
    "/i18n": {},
    "/userdata": [],
    "/embeddings": [],
    "/experiment/models": [],
    "/global_subgraphs": {},
    "/node_replacements": {},
    "/workflow_templates": {},
    "/history": {},
    "/jobs": {"jobs": [], "pagination": {"offset": 0, "limit": 200, "total": 0, "has_more": False}},
}


def scripts():
    return {
        f"/extensions/{web.parent.name}/{script.relative_to(web)}": script
        for web in PACKS.glob("*/web")
        for script in sorted(web.rglob("*.*"))
    }


def answer(path):
    """(body, content type or None for JSON), or None."""
    if path == "/extensions":
        return [quote(url) for url in scripts() if url.endswith(".js")], None
    if path in ANSWERS:
        return ANSWERS[path], None
    file = scripts().get(path) or Path(os.environ["REPLAY_FRONTEND"], path.lstrip("/") or "index.html")
    if ".." in path or not file.is_file():
        return None
    return file.read_bytes(), mimetypes.guess_type(file)[0] or "application/octet-stream"
