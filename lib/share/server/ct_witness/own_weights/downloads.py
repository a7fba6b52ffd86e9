"""Plain downloads of weights. Each function is given the real one first, which gets all other requests."""

import email.message
import io
import os
import urllib.request
import urllib.response
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from ..outlines import names
from ..outlines.text import SUFFIX
from ..stand_ins.stubs import Stub
from . import placing, settings, sources, uses
from .hub_requests import Answer

Real = Callable[..., Any]


def content_of(name: str, url: str, answer: Answer, hands_over_bytes: bool = False) -> Stub | Path:
    """The real file, or a stub."""
    if answer.path and not answer.path.name.endswith(SUFFIX):
        return answer.path
    stub = Stub(name=name, url=url, outline=str(answer.path or ""))
    if names.is_program(name):
        raise placing.refuse(placing.use_of(stub), answer.why)
    placing.begin_download(placing.use_of(stub), hands_over_bytes)
    uses.note_given(placing.use_of(stub))
    return stub


def download_url_to_file(real: Real, url: str, dst: Any, *args: Any, **kwargs: Any) -> Any:
    """torch.hub's. It would check a digest."""
    name = next(filter(names.is_model, (sources.name_in(url), os.path.basename(dst))), None)
    if not name or not (allowed := settings.in_prompt()):
        return real(url, dst, *args, **kwargs)
    content = content_of(name, url, sources.find_download(name, url, allowed))
    target = Path(os.path.abspath(os.path.expanduser(dst)))
    return placing.put(target, content if placing.may_hold_stand_in(target) else Stub(name=name, url=url))


def answer_to(method: str, url: str) -> tuple[IO[bytes], dict[str, str]] | None:
    name = sources.name_in(url)
    is_download = method in ("GET", "HEAD") and url.startswith("http") and names.is_model(name)
    if not is_download or not (allowed := settings.in_prompt()):
        return None
    content = content_of(name, url, sources.find_download(name, url, allowed), hands_over_bytes=True)
    body: IO[bytes] = content.open("rb") if isinstance(content, Path) else io.BytesIO(content.to_bytes())
    size = body.seek(0, os.SEEK_END)
    body.seek(0 if method == "GET" else size)
    return body, {"Content-Length": str(size), "Content-Type": "application/octet-stream"}


def urllib_open(real: Real, self: Any, fullurl: Any, data: Any = None, *args: Any, **kwargs: Any) -> Any:
    is_text = isinstance(fullurl, str)
    url = fullurl if is_text else fullurl.full_url
    answer = None if data is not None else answer_to("GET" if is_text else fullurl.get_method(), url)
    if not answer:
        return real(self, fullurl, data, *args, **kwargs)
    headers = email.message.Message()
    for name, value in answer[1].items():
        headers[name] = value
    response = urllib.response.addinfourl(answer[0], headers, url, 200)
    vars(response).update(getheader=headers.get, length=int(headers["Content-Length"]), reason="OK")
    return response


def requests_send(real: Real, self: Any, request: Any, *args: Any, **kwargs: Any) -> Any:
    if not (answer := answer_to(request.method, request.url)):
        return real(self, request, *args, **kwargs)
    import urllib3

    raw = urllib3.HTTPResponse(*answer, 200, preload_content=False, request_method=request.method)
    return self.build_response(request, raw)
