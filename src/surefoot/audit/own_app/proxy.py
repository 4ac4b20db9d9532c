"""A loopback proxy in front of a web app. It swaps the app's address and its own in all that passes."""

import re
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from dataclasses import dataclass
from urllib.parse import quote

import httpx
import truststore
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from surefoot.audit.traffic import target_of

RawHeaders = list[tuple[bytes, bytes]]

_HOP_BY_HOP = {b"connection", b"keep-alive", b"transfer-encoding", b"upgrade", b"te", b"trailer", b"expect"}
_NOT_PASSED_ON = {b"host", b"content-length", b"accept-encoding", b"content-encoding", b"date", b"server", *_HOP_BY_HOP}
_TEXT = re.compile(r"text/|json|javascript|xml|urlencoded")
_COOKIE_DOMAIN = re.compile(rb";\s*domain=[^;]*", re.IGNORECASE)
_TIMEOUT = httpx.Timeout(None, connect=30)  # --max-seconds bounds the rest


@dataclass(frozen=True)
class Sent:
    method: str
    target: str  # the path and the query
    headers: RawHeaders
    body: bytes


@dataclass(frozen=True)
class Answer:
    status: int
    headers: RawHeaders
    body: bytes | AsyncIterator[bytes]  # only a stream of events is passed on as it comes


Forward = Callable[[Sent], Awaitable[Answer]]
Handle = Callable[[Sent, Forward], Awaitable[Answer]]
"""Answers a request, as a rule by forwarding it. Both name the app's own address, never the proxy's."""


def error_page(status: int, text: str) -> Answer:
    return Answer(status, [(b"content-type", b"text/html")], f"<!doctype html><h1>{text}</h1>".encode())


class Proxy:
    """An ASGI app."""

    def __init__(self, app_url: str, handle: Handle) -> None:
        url = httpx.URL(app_url)
        self._origin = f"{url.scheme}://{url.netloc.decode()}"
        self._handle = handle
        # A transport keeps no cookies and follows no redirect. With no connection kept, it needs no closing.
        self._transport = httpx.AsyncHTTPTransport(
            verify=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT), limits=httpx.Limits(max_keepalive_connections=0)
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        host = request.headers.get("host", "")
        if not re.fullmatch(r"(127\.0\.0\.1|localhost):\d+", host):  # another site's name that now leads here
            await Response(status_code=421)(scope, receive, send)
            return
        inwards, outwards = _moving(f"http://{host}", self._origin), _moving(self._origin, f"http://{host}")
        body = await request.body()
        sent = Sent(
            request.method,
            inwards(target_of(scope).encode("latin-1")).decode("latin-1"),
            [(name, inwards(value)) for name, value in _passed_on(request.headers.raw)],
            inwards(body) if _is_text(request.headers.raw) else body,
        )
        await _response(await self._handle(sent, self._forward), outwards)(scope, receive, send)

    async def _forward(self, sent: Sent) -> Answer:
        url = httpx.URL(self._origin).copy_with(raw_path=sent.target.encode("latin-1"))
        limits = {"timeout": _TIMEOUT.as_dict()}
        try:
            request = httpx.Request(sent.method, url, headers=sent.headers, content=sent.body, extensions=limits)
            reply = await self._transport.handle_async_request(request)
            is_stream = "text/event-stream" in reply.headers.get("content-type", "")
            body = reply.aiter_bytes() if is_stream else await reply.aread()
        except httpx.HTTPError as error:
            return error_page(502, f"The app did not answer ({type(error).__name__}).")
        return Answer(reply.status_code, _passed_on(reply.headers.raw), body)


def _passed_on(headers: Iterable[tuple[bytes, bytes]]) -> RawHeaders:
    return [(name.lower(), value) for name, value in headers if name.lower() not in _NOT_PASSED_ON]


def _is_text(headers: RawHeaders) -> bool:
    return bool(_TEXT.search(Headers(raw=headers).get("content-type", "")))


def _moving(old: str, new: str) -> Callable[[bytes], bytes]:
    """Replaces an origin, also where it stands in JSON or in a query."""
    spellings: tuple[Callable[[str], str], ...] = (str, lambda url: url.replace("/", "\\/"), lambda url: quote(url, ""))
    pairs = {spell(old).encode(): spell(new).encode() for spell in spellings}
    whole = re.compile(rb"(?:%s)(?![\w:-]|\.\w|%%3A)" % b"|".join(map(re.escape, pairs)))
    return lambda data: whole.sub(lambda found: pairs[found[0]], data)


def _response(answer: Answer, outwards: Callable[[bytes], bytes]) -> Response:
    if isinstance(answer.body, bytes):
        response = Response(outwards(answer.body) if _is_text(answer.headers) else answer.body, answer.status)
    else:
        response = StreamingResponse(answer.body, answer.status)
    response.raw_headers += [
        (name, _COOKIE_DOMAIN.sub(b"", value) if name == b"set-cookie" else outwards(value))
        for name, value in answer.headers
    ]
    return response
