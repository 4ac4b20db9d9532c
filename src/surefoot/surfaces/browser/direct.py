"""Sends a commit's request in the browser's place, so that it leaves exactly once.

When a connection that has been used before closes without a reply, Chromium sends the request again, whatever its
method, and tells nobody. DevTools cannot turn that off. Here each write has a new connection, and is never repeated.
"""

import ssl
from collections.abc import Mapping
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

if TYPE_CHECKING:
    import httpx

_SHUT_OUT = (400, 401, 403, 407, 429, 495, 496, 503)
"""How a server turns away a client that is not the browser: for want of a certificate, a ticket or a bot check."""
_CONNECT_SECONDS = 5


class DirectSender:
    def __init__(self) -> None:
        self._welcome: dict[str, bool] = {}  # by origin

    async def is_welcome(self, url: str, headers: Mapping[str, str]) -> bool:
        """Whether the server takes requests that do not come from the browser, as far as is known."""
        if (origin := _origin(url)) not in self._welcome:
            self._welcome[origin] = origin.startswith("http:") or await _admits_us(origin, _encoded(headers))
        return self._welcome[origin]

    async def send(self, method: str, url: str, headers: Mapping[str, str], body: bytes) -> "httpx.Response | None":
        """None if only the browser can send it, in which case the app has not taken it from here.

        Raises ConnectionError if it may have been sent, and no reply came.
        """
        import httpx

        if not await self.is_welcome(url, headers):
            return None
        try:
            reply = await _client().request(method, url, headers=_encoded(headers), content=body)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.LocalProtocolError):
            return None
        except httpx.HTTPError as error:
            raise ConnectionError from error
        scheme = reply.headers.get("WWW-Authenticate", "").lower()
        if reply.status_code == 407 or (
            reply.status_code == 401 and scheme.startswith(("basic", "digest", "ntlm", "negotiate"))
        ):
            self._welcome[_origin(url)] = False  # only the browser can answer this challenge
            return None
        return reply


def _origin(url: str) -> str:
    return urlsplit(url)._replace(path="/", query="", fragment="").geturl()


def _encoded(headers: Mapping[str, str]) -> dict[bytes, bytes]:
    return {name.encode(): value.encode() for name, value in headers.items()}


async def _admits_us(origin: str, headers: Mapping[bytes, bytes]) -> bool:
    import httpx

    known = {
        name: value for name, value in headers.items() if name.lower() in (b"cookie", b"user-agent", b"authorization")
    }
    try:
        return (await _client().get(f"{origin}favicon.ico", headers=known)).status_code not in _SHUT_OUT
    except httpx.HTTPError:
        return False


@cache
def _client() -> "httpx.AsyncClient":
    """It keeps no connection to use again, and no cookies of its own."""
    import httpx
    import truststore

    return httpx.AsyncClient(
        verify=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
        limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=())),
    )
