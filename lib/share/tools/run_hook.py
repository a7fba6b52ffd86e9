"""Calls run(ctx) or check(ctx) in a pack's hook. ct-hook describes the run in JSON on stdin."""

import asyncio
import inspect
import json
import runpy
import sys
import time
import traceback
import urllib.error
import urllib.parse
import urllib.request
import uuid
from pathlib import Path
from types import SimpleNamespace
from typing import Any


class Api:
    """ct-hook keeps the deadline of the whole hook."""

    def __init__(self, base_url: str) -> None:
        self.base_url = base_url
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def request(self, path: str, body: Any = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.base_url + path, data, {"Content-Type": "application/json"})
        try:
            return json.load(self.opener.open(request))
        except urllib.error.HTTPError as error:
            raise RuntimeError(
                f"{path} gave HTTP {error.code}: {error.read().decode(errors='replace')}"
            ) from None

    def get_object_info(self) -> Any:
        return self.request("/object_info")

    def get_system_stats(self) -> Any:
        return self.request("/system_stats")

    def queue_prompt(self, workflow: Any) -> str:
        reply = self.request("/prompt", {"prompt": workflow, "client_id": str(uuid.uuid4())})
        if reply.get("node_errors"):
            raise RuntimeError(f"a part of the workflow is invalid: {json.dumps(reply['node_errors'])}")
        return str(reply["prompt_id"])

    def get_history(self, prompt_id: str) -> Any:
        return self.request(f"/history/{urllib.parse.quote(prompt_id)}").get(prompt_id)

    def execute_workflow(self, workflow: Any, timeout: float = 120, **_: Any) -> Any:
        prompt_id, started = self.queue_prompt(workflow), time.monotonic()
        while (entry := self.get_history(prompt_id)) is None:
            if time.monotonic() - started > timeout:
                raise TimeoutError(f"the workflow did not finish within {timeout} s")
            time.sleep(0.05)
        for kind, data in entry["status"]["messages"]:
            if kind in ("execution_error", "execution_interrupted"):
                raise RuntimeError(f"{data.get('node_type')}: {data.get('exception_message', kind).strip()}")
        return entry


def make_context(run: dict[str, Any]) -> SimpleNamespace:
    paths = {name: Path(path) if path else None for name, path in run["paths"].items()}
    return SimpleNamespace(
        node_dir=Path(run["node_dir"]),
        output_base=Path(run["output_base"]),
        log=print,
        paths=SimpleNamespace(**paths),
        registered_nodes=tuple(run["nodes"]),
        server=SimpleNamespace(base_url=run["url"]),
        api=Api(run["url"]),
    )


def call_hook(run: dict[str, Any]) -> None:
    sys.path[0] = str(Path(run["hook"]).parent)
    names = runpy.run_path(run["hook"], run_name="ct_hook")
    hook = names.get("run") or names.get("check")
    if not callable(hook):
        sys.exit("the hook defines neither run(ctx) nor check(ctx)")
    result = hook(make_context(run))
    if inspect.iscoroutine(result):
        result = asyncio.run(result)
    if inspect.isgenerator(result) or inspect.isasyncgen(result):
        sys.exit("the hook yields, so its code did not run; return instead")
    if result is False:
        sys.exit("the hook returned False")


if __name__ == "__main__":
    try:
        call_hook(json.load(sys.stdin))
    except Exception as error:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [f for f in report.stack if f.filename != __file__ and "runpy" not in f.filename]
        sys.exit("".join(report.format()).rstrip())
