"""Questions that our programs put to the witness, under /ct/."""

import asyncio
import functools
import json
import sys
import uuid
from types import SimpleNamespace
from typing import Any

from .guarding import server as guard
from .observing import constructing, digests, facts, gpu, importing, kept_models, leftovers, running, stacks
from .observing.journal import Journal


def add(server: Any) -> None:
    from aiohttp import web

    from .own_weights import lists, uses

    reply = functools.partial(web.json_response, dumps=functools.partial(json.dumps, default=repr))

    async def state(request: Any) -> Any:
        models = getattr(sys.modules.get("comfy.model_management"), "current_loaded_models", ())
        health = {"worker_alive": running.worker_is_alive(), "gpu_failed": gpu.has_failed()}
        loaded = {"models_loaded": len(models), "has_stand_ins": bool(uses.Uses.by_type)}
        return reply({"journals": str(facts.FOLDER), **loaded, **health})

    async def release_vram(request: Any) -> Any:
        gpu.release_memory()
        return reply({})

    async def release_models(request: Any) -> Any:
        return reply(kept_models.release())

    async def where(request: Any) -> Any:
        return reply(stacks.current(Journal.loop))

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
        return reply(failures)

    async def construct(request: Any) -> Any:
        node = sys.modules["nodes"].NODE_CLASS_MAPPINGS[await request.json()]
        # On the worker, too, a constructor finds a running loop that is not the server's.
        return reply(await asyncio.to_thread(asyncio.run, constructing.construct(node)))

    async def validate(request: Any) -> Any:
        """What POST /prompt does, short of queuing."""
        prompt = server.trigger_on_prompt(await request.json())["prompt"]
        if hasattr(server, "node_replace_manager"):
            server.node_replace_manager.apply_replacements(prompt)
        try:
            result = await sys.modules["execution"].validate_prompt(str(uuid.uuid4()), prompt, None)
        except Exception as error:
            return reply({"error": {"message": "validation raised", "details": repr(error)}})
        classes = sys.modules["nodes"].NODE_CLASS_MAPPINGS
        types = {
            str(node.get("class_type")) for node in prompt.values() if isinstance(node, dict)
        } & classes.keys()
        open_ended = [name for name in types if constructing.is_open_ended(classes[name])]
        answer = {"error": result[1], "outputs": result[2], "node_errors": result[3], "graph": prompt}
        return reply({**answer, "open_ended": open_ended})

    async def folders(request: Any) -> Any:
        return reply(lists.folders_of(sys.modules["nodes"].NODE_CLASS_MAPPINGS[await request.json()]))

    async def reading(request: Any) -> Any:
        from .stand_ins.reading import of_node

        return reply(of_node(sys.modules["nodes"].NODE_CLASS_MAPPINGS[await request.json()]))

    async def api_files(request: Any) -> Any:
        from .api.examining import files

        return reply(files(**await request.json()))

    async def api_examine(request: Any) -> Any:
        from .api.examining import examine

        return reply(examine(**await request.json()))

    async def digest_nodes(request: Any) -> Any:
        return reply(digests.of_nodes(**await request.json()))

    async def switch_guard_on(request: Any) -> Any:
        settings = await request.json()
        if settings["for_cases"]:
            importing.note_slow_imports()
            Journal.leftovers = leftovers.Leftovers(sys.modules["nodes"], server)
        return reply({"binds_all": guard.switch_on(settings)})

    server.app.middlewares.append(web.middleware(guard.mark_refusals))
    server.routes.post("/ct/release_vram")(release_vram)
    server.routes.post("/ct/release_models")(release_models)
    server.routes.post("/ct/digests")(digest_nodes)
    server.routes.post("/ct/folders")(folders)
    server.routes.post("/ct/reading")(reading)
    server.routes.post("/ct/api/files")(api_files)
    server.routes.post("/ct/api/examine")(api_examine)
    server.routes.post("/ct/guard")(switch_guard_on)
    server.routes.post("/ct/construct")(construct)
    server.routes.post("/ct/validate")(validate)
    server.routes.get("/ct/state")(state)
    server.routes.get("/ct/stacks")(where)
    server.routes.post("/ct/explain")(explain)
