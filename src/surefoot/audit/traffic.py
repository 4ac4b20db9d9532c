"""The requests that an app got during one run, and the last page that it sent."""

import base64
import contextlib
import time
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

import lxml.html
from lxml.etree import ParserError
from starlette.datastructures import Headers
from starlette.requests import Request as Incoming
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from surefoot.screen import Request
from surefoot.surfaces.browser.bodies import request_of
from surefoot.text.secrets import CREDENTIAL_IN_TRANSIT, HIDDEN

MOST_REQUESTS = 300
_MOST_BYTES = 1_000_000
_ASSETS = ("text/css", "image/", "font/", "text/javascript", "application/javascript")
_PAGES = ("document", "iframe", "frame")
_ACTIVE = "//script | //meta | //base | //link | //iframe | //frame | //object | //embed | //input[@type='hidden']"
_KEPT_ATTRIBUTES = {"class", "id", "style", "type", "value", "role", "hidden", "checked", "selected", "disabled"}
_KEPT_ATTRIBUTES |= {"open", "colspan", "rowspan", "size", "rows", "cols", "placeholder", "alt", "dir", "lang"}


def readings(method: str, target: str, headers: Mapping[str, str], body: bytes) -> list[Request]:
    """The request as the gate would see it. A client that is no browser does not say which of two kinds it is."""
    said = headers.get("sec-fetch-dest")
    kinds = ["Document" if said in _PAGES else "Fetch"] if said else ["Fetch", "Document"]
    raw = {"url": f"http://app{target}", "method": method, "headers": dict(headers)}
    sent = raw | {"postDataEntries": [{"bytes": base64.b64encode(body)}]}
    return [request_of({"request": sent, "resourceType": kind}, "utf-8") for kind in kinds]


def target_of(scope: Scope) -> str:
    """The path and the query, as they were sent."""
    return b"?".join(filter(None, (scope["raw_path"], scope["query_string"]))).decode("latin-1")


@dataclass(frozen=True)
class Call:
    seconds: float  # since the run began
    method: str
    path: str
    fields: tuple[tuple[str, str], ...]
    status: int  # 0 if it got no answer


class Traffic:
    """Keeps the last `MOST_REQUESTS`, apart from those for styles, scripts and pictures."""

    def __init__(self) -> None:
        self.calls: deque[Call] = deque(maxlen=MOST_REQUESTS)
        self._began = time.monotonic()
        self._page = "", b""
        self._styles: dict[str, bytes] = {}  # by path

    def watching(self, app: ASGIApp) -> ASGIApp:
        async def watched(scope: Scope, receive: Receive, send: Send) -> None:
            seconds, answered = time.monotonic() - self._began, bytearray()
            asked = await Incoming(scope, receive).body()  # an app may refuse a request without reading it
            unread: list[Message] = [{"type": "http.request", "body": asked}]
            start: Message = {"status": 0, "headers": []}

            async def receiving() -> Message:
                return unread.pop() if unread else await receive()

            async def sending(message: Message) -> None:
                if message["type"] == "http.response.start":
                    start.update(message)
                answered.extend(message.get("body", b"")[: _MOST_BYTES - len(answered)])
                await send(message)

            try:
                await app(scope, receiving, sending)
            finally:
                self._note(scope, seconds, asked[:_MOST_BYTES], start, bytes(answered))

        return watched

    def _note(self, scope: Scope, seconds: float, asked: bytes, start: Message, answered: bytes) -> None:
        headers, media = Headers(scope=scope), Headers(raw=list(start["headers"])).get("content-type", "")
        if media.startswith("text/css"):
            self._styles[scope["path"]] = answered
        if media.startswith(_ASSETS):
            return
        if media.startswith("text/html") and answered and headers.get("sec-fetch-dest", "document") in _PAGES:
            self._page = scope["path"], answered
        request = readings(scope["method"], target_of(scope), headers, asked)[0]
        filled = ((name, value) for name, value in request.fields if value)
        fields = tuple((name, HIDDEN if CREDENTIAL_IN_TRANSIT.search(name) else value) for name, value in filled)
        self.calls.append(Call(round(seconds, 1), request.method, request.path, fields, start["status"]))

    def last_page(self) -> str:
        """As HTML with its styles, and without whatever runs, loads, links or is hidden in a form."""
        path, body = self._page
        with contextlib.suppress(UnicodeDecodeError):
            body = body.decode().encode("ascii", "xmlcharrefreplace")  # other encodings are read from the page's tag
        try:
            page = lxml.html.document_fromstring(body)
        except ParserError:
            return ""
        for link in page.findall(".//link[@rel='stylesheet']"):
            with contextlib.suppress(ValueError):
                style = self._styles.get(urlsplit(urljoin(path, link.get("href", ""))).path, b"")
                link.tag, link.text = "style", style.decode(errors="replace").replace("</", "<\\/")
        for element in page.xpath(_ACTIVE):
            element.drop_tree()
        for element in page.iter("*"):
            kept = _KEPT_ATTRIBUTES - ({"value"} if element.get("type") == "password" else set())
            for name in set(element.attrib) - kept:
                del element.attrib[name]
        return lxml.html.tostring(page, encoding="unicode", doctype="<!doctype html>")
