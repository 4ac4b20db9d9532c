"""Which requests may leave without being a commit. Whatever is not known to be harmless is held."""

import re
from collections.abc import Collection, Iterable

from surefoot.match.records import ALTERNATIVES
from surefoot.match.requests import SAFE_METHODS, called, has_marks, is_mark, on_path, on_route, values_of
from surefoot.screen import MESSAGE, Request
from surefoot.text import template
from surefoot.text.normal import normal
from surefoot.text.words import word_set
from surefoot.workflow.model import NAMED_READS, Workflow
from surefoot.workflow.parts import Read, Write

_OAUTH_FIELDS = {"grant_type", "refresh_token", "client_id", "client_secret", "scope", "redirect_uri", "resource"}
_IDLE_FRAME = re.compile(r"(\d+:)?([23]|40(/[\w/-]*,?)?(\{[^{}]*\})?)")


def reads_by_protocol(request: Request) -> bool:
    """HTTP says so of its safe methods, and GraphQL of a query."""
    return request.method in SAFE_METHODS or request.operation.startswith("query ")


def renews_token(request: Request) -> bool:
    """An OAuth 2 refresh (RFC 6749, section 6), or a request that holds nothing but a refresh token."""
    names = {name.lower().replace("refreshtoken", "refresh_token") for name, _ in request.fields}
    only_token = "refresh_token" in names and names <= _OAUTH_FIELDS
    return request.method == "POST" and (only_token or ("grant_type", "refresh_token") in request.fields)


def keeps_connection(request: Request) -> bool:
    """Socket.IO's frames that connect or answer a ping, sent by polling. `traffic.js` knows them in a WebSocket."""
    fields = dict(request.fields)
    is_polling = request.method == "POST" and "EIO" in fields and fields.get("transport") == "polling"
    return is_polling and all(map(_IDLE_FRAME.fullmatch, fields.get("body", "").split("\x1e")))


def is_named_to_write(request: Request) -> bool:
    return request.method not in ("POST", MESSAGE) or bool(set(called(request)) & word_set("writing_calls"))


def is_bare_post(request: Request, values: Collection[str]) -> bool:
    """Whether it is a POST that holds none of these normalised values, in its path or in a field."""
    sent = map(normal, (*request.path.split("/"), *(value for _, value in request.fields)))
    holds = any(value == text or (len(value) > 3 and value in text) for text in sent for value in values)
    return request.method == "POST" and not holds and not is_named_to_write(request)


def is_like(write: Write, request: Request) -> bool:
    """Whether the request is this kind of write, for whichever record."""
    if write.by_form and request.kind != "page":
        return False
    if not write.route:
        return not reads_by_protocol(request)
    marks = (any(is_mark(mark, value) for value in values_of(request, field)) for field, mark in write.marked.items())
    return on_path(template.widened(write.route), {}, request) and all(marks)


def has_fields_of(write: Write, request: Request) -> bool:
    """Whether it has every field that the write carries, with whatever values."""
    keys = write.carries or {}
    return all(any(values_of(request, field) for field in key.split(ALTERNATIVES)) for key in keys)


class Rules:
    """What one workflow says about requests."""

    def __init__(self, workflow: Workflow) -> None:
        self._writes = [write for step in workflow.commits for write in step.writes if write.route]
        self._reads = [read for read in workflow.reads if read.route != NAMED_READS]
        self._trusts_names = len(self._reads) < len(workflow.reads)
        self._on_route = on_route if workflow.format > 1 else on_path

    def is_commit(self, request: Request) -> bool:
        return any(is_like(write, request) for write in self._writes)

    def is_whole_commit(self, request: Request) -> bool:
        """As against a sign-in that is posted to the same route."""
        like = (write for write in self._writes if is_like(write, request))
        return any(has_fields_of(write, request) if write.carries else is_named_to_write(request) for write in like)

    def is_read(self, request: Request) -> bool:
        by_name = self._trusts_names and is_named_to_read(request)
        return self.is_among(self._reads, request) or (by_name and not self.is_commit(request))

    def is_among(self, reads: Iterable[Read], request: Request) -> bool:
        listed = any(self._on_route(read.route, {}, request) and has_marks(request, read.marked) for read in reads)
        return listed and not self.is_commit(request)


def is_named_to_read(request: Request) -> bool:
    """The name must begin or end with a verb that reads, and must not join it to another."""
    names = called(request)
    reads = bool({*names[:1], *names[-1:]} & word_set("reading_calls")) and not set(names) & word_set("conjunctions")
    return request.method == "POST" and request.kind == "call" and reads and not is_named_to_write(request)
