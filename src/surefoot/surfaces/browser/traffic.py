"""Holds every request and WebSocket message that could write until a gate has decided on it.

This uses DevTools' Fetch domain on the whole browser, not Playwright's routing. It sees frames, new tabs and workers
from their first request, never stops pictures or scripts, and leaves the browser's cache on.
"""

import base64
import contextlib
import re
import time
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urljoin, urlsplit

from playwright.async_api import CDPSession, Error, Page

from surefoot.errors import Unreadable
from surefoot.screen import Exchange, Gate, Reply, Request
from surefoot.surfaces.browser import bodies
from surefoot.surfaces.browser.chromium import Chromium
from surefoot.surfaces.browser.direct import DirectSender
from surefoot.text.secrets import CREDENTIAL_IN_TRANSIT

_HELD = ("Document", "XHR", "Fetch", "Ping", "Other")
_READABLE = re.compile(r"json|xml|javascript|text/(?!event-stream)|multipart/mixed")
_OF_THE_CONNECTION = ("content-encoding", "content-length", "transfer-encoding", "connection", "keep-alive")
_MOST_KEPT = 40
_WITH_DATA = (200, 207)
"""WebDAV answers with 207."""
BINDING = "__surefootTraffic"


@dataclass(frozen=True)
class Login:
    """For HTTP authentication, at one host only."""

    host: str
    user: str
    password: str = field(repr=False)


@dataclass(frozen=True)
class PageLoad:
    """A tab's request for a new page."""

    address: str  # empty unless it is a GET
    at: float
    kept_before: tuple[Exchange, ...]


