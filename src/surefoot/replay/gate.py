"""The request gate: no write leaves the browser, except each demonstrated one, once, while its commit is pressed."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from surefoot.match.requests import SAFE_METHODS, objection, on_route
from surefoot.screen import Reply, Request
from surefoot.workflow import template


@dataclass(frozen=True)
class Carried:
    """A value that a write must carry."""

    field: str
    meant: str
    agrees: Callable[[str], bool]


@dataclass
class Expected:
    route: str  # empty for any write
    values: Mapping[str, str]
    carried: Sequence[Carried]
    status: int | None
    sent: Request | None = None
    reply: Reply | None = None

    def concerns(self, request: Request) -> bool:
        """Whether the request is of this kind, whichever record it is for."""
        if not self.route:
            return request.method not in SAFE_METHODS
        return self._on_route(template.widened(self.route), request)

    def objection(self, request: Request) -> str | None:
        if self.route and not self._on_route(self.route, request):
            return f"it should go to {template.plain(template.bind(self.route, self.values))}"
        objections = (objection(request, value.field, value.meant, value.agrees) for value in self.carried)
        return next(filter(None, objections), None)

    def _on_route(self, route: str, request: Request) -> bool:
        return any(on_route(route, self.values, sent) for sent in (request, replace(request, operation="")))


class RequestGate:
    def __init__(self, reads: Iterable[str]) -> None:
        self._reads = tuple(reads)
        self._lock = threading.Lock()
        self._expected: Sequence[Expected] = ()
        self.signing_in = False
        """While set, everything passes: signing in takes writes of its own."""
        self.refusal = ""
        """Why a request of the expected kind was last held back."""
        self.stray = ""
        """The route of the last request of another kind that was held back."""

    def expect(self, writes: Sequence[Expected]) -> None:
        """From now on let these through, and no others. Once this returns, earlier ones can no longer be sent."""
        with self._lock:
            self._expected = writes
            if writes:
                self.refusal = ""

    def withdraw(self) -> bool:
        """Stop expecting the writes, unless one has gone out already. Whether none had."""
        with self._lock:
            if any(write.sent for write in self._expected):
                return False
            self._expected = ()
            return True

    def admit(self, request: Request) -> Literal["pass", "watch", "block"]:
        with self._lock:
            if self.signing_in:
                return "pass"
            reads = any(on_route(route, {}, request) for route in self._reads)
            concerned = [write for write in self._expected if (write.route or not reads) and write.concerns(request)]
            for write in concerned:
                if write.sent is None and not any(request == other.sent for other in concerned):
                    if not (why := write.objection(request)):
                        write.sent = request
                        return "watch"
                    self.refusal = f"The page tried to send {request.route}, but {why}."
            if request.method in SAFE_METHODS:  # a GET that writes is known only while its commit is under way
                return "block" if any(write.sent in (None, request) for write in concerned) else "pass"
            if reads and not concerned:
                return "pass"
            if not concerned and request.kind != "beacon":
                self.stray = request.route
            return "block"

    def replied(self, request: Request, reply: Reply) -> None:
        with self._lock:
            for write in self._expected:
                if write.sent is request:
                    write.reply = reply
