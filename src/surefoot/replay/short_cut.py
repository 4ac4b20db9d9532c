"""Opens a record at the address that its list gives, without drawing the list or searching in it.

The short cut is learnt from the rows that take every step. The server is still asked for the list, so a record that has
left it is not opened. Which record it is, is settled as ever: by its own page, by the lookup and by the gate.
"""

import contextlib
import itertools
import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from surefoot.errors import NotSent, Unreadable
from surefoot.match import list_page
from surefoot.replay.context import Context
from surefoot.screen import Action, Exchange, Fetching, Navigating, Request
from surefoot.text import html, template
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import Click, ControlStep, GoTo, OnRecord, See, Step, ToWindow

_MOST_MISSES = 6
"""Once this many more rows have asked for the list in vain than have taken the short cut, no row asks again."""
_IN_ADDRESS = re.compile(r"link|hidden .*")
"""The cells of a record that are a part of its address, if anything is."""


@dataclass(frozen=True)
class _Way:
    """An address that the list gives for a row's record."""

    address: str
    markup: Hashable


class ShortCut:
    """For the rows on one surface."""

    def __init__(self) -> None:
        self._steps: Sequence[Step] = ()  # those that it stands in for
        self._list = ""  # a template for the address of the page on which they end by choosing the record
        self._stored: str | None = None  # what the app kept in the browser for the last record
        self._followed: dict[Hashable, dict[str, list[int]]] = {}  # by markup: each remembered value's pieces
        self._ways: list[_Way] = []  # of the row under way
        self._misses = 0

    def take(self, context: Context) -> int:
        """How many steps have been stood in for. None have unless the record's page has been opened."""
        self._ways, surface = [], context.env.surface
        if self._misses >= _MOST_MISSES or not self._list or self._steps != steps_to_record(context.workflow):
            return 0
        address = context.address(self._list)
        self._ways = _ways(context, address, self._steps[-1])
        known = [way for way in self._ways if way.markup in self._followed]
        values = _remembered(known[0].address, self._followed[known[0].markup]) if len(known) == 1 else None
        if values is not None:
            with contextlib.suppress(NotSent):
                surface.act(Action("open", value=known[0].address, referrer=address), ())
                context.values |= values
                self._misses -= 1
                return len(self._steps)
        self._misses += 1
        return 0

    def learn(self, context: Context, step: Step) -> None:
        """After each step of a row that has not taken the short cut."""
        if self._misses >= _MOST_MISSES or not isinstance(step, OnRecord):
            return
        surface, steps = context.env.surface, steps_to_record(context.workflow)
        if not steps or context.number(step) != len(steps) + 1:
            return
        if context.heals or not isinstance(surface, Navigating) or not (change := surface.last_page_change()):
            return
        self._steps, self._list = steps, _as_template(change.began_at, context, steps)
        stored, self._stored = self._stored, change.stored
        way = next((way for way in self._ways if way.address == change.asked_for), None)
        if way and stored == change.stored:  # otherwise the app's scripts may note which record was clicked
            pieces = _pieces(way.address)
            self._followed[way.markup] = {
                name: [index for index, piece in enumerate(pieces) if piece == context.values[name]]
                for name in template.names_in(steps[-1].remember.values())
            }


def steps_to_record(workflow: Workflow) -> Sequence[Step]:
    """The steps up to the click that opens the record. Empty unless all else can do without them."""
    leading = tuple(itertools.takewhile(lambda step: not step.row, workflow.steps))
    if len(later := workflow.steps[len(leading) :]) < 2 or len(workflow.commits) != 1 or workflow.is_part:
        return ()
    click, check, commit = later[0], later[1], workflow.commits[0]
    if not (isinstance(click, Click) and isinstance(check, OnRecord) and workflow.is_looked_up(click.row)):
        return ()
    keys, remembered = template.names_in(click.row.values()), template.names_in(click.remember.values())
    sent = template.names_in(text for write in commit.writes for text in (write.route, *write.carried))
    shown = template.names_in(check.places.values())
    after_commit = itertools.dropwhile(lambda step: step is not commit, later)
    steps = (*leading, click)
    is_sound = (
        all(isinstance(step, ControlStep | GoTo) and not (step.commit or step.question) for step in steps)
        and not template.names_in((click.target.name, click.target.within)) - keys
        and all(map(_IN_ADDRESS.fullmatch, click.remember))
        and keys & shown
        and keys <= shown | sent
        and sent & (keys | remembered)  # the write names its record, and does not rely on which was opened last
        and not any(isinstance(step, ToWindow) for step in later)
        and all(step is commit or isinstance(step, See) for step in after_commit)
    )
    return steps if is_sound else ()


def _as_template(address: str, context: Context, steps: Sequence[Step]) -> str:
    """Empty unless the address holds every value that was used on the way to it."""
    workflow = context.workflow
    used = template.names_in(
        (workflow.url, workflow.start, *(text for step in steps[:-1] for text in step.templates()))
    )
    holes = {context.values.get(name, ""): template.hole(name) for name in used}
    text = "".join(holes.get(unquote_plus(piece) or "\0") or template.escape(piece) for piece in _pieces(address))
    return text if used <= set(template.names(text)) else ""


def _pieces(address: str) -> list[str]:
    return re.split("([/?&=#])", address)


def _remembered(address: str, places: Mapping[str, Sequence[int]]) -> dict[str, str] | None:
    """None unless the pieces that held a value for an earlier record hold one value for this."""
    pieces = dict(enumerate(_pieces(address)))
    found = {name: {pieces.get(index, "") for index in indexes} for name, indexes in places.items()}
    if any(len(values) != 1 or "" in values for values in found.values()):
        return None
    return {name: values.pop() for name, values in found.items()}


def _ways(context: Context, address: str, click: Step) -> list[_Way]:
    surface, workflow, parts = context.env.surface, context.workflow, urlsplit(address)
    assert isinstance(surface, Fetching)
    request = Request("GET", parts.path, tuple(parse_qsl(parts.query)), kind="page", host=parts.netloc)
    try:
        reply = surface.fetch(Exchange(request, address))
    except Unreadable:
        return []
    page = html.parsed(reply.media, reply.answer)
    if page is None or (workflow.signed_in and not list_page.shows(page, workflow.signed_in)):
        return []
    entry = workflow.setup[0].target if workflow.setup else None
    asks_to_sign_in = bool(page.xpath("//input[@type='password']")), bool(entry and list_page.shows(page, entry.name))
    ways = list_page.ways(page, address, [context.bind(key) for key in click.row.values()])
    return [_Way(goal, (markup, asks_to_sign_in)) for goal, markup in ways.items()]
