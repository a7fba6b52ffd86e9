"""Questions that our programs put to the witness, under /ct/."""

import sys
from types import SimpleNamespace
from typing import Any

from . import facts, running


def add(server: Any) -> None:
    from aiohttp import web

    async def state(request: Any) -> Any:
        models = getattr(sys.modules.get("comfy.model_management"), "current_loaded_models", ())
        return web.json_response({"worker_alive": running.worker_is_alive(), "models_loaded": len(models)})

    async def explain(request: Any) -> Any:
        """Why ComfyUI cannot describe these nodes, by asking its own handler."""
        describe = next(
            r.handler for r in server.routes if getattr(r, "path", "") == "/object_info/{node_class}"
        )
        failures = {}
        for name in await request.json():
            try:
                await describe(SimpleNamespace(match_info={"node_class": name}))
            except Exception as error:
                failures[name] = facts.describe(error)
        return web.json_response(failures)

    server.routes.get("/ct/state")(state)
    server.routes.post("/ct/explain")(explain)
