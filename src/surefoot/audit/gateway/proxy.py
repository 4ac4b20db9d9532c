"""A loopback proxy for model APIs that lets a call through only if its worst case fits under the cost cap."""

import contextlib
import json
import ssl
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from functools import cache, partial

import httpx
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from surefoot.audit.agents.process import message_in
from surefoot.audit.caps import CostGuard, money
from surefoot.audit.gateway import apis
from surefoot.audit.gateway.meter import Meter, Reservation
from surefoot.audit.gateway.rules import Unmeterable, objects
from surefoot.audit.gateway.upstreams import Upstreams
from surefoot.audit.gateway.usage import Usage
from surefoot.audit.log import Log
from surefoot.clinic.server import serve
from surefoot.text.quoting import quoted

_LAST_EVENTS = ("message_stop", "response.completed", "response.incomplete", "response.failed")
_KEY_HEADERS = ("authorization", "x-api-key", "api-key", "x-goog-api-key")
_FRAMING = ("content-length", "transfer-encoding", "accept-encoding", "content-encoding")
_NOT_PASSED_ON = ("host", "connection", "date", "server", *_FRAMING)
# These statuses cost nothing. After any other failure, such as a proxy's 504, the model may have run.
_UNBILLED = (*range(300, 500), 500, 503, 529)
_TIMEOUT = httpx.Timeout(None, connect=30)  # --max-seconds bounds the rest


class Gateway:
    """Serves one run."""

    def __init__(self, upstreams: Upstreams, guard: CostGuard, log: Log) -> None:
        self._urls = upstreams.urls
        self._guard = guard
        self._log = log
        self.meter = Meter(upstreams.prices, guard)
        # The first for each status, because a refusal often follows from an earlier error.
        self._problems: dict[int, str] = {}

    @property
    def remark(self) -> str:
        """What went wrong, if anything. It may quote the agent, so it is not for the report."""
        remarks = list(filter(None, [self.meter.surprise, *self._problems.values()]))
        if self.meter.assumed:
            remarks.append(f"Calls of unknown cost are booked at their worst case: {money(self.meter.assumed)}.")
        if not remarks and not self.meter.models:
            return "No call came through the gateway. If the agent calls a model, the cost cap does not hold."
        return " ".join(remarks)

    @contextlib.contextmanager
    def serving(self) -> Iterator[dict[str, str]]:
        """Yields the environment that points an agent's clients here."""
        with serve(Starlette(routes=[Route("/{style}/{path:path}", self._call, methods=["GET", "POST"])])) as url:
            yield {name: f"{url}/{style}" for style, names in apis.VARIABLES.items() for name in names}

    async def _call(self, request: Request) -> Response:
        self._log.keys.update(request.headers.get(name, "").rpartition(" ")[2] for name in _KEY_HEADERS)
        self._log.keys.add(request.query_params.get("key", ""))
        style, path = request.path_params["style"], request.path_params["path"]
        if request.method != "POST" or not (endpoint := apis.endpoint_at(style, path)):
            return self._refusal(404, f"The gateway does not meter {quoted(path)}, so it was not forwarded.")
        asked = message_in(await request.body())
        try:
            if style not in self._urls:
                raise Unmeterable(f"its API style has no address. Add --gateway {style}=URL")
            if not asked or not isinstance(model := endpoint.model or asked.get("model"), str):
                raise Unmeterable("it is not a JSON object that names a model")
            call = endpoint.api.with_output_limit(asked)
            reservation = self.meter.reserve(endpoint.api, model, call)
        except Unmeterable as error:
            self._guard.abort("the agent made a model call that the gateway cannot meter", grace=True)
            return self._refusal(400, f"The gateway refused a call: {error}.")
        if not reservation:
            return self._refusal(402, f"The gateway refused a call: {self._guard.abort_reason}.")
        if endpoint.api is apis.CHAT and call.get("stream"):
            options = call.get("stream_options")
            call = call | {"stream_options": (options if isinstance(options, dict) else {}) | {"include_usage": True}}
        hide_usage = call.get("stream_options") != asked.get("stream_options")
        return await self._forward(request, f"{self._urls[style]}/{endpoint.path}", call, reservation, hide_usage)

    async def _forward(
        self, request: Request, url: str, call: apis.Call, reservation: Reservation, hide_usage: bool
    ) -> Response:
        settle = partial(self.meter.settle, reservation)
        async with contextlib.AsyncExitStack() as stack:
            client = await stack.enter_async_context(httpx.AsyncClient(verify=_certificates(), timeout=_TIMEOUT))
            sending = client.stream(
                "POST", url, params=request.url.query, headers=_passed_on(request.headers), content=json.dumps(call)
            )
            try:
                reply = await stack.enter_async_context(sending)
                headers = _passed_on(reply.headers)
                if reply.is_success and "text/event-stream" in reply.headers.get("content-type", ""):
                    return StreamingResponse(_relay(reply, stack.pop_all(), settle, hide_usage), headers=headers)
                body = await reply.aread()
            except httpx.HTTPError as error:
                if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
                    self.meter.release(reservation)
                return self._refusal(502, f"The model's API did not answer ({type(error).__name__}). Check --gateway.")
        usage = Usage()
        usage.see(message_in(body))
        if reply.status_code in _UNBILLED and not usage.tokens():
            self.meter.release(reservation)
        else:
            settle(usage)
        if 300 <= reply.status_code < 400:  # the agent's client would follow it, past the meter
            return self._refusal(502, "The model's API answered with a redirect. Give --gateway its final address.")
        if not reply.is_success:
            self._problems.setdefault(reply.status_code, f"The model's API answered with status {reply.status_code}.")
        return Response(body, reply.status_code, headers)

    def _refusal(self, status: int, message: str) -> Response:
        """An error in a shape that the clients of every style read."""
        self._problems.setdefault(status, message)
        error = {"type": "gateway_error", "code": status, "message": message}
        return JSONResponse({"type": "error", "error": error}, status)


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _passed_on(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name.lower() not in _NOT_PASSED_ON}


async def _relay(
    reply: httpx.Response, connection: contextlib.AsyncExitStack, settle: Callable[[Usage], None], hide_usage: bool
) -> AsyncIterator[bytes]:
    """Passes a stream on line by line, and settles before the agent sees its end and calls again."""
    usage, settled, finished, rest = Usage(), False, False, b""
    async with connection:
        async for chunk in reply.aiter_bytes():
            *lines, rest = (rest + chunk).split(b"\n")
            for line in lines:
                data = line.removeprefix(b"data:").strip()
                usage.see(event := message_in(data))
                if not settled and (data == b"[DONE]" or event.get("type") in _LAST_EVENTS):
                    settled = True
                    settle(usage)
                finished |= any(candidate.get("finishReason") for candidate in objects(event.get("candidates")))
                # A client that did not ask for the usage does not expect a chunk without choices.
                if not (hide_usage and event.get("usage") and event.get("choices") == []):
                    yield line + b"\n"
        if finished and not settled:  # Gemini's stream has no last event
            settle(usage)
        yield rest
