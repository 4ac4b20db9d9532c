"""The request gate: no write leaves the browser, except each demonstrated one, once, while its commit is pressed."""

import contextlib
import threading
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from surefoot.match import harmless, line_items
from surefoot.match.requests import Carried, has_marks, objection, on_path, on_route
from surefoot.reasons import Reason
from surefoot.screen import MESSAGE, Reply, Request
from surefoot.text import template
from surefoot.text.normal import normal
from surefoot.workflow.model import Workflow
from surefoot.workflow.parts import Read, Write

Verdict = Literal["pass", "keep", "watch", "block"]

_HELD_KEPT = 200


@dataclass
class Expected:
    """A write of the commit that is being pressed, and what has become of it."""

    write: Write
    values: Mapping[str, str]
    carried: Sequence[Carried]
    sent: Request | None = None
    reply: Reply | None = None
    held: Request | None = None  # as it would have been sent, had the gate not been shut
    repeated: bool = False
    lines: line_items.CarriedLines | None = None

    @property
    def awaits_token(self) -> bool:
        """A 401 says that the app did not carry the write out. The page may renew its token, and send it once more."""
        return self.reply is not None and self.reply.status == 401 and not self.repeated

    @property
    def is_needless(self) -> bool:
        """The record has all that it would set. An app may send one write for each value that has changed."""
        values = [each for each in self.carried if not each.names_record]
        return bool(values) and all(each.may_be_absent for each in values) and not self.lines

    def objection(self, request: Request) -> str | None:
        route = self.write.route
        if route and not on_path(route, self.values, request):
            return f"it should go to {template.plain(template.bind(route, self.values))}"
        if not has_marks(request, self.write.marked):
            return "it holds other calls too"
        why = next(filter(None, (objection(request, carried) for carried in self.carried)), None)
        return why or (line_items.objection(request, self.lines) if self.lines else None)


class RequestGate:
    def __init__(self, workflow: Workflow, may_write: Callable[[], bool] = lambda: True, *, shut: bool = False) -> None:
        """`may_write` says whether the row under way is still ours. A gate that is `shut` lets no commit out."""
        self.shut = shut
        self._may_write = may_write
        routes = (route for look in workflow.looks for route in look.routes)
        self._looks = [template.widened(route) for route in routes if workflow.proof == "app"]
        self.keeps_all = False
        """For a rehearsal, which has yet to find the reads that show the write."""
        self._rules = harmless.Rules(workflow)
        # Format 1 does not say which messages read, so to hold them all would stop its runs.
        self._holds_messages = workflow.format > 1 or shut
        self._lock = threading.Lock()
        self._expected: Sequence[Expected] = ()
        self._then_reads: Sequence[Read] = ()
        self._has_sent = self._has_renewed = False
        self._values: Collection[str] = ()
        self._needed: Callable[[Request], bool] = lambda _: False
        self.signing_in = False
        """While set, all but a commit passes, since signing in takes writes of its own."""
        self.refusal = ""
        """Why a request of the expected kind was last held back."""
        self.held: deque[Request] = deque(maxlen=_HELD_KEPT)
        """The other requests that were held back during this row."""

    @property
    def stray(self) -> str:
        """The route of the last request that was held back, and that the page may be waiting for."""
        return next((request.route for request in reversed(list(self.held)) if request.kind != "beacon"), "")

    def begin_row(self, values: Iterable[str]) -> None:
        with self._lock:
            self._values = {normal(value) for value in values} - {""}
            self._has_sent = False
            self.held.clear()

    def expect(self, writes: Sequence[Expected], then_reads: Sequence[Read] = ()) -> None:
        """From now on let these through, and no others. Once this returns, earlier ones can no longer be sent."""
        with self._lock:
            self._expected = writes
            if writes:
                self.refusal, self._then_reads = "", then_reads
                self._has_sent = self._has_renewed = False

    def withdraw(self) -> bool:
        """Stops expecting the writes, unless one has gone out already. Whether none had."""
        with self._lock:
            if any(write.sent for write in self._expected):
                return False
            self._expected = ()
            return True

    @contextlib.contextmanager
    def allowing(self, needed: Callable[[Request], bool]) -> Iterator[None]:
        """For a notice that stays until the app is told. Only a POST with none of the row's values can pass so."""
        self._needed = needed
        try:
            yield
        finally:
            self._needed = lambda _: False

    def is_commit(self, request: Request) -> bool:
        return self._rules.is_commit(request)

    def admit(self, request: Request) -> Verdict:
        with self._lock:
            if request.method == MESSAGE and not self._holds_messages:
                return "pass"
            if self.signing_in and not self._rules.is_whole_commit(request):
                # Signing in brings the first screen, whose reads may be the proof.
                return self._as_read(request) if harmless.reads_by_protocol(request) else "pass"
            is_read = self._rules.is_read(request)
            like = [
                each
                for each in self._expected
                if (each.write.route or not is_read) and harmless.is_like(each.write, request)
            ]
            if like:
                return self._as_commit(request, like)
            if (is_read or harmless.reads_by_protocol(request)) and request.method != MESSAGE:
                return self._as_read(request)
            if is_read or self._is_harmless(request):
                return "pass"
            self.held.append(request)
            return "block"

    def _as_read(self, request: Request) -> Verdict:
        return "keep" if self.keeps_all or any(on_route(route, {}, request) for route in self._looks) else "pass"

    def _as_commit(self, request: Request, like: Sequence[Expected]) -> Verdict:
        is_copy = any(request in (each.sent, each.held) and not each.awaits_token for each in like)
        waiting = [each for each in like if each.awaits_token or not (each.sent or each.held)]
        for each in () if is_copy else waiting:
            if why := each.objection(request):
                self.refusal = f"The page tried to send {request.route}, but {why}."
            elif self.shut:
                each.held = request
                return "block"
            elif not self._may_write():
                self.refusal = Reason("taken_over").finding()
            else:
                each.repeated, each.sent, each.reply, self._has_sent = each.awaits_token, request, None, True
                return "watch"
        if self.shut:
            self.held.append(request)
        # Once a GET that writes has been sent, a different GET on its route is the page being shown again.
        return "pass" if request.method == "GET" and not waiting and not is_copy else "block"

    def _is_harmless(self, request: Request) -> bool:
        if self._rules.is_commit(request):
            return False
        if harmless.renews_token(request) or harmless.keeps_connection(request):
            return True
        if self._has_sent and self._rules.is_among(self._then_reads, request):
            return True
        if not harmless.is_bare_post(request, self._values):
            return False
        if any(each.awaits_token for each in self._expected) and not self._has_renewed:
            self._has_renewed = True
            return True
        return self._needed(request)

    def replied(self, request: Request, reply: Reply) -> None:
        with self._lock:
            for write in self._expected:
                if write.sent is request:
                    write.reply = reply