class Traffic:
    _session: CDPSession

    def __init__(
        self,
        chromium: Chromium,
        gate: Gate,
        login: Login | None = None,
        *,
        replaying: bool = False,
        saves_pdfs: bool = True,
    ) -> None:
        """With `saves_pdfs`, a PDF that would fill a tab is downloaded instead."""
        self._saves_pdfs = saves_pdfs
        self._direct = DirectSender() if replaying else None
        self._login = login
        self._challenged = ""
        self._uses_basic = False
        self.refused = False
        """Whether the app has turned the login down."""
        self._chromium = chromium
        self._gate = gate
        self._tabs: dict[str, Page] = {}
        self._watched: dict[str, Request] = {}
        self._resent: dict[str, Request] = {}  # by the id of the request that was redirected
        self._unanswered: dict[str, list[Request]] = {}  # the watched messages, by socket
        self._withheld: dict[str, tuple[dict[str, Any], Request]] = {}  # to be sent once the browser's copy has failed
        self._for_the_browser: Request | None = None  # a write that could not be sent directly after all
        self._keeping: dict[str, Exchange] = {}
        self.kept: deque[Exchange] = deque(maxlen=_MOST_KEPT)
        self._credentials: dict[
            str, dict[str, str]
        ] = {}  # by host: the headers with which the page's calls say who it is
        self.form_charset = ""
        """Of the form that was used last."""
        self._agent = self._languages = ""
        self.last_load, self.loads = PageLoad("", 0, ()), 0
        self.acted_at = ""
        """The address of the page on which the last action was taken."""
        self.only_asked: str | None = None
        """The address of the next page, if that is all that the action asked for. Empty if it asked for more."""

    async def start(self) -> None:
        listeners = {"Fetch.requestPaused": self._paused, "Fetch.authRequired": self._asked_to_log_in}
        self._session = await self._chromium.listen(listeners)
        patterns = [{"resourceType": kind} for kind in _HELD]
        await self._session.send("Fetch.enable", {"patterns": patterns, "handleAuthRequests": bool(self._login)})

    async def from_page(self, source: dict[str, Any], kind: str, url: str, text: str) -> bool:
        """What `page/traffic.js` reports. For a message that is about to be sent: whether it may be."""
        if kind == "charset":
            self.form_charset = text
        elif kind == "received":
            for request in self._unanswered.pop(url, ()):
                self._gate.replied(request, bodies.answer_of(text))
        elif not self._chromium.attached or source["page"] in self._tabs.values():
            verdict = self._gate.admit(request := bodies.message_of(url, text))
            if verdict == "watch":
                self._unanswered.setdefault(url, []).append(request)
            return verdict != "block"
        return True

    async def _asked_to_log_in(self, asked: dict[str, Any]) -> None:
        login, challenge, answer = self._login, asked["authChallenge"], {"response": "Default"}
        with contextlib.suppress(Error):
            at_app = login and urlsplit(challenge["origin"]).netloc == login.host and challenge["source"] == "Server"
            if login and at_app and await self._is_ours(asked):
                self.refused, self._challenged = self._challenged == asked["requestId"], asked["requestId"]
                self._uses_basic = challenge["scheme"].lower() == "basic"
                answer = {"response": "CancelAuth"}
                if not self.refused:
                    answer = {"response": "ProvideCredentials", "username": login.user, "password": login.password}
            reply = {"requestId": asked["requestId"], "authChallengeResponse": answer}
            await self._session.send("Fetch.continueWithAuth", reply)

    async def claim(self, page: Page) -> tuple[CDPSession, str]:
        """Count this tab as ours. Returns a DevTools session on it, and its id."""
        session = await page.context.new_cdp_session(page)
        tab: str = (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
        self._tabs = {known: kept for known, kept in self._tabs.items() if not kept.is_closed()} | {tab: page}
        if not self._agent:
            self._agent, self._languages = await page.evaluate("[navigator.userAgent, navigator.languages.join()]")
        return session, tab

    async def _paused(self, paused: dict[str, Any]) -> None:
        with contextlib.suppress(Error):  # the page has moved on, and the request with it
            key = {"requestId": paused["requestId"]}
            if withheld := self._withheld.pop(paused["requestId"], None):
                await self._send_directly(*withheld)
                return
            if "responseStatusCode" in paused or "responseErrorReason" in paused:
                await self._answered(paused)
                if self._saves_pdfs and (changed := await self._as_attachment(paused)):
                    await self._session.send("Fetch.continueResponse", key | changed)
                else:
                    await self._session.send("Fetch.continueRequest", key)
                return
            if request := self._resent.pop(paused.get("redirectedRequestId", ""), None):
                verdict = "watch"
            else:
                request = bodies.request_of(paused, self.form_charset)
                verdict = self._gate.admit(request) if await self._is_ours(paused) else "pass"
            self._note_load(paused, is_blocked=verdict == "block")
            if verdict != "block" and (said := _credentials_in(paused["request"]["headers"])):
                self._credentials[request.host] = said
            if verdict == "block":
                await self._session.send("Fetch.failRequest", key | {"errorReason": "Aborted"})
            elif verdict == "keep":
                raw = paused["request"]
                self._keeping[paused["requestId"]] = Exchange(
                    request, raw["url"], raw["headers"], bodies.body_of(paused) or b""
                )
                await self._session.send("Fetch.continueRequest", key | {"interceptResponse": True})
            elif verdict == "pass":
                may_be_pdf = self._saves_pdfs and self._direct is not None and request.kind == "page"
                await self._session.send("Fetch.continueRequest", key | {"interceptResponse": may_be_pdf})
            elif await self._can_send_directly(paused, request):
                self._withheld[paused["requestId"]] = paused, request
                nowhere = {"url": _at_a_barred_port(paused["request"]["url"]), "interceptResponse": True}
                await self._session.send("Fetch.continueRequest", key | nowhere)
            else:
                self._watched[paused["requestId"]] = request
                await self._session.send("Fetch.continueRequest", key | {"interceptResponse": True})

    def forget_earlier_pages(self) -> None:
        """Keeps only the reads of the last page that was loaded."""
        earlier = set(map(id, self.last_load.kept_before))
        self.kept = deque((each for each in self.kept if id(each) not in earlier), _MOST_KEPT)

    def note_action(self) -> None:
        self.acted_at, self.only_asked = self.last_load.address, None

    def _note_load(self, paused: dict[str, Any], *, is_blocked: bool) -> None:
        is_load = paused["resourceType"] == "Document" and paused["frameId"] in self._tabs and not is_blocked
        address = paused["request"]["url"] if is_load and paused["request"]["method"] == "GET" else ""
        if is_load:
            self.last_load = PageLoad(address, time.monotonic(), tuple(self.kept))
            self.loads += 1
        if self.only_asked is None:
            self.only_asked = address
        elif not (is_load or is_blocked) and paused["request"]["headers"].get("Referer") == self.acted_at:
            self.only_asked = ""  # a call of the page that is leaving may arrive after the request for the next

    async def _as_attachment(self, paused: dict[str, Any]) -> dict[str, Any] | None:
        """The status and the headers that have the browser save a PDF. None for any other reply, or one for a frame."""
        headers = {header["name"].lower(): header["value"] for header in paused.get("responseHeaders", ())}
        if paused["resourceType"] != "Document" or not headers.get("content-type", "").startswith("application/pdf"):
            return None
        targets = (await self._session.send("Target.getTargets"))["targetInfos"]
        if not any((target["targetId"], target["type"]) == (paused["frameId"], "page") for target in targets):
            return None
        kept = [header for header in paused["responseHeaders"] if header["name"].lower() != "content-disposition"]
        saving = "attachment" + "".join(headers.get("content-disposition", "").partition(";")[1:])
        return {
            "responseCode": paused["responseStatusCode"],
            "responseHeaders": [*kept, {"name": "Content-Disposition", "value": saving}],
        }

    async def _can_send_directly(self, paused: dict[str, Any], request: Request) -> bool:
        raw = paused["request"]
        if not self._direct or request is self._for_the_browser or bodies.body_of(paused) is None:
            return False
        return await self._direct.is_welcome(raw["url"], self._all_headers(raw["headers"], request))

    async def _send_directly(self, paused: dict[str, Any], request: Request) -> None:
        assert self._direct
        key, raw, body = {"requestId": paused["requestId"]}, paused["request"], bodies.body_of(paused) or b""
        try:
            reply = await self._direct.send(raw["method"], raw["url"], self._all_headers(raw["headers"], request), body)
        except ConnectionError:
            self._gate.replied(request, Reply(0))
            await self._session.send("Fetch.failRequest", key | {"errorReason": "ConnectionClosed"})
            return
        if reply is None:  # a 307 has the browser send it again, this time itself
            self._note_reply(paused, request, Reply(307))
            self._for_the_browser = request
            again = {"responseCode": 307, "responseHeaders": [{"name": "Location", "value": raw["url"]}], "body": ""}
            await self._session.send("Fetch.fulfillRequest", key | again)
            return
        if "Location" in reply.headers:  # the browser would take a relative one from the barred port
            reply.headers["Location"] = urljoin(raw["url"], reply.headers["Location"])
        self._note_reply(
            paused, request, bodies.reply_of(reply.status_code, reply.headers.get("Content-Type", ""), reply.content)
        )
        headers = (b"%s: %s" % pair for pair in reply.headers.raw if pair[0].decode().lower() not in _OF_THE_CONNECTION)
        answer = {
            "responseCode": reply.status_code,
            "responsePhrase": reply.reason_phrase or "Unknown",
            "binaryResponseHeaders": base64.b64encode(b"\0".join(headers)).decode(),
            "body": base64.b64encode(reply.content).decode(),
        }
        await self._session.send("Fetch.fulfillRequest", key | answer)

    def _all_headers(self, headers: Mapping[str, str], request: Request) -> dict[str, str]:
        """With those that the browser adds only after the point at which a request is held."""
        given = {name.title(): value for name, value in headers.items()}
        origin = urlsplit(given.get("Origin") or given.get("Referer", ""))
        added = {
            "Accept-Language": self._languages,
            "Sec-Fetch-Site": "same-origin" if origin.netloc == request.host else "same-site",
            "Sec-Fetch-Mode": "navigate" if request.kind == "page" else "cors",
            "Sec-Fetch-Dest": "document" if request.kind == "page" else "empty",
        }
        if (login := self._login) and login.host == request.host and self._uses_basic:
            added["Authorization"] = f"Basic {base64.b64encode(f'{login.user}:{login.password}'.encode()).decode()}"
        return added | given

    async def fetch(self, exchange: Exchange) -> Exchange:
        request = exchange.request
        cookies = await self._chromium.context.cookies(exchange.url)
        given = {name: value for name, value in exchange.headers.items() if not name.lower().startswith("if-")}
        headers = self._all_headers(given | self._credentials.get(request.host, {}), request)
        headers |= {"Cookie": "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in cookies)}
        headers = (
            {"User-Agent": self._agent, "Accept": "text/html, application/json, */*"}
            | headers
            | {"Cache-Control": "no-cache"}
        )
        method = "POST" if exchange.body and request.method == "GET" else request.method  # a batch of GETs is posted
        try:
            reply = self._direct and await self._direct.send(method, exchange.url, headers, exchange.body)
        except ConnectionError:
            reply = None
        if not reply or reply.status_code not in _WITH_DATA:
            raise Unreadable(
                f"The app answered {request.route} with {f'status {reply.status_code}' if reply else 'nothing'}."
            )
        return replace(exchange, media=reply.headers.get("Content-Type", ""), answer=reply.content)

    async def _answered(self, paused: dict[str, Any]) -> None:
        kept = self._keeping.pop(paused["requestId"], None)
        if kept and paused.get("responseStatusCode") in _WITH_DATA:
            media, answer = await self._body(paused)
            if answer:
                self.kept.append(replace(kept, media=media, answer=answer))
        if request := self._watched.pop(paused["requestId"], None):
            status = paused.get("responseStatusCode", 0)
            media, body = await self._body(paused) if request.method != "GET" and status // 100 != 3 else ("", b"")
            self._note_reply(paused, request, bodies.reply_of(status, media, body))

    async def _body(self, paused: dict[str, Any]) -> tuple[str, bytes]:
        """A reply's type and body. A stream or a download counts as empty."""
        headers = {header["name"].lower(): header["value"] for header in paused.get("responseHeaders", ())}
        media = headers.get("content-type", "")
        with contextlib.suppress(Error):
            if _READABLE.search(media):
                got = await self._session.send("Fetch.getResponseBody", {"requestId": paused["requestId"]})
                if got["base64Encoded"]:
                    return media, base64.b64decode(got["body"])
                return f"{media.partition(';')[0]}; charset=utf-8", got["body"].encode()
        return media, b""

    def _note_reply(self, paused: dict[str, Any], request: Request, reply: Reply) -> None:
        if reply.status in (307, 308):  # the browser sends the same request again, elsewhere
            self._resent[paused["requestId"]] = request
        else:
            self._gate.replied(request, reply)

    async def _is_ours(self, paused: dict[str, Any]) -> bool:
        """In the user's own browser, other tabs are none of our business."""
        if not self._chromium.attached or paused["frameId"] in self._tabs:
            return True
        targets = {
            target["targetId"]: target for target in (await self._session.send("Target.getTargets"))["targetInfos"]
        }
        target = targets.get(paused["frameId"])
        while target and target["type"] in ("page", "iframe"):
            if target["targetId"] in self._tabs:
                return True
            if not (target := targets.pop(target.get("parentId") or target.get("openerId"), None)):
                return False
        # A service worker, or a frame that shares its parent's process: only the address tells whose it is.
        hosts = {urlsplit(frame.url).netloc for page in self._tabs.values() for frame in page.frames} - {""}
        headers = paused["request"]["headers"]
        return any(urlsplit(url).netloc in hosts for url in (paused["request"]["url"], headers.get("Referer", "")))


def _at_a_barred_port(url: str) -> str:
    """Chromium sends a held request as soon as surefoot dies, so its copy of a write is made to fail first.

    It never connects to port 1, which the Fetch standard bars. Host and path stay, since cookies are set by them.
    """
    parts = urlsplit(url)
    return parts._replace(netloc=re.sub(r"(:\d*)?$", ":1", parts.netloc, count=1)).geturl()


def _credentials_in(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if CREDENTIAL_IN_TRANSIT.search(name)}
