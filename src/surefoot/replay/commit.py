"""What a commit must send, and whether the app took it as it did in the demonstration."""

import html
import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from surefoot.errors import NotSent
from surefoot.match.requests import ANY_FIELD, is_choice
from surefoot.match.text import fits, normal
from surefoot.match.values import same_value
from surefoot.replay.gate import Carried, Expected, RequestGate
from surefoot.replay.waiting import Halt
from surefoot.screen import Screen
from surefoot.workflow import template
from surefoot.workflow.model import Write
from surefoot.workflow.words import quoted

_TROUBLE = re.compile(
    r"\b(errors?|fail(ed|ure)|invalid|denied|unable|rejected|refused|conflict|expired|went wrong|cannot"
    r"|could ?n.t|not (been )?(saved|updated|created|added|sent))\b"
)


def expectations(
    writes: Iterable[Write],
    values: Mapping[str, str],
    *,
    keys: Collection[str],
    codes: Mapping[str, Collection[str]],
    typed: Sequence[str],
    order: str | None,
) -> list[Expected]:
    """`keys` name the values that identify the record. `codes` say what the app sends for each chosen label."""

    def carried(field: str, pattern: str) -> Carried:
        bound = template.bind(pattern, values)
        meant = template.plain(bound)
        names = template.names(pattern)

        def agrees(sent: str) -> bool:
            if template.has_wildcard(pattern) or (names and all(name in keys for name in names)):
                return fits(bound, sent) or fits(bound, html.unescape(sent))
            return same_value(meant, sent, order) or (meant in codes and is_choice(sent, meant, codes[meant]))

        return Carried(field, meant, agrees)

    def somewhere(text: str) -> Carried:
        return Carried(ANY_FIELD, text, lambda sent: same_value(text, sent, order))

    return [
        Expected(
            write.route,
            values,
            [*map(somewhere, typed)] if write.carries is None else [carried(*pair) for pair in write.carries.items()],
            write.reply,
        )
        for write in writes
    ]


def check_sent(expected: Sequence[Expected], gate: RequestGate, screen: Screen) -> None:
    """Returns once every write has been sent and accepted."""
    for write in expected:
        if not write.sent or not write.reply:
            continue
        status, wanted = write.reply.status, write.status
        if not status:
            raise Halt(f"The connection failed after {write.sent.route} was sent.")
        if status >= 400 or (wanted and status // 100 != wanted // 100):
            demonstrated = f", not {wanted} as demonstrated" if wanted else ""
            raise Halt(f"The app answered {write.sent.route} with status {status}{demonstrated}.")
        if write.reply.complaint:
            raise Halt(f"The app answered {write.sent.route} with {quoted(write.reply.complaint)}.")
    for write in expected:
        if write.sent and not write.reply:
            raise NotSent(f"The app did not answer {write.sent.route}.")
        if not write.sent:
            if gate.refusal and not screen.ticking:
                raise Halt(f"{gate.refusal} It was held back.")
            raise NotSent(_why_unsent(write, gate, screen))


def _why_unsent(write: Expected, gate: RequestGate, screen: Screen) -> str:
    reason = f"The page did not send {template.plain(template.bind(write.route, write.values)) or 'anything'}."
    if gate.stray:
        return f"{reason} It tried {gate.stray}, which was held back. If that only reads, list it under `reads`."
    if refused := next((element for element in screen.elements if element.problem), None):
        return f"{reason} {quoted(refused.name)}: {quoted(refused.problem)}."
    in_dialog = [element.name for element in screen.elements if element.place.startswith("dialog ")]
    return f"{reason} A dialog is open: {quoted(in_dialog[0])}." if in_dialog else reason


def check_no_complaint(screen: Screen, before: Screen, values: Iterable[str]) -> None:
    """Halts at a message of failure that was not there before the commit."""
    old = {element.value for element in before.elements}
    for element in screen.elements:
        if element.notice and element.value not in old:
            text = normal(element.value)
            for value in values:
                text = text.replace(normal(value), " ") if len(value) > 3 else text
            if _TROUBLE.search(text):
                raise Halt(f"The page says {quoted(element.value)}.")
