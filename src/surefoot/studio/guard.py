"""Lets only the person who started the studio use it, and only from its own pages."""

import hmac

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from surefoot.sheets.sheet import MAX_BYTES
from surefoot.studio.loopback import HOST

TOO_LARGE = f"That is more than {MAX_BYTES // 1_000_000} MB. Split the sheet."
_AROUND_A_FILE = 100_000  # what a form adds to it, in bytes
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """The token comes once in the address, and from then on in a cookie."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token
        self._cookie = f"surefoot-studio-{port}"  # a browser shares its cookies among the ports of a host
        self._hosts = [f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        refusal = self._refusal(request)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if not refusal and "token" in request.query_params:
                    headers.append("Set-Cookie", f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict")
            await send(message)

        await (PlainTextResponse(*refusal) if refusal else self._app)(scope, receive, with_headers)

    def _refusal(self, request: Request) -> tuple[str, int] | None:
        host, only_reads = request.headers.get("Host"), request.method in ("GET", "HEAD")
        if host not in self._hosts:
            return f"The studio answers only at {self._hosts[0]}.", 403
        if request.headers.get("Origin", f"http://{host}" if only_reads else None) != f"http://{host}":
            return "The studio takes requests only from its own pages.", 403
        given = request.query_params.get("token", request.cookies.get(self._cookie, ""))
        if not hmac.compare_digest(given.encode(), self._token.encode()):
            return "Open the studio with the address that `surefoot studio` printed. It is new at each start.", 403
        length = request.headers.get("Content-Length", "")
        if not only_reads and (not length.isdecimal() or "Transfer-Encoding" in request.headers):
            return "A request must say how long it is.", 411
        return (TOO_LARGE, 413) if not only_reads and int(length) > MAX_BYTES + _AROUND_A_FILE else None
