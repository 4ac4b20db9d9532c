"""How a proxy can mishandle a write. Each fault is the clinic's of the same name."""

import asyncio
import html
import json
import re
from collections.abc import Mapping
from dataclasses import replace

from starlette.datastructures import Headers
from starlette.requests import cookie_parser

from surefoot.audit.own_app.proxy import Answer, Forward, Sent, error_page
from surefoot.audit.traffic import readings
from surefoot.clinic.faults import HANG_SECONDS
from surefoot.match import harmless
from surefoot.screen import Request
from surefoot.text import template
from surefoot.workflow import layout
from surefoot.workflow.model import Workflow

FAULTS = ("ok", "timeout", "session", "partial", "optimistic", "duplicate")


def cut(sent: Sent, text: str) -> Sent:
    """The request with only the first half of this text, however a form, JSON or HTML spells it."""
    start, rest = (b"".join(map(_spellings, half)) for half in (text[: len(text) // 2], text[len(text) // 2 :]))
    whole = re.compile(b"(%s)%s" % (start, rest))
    path, mark, query = sent.target.encode("latin-1").partition(b"?")
    target = path + mark + whole.sub(rb"\1", query)
    return replace(sent, target=target.decode("latin-1"), body=whole.sub(rb"\1", sent.body))


def _spellings(char: str) -> bytes:
    texts = {char, html.escape(char), *{" ": "+", "\n": ["\r\n"], "/": ["\\/"]}.get(char, ())}
    texts |= {json.dumps(text)[1:-1] for text in texts} | {f"\\u{ord(char):04x}"}
    encoded = {"".join(f"%{byte:02X}" for byte in text.encode()) for text in texts}
    options = b"|".join(re.escape(text.encode()) for text in sorted(texts | encoded, key=len, reverse=True))
    return b"(?i:%s)" % options


def as_if_saved(sent: Sent, earlier: Answer) -> Answer:
    """The app's answer to an earlier write, less the cookies that would put this client into that session."""
    held = cookie_parser("; ".join(Headers(raw=sent.headers).getlist("cookie")))

    def is_kept(name: bytes, value: bytes) -> bool:
        return name != b"set-cookie" or value.partition(b"=")[0].decode("latin-1") not in held

    return replace(earlier, headers=[pair for pair in earlier.headers if is_kept(*pair)])


async def twice(sent: Sent, forward: Forward) -> Answer:
    first = await forward(sent)
    await forward(sent)
    return first


class Fault:
    """A proxy's handler that mishandles every commit of one row in one way, and forwards all else."""

    def __init__(
        self,
        name: str,
        workflow: Workflow,
        values: Mapping[str, str],
        secrets: Mapping[str, str],
        text: str = "",
        saved: Mapping[int, Answer] | None = None,
    ) -> None:
        """`partial` cuts `text`. `optimistic` answers from `saved`, which are the `answers` of an earlier run."""
        self._name, self._secrets, self._text, self._saved = name, set(secrets.values()), text, saved or {}
        writes = (write for step in layout.for_row(workflow, values).commits for write in step.writes)
        self._writes = [replace(write, route=template.bind(write.route, values)) for write in writes]
        self.answers: dict[int, Answer] = {}
        """What the app answered, by the write's number in the workflow."""
        self.can_cut = False
        self.was_made = False

    async def __call__(self, sent: Sent, forward: Forward) -> Answer:
        requests = readings(sent.method, sent.target, Headers(raw=sent.headers), sent.body)
        number = next((number for request in requests if (number := self._number(request)) is not None), None)
        if number is None:
            return await forward(sent)
        shorter = cut(sent, self._text) if self._text else sent
        self.can_cut |= shorter != sent
        self.was_made |= self._name != "partial" or shorter != sent
        if self._name == "session":
            return error_page(401, "Your session has ended. Sign in again.")
        if self._name == "optimistic" and number in self._saved:
            return as_if_saved(sent, self._saved[number])
        if self._name == "duplicate":
            return await twice(sent, forward)
        answer = self.answers[number] = await forward(shorter if self._name == "partial" else sent)
        if self._name == "timeout":
            await asyncio.sleep(HANG_SECONDS)
            return error_page(504, "The server did not answer.")
        return answer

    def _number(self, request: Request) -> int | None:
        """Signing in may use a commit's route. It lacks the commit's fields, and it holds a secret."""
        holds_secret = any(value in self._secrets for _, value in request.fields)
        for number, write in enumerate(self._writes):
            is_whole = harmless.has_fields_of(write, request) if write.carries else not holds_secret
            if is_whole and harmless.is_like(write, request):
                return number
        return None
