"""The steps that only look: they read values and tables, or ask what a record shows or whether it is there."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from surefoot.errors import Halt, NotSent
from surefoot.match import counts, pages, records
from surefoot.match.find import Found
from surefoot.replay.context import Context
from surefoot.replay.locate import Locator
from surefoot.replay.paging import Paging
from surefoot.screen import Element, Field, Group, Screen
from surefoot.text import template
from surefoot.text.normal import capture, fits, normal
from surefoot.text.quoting import listed, quoted
from surefoot.workflow.describe import conditions
from surefoot.workflow.parts import Target
from surefoot.workflow.rows import Output
from surefoot.workflow.steps import Absent, Click, Inspection, OnlyIf, ReadTable

_LETTER_OR_DIGIT = re.compile(r"[OoIl]\d|\d[OoIl]|[^\W\d][01]|[01][^\W\d]")
"""Where a picture cannot tell O from 0, or l from 1."""


class ConditionUnmet(Exception):
    """The record does not show what `only_if` asks for."""


class RecordExists(Halt):
    """The record that the task would create is in the app's list."""

    cause = "record_exists"


def opening(step: Inspection) -> Click | None:
    """For a step that looks at a record of a list: a click on that record, by which to find it. It is never made."""
    row = step.places if isinstance(step, Absent) else step.row
    if not row:
        return None
    column = next(iter(row)).partition(records.JOINED)[0]
    return Click(target=replace(step.target or Target(""), name=template.escape(column), role="cell", row=row))


class Inspector:
    """One step. Its methods raise NotSent until the screen has what the step is about."""

    def __init__(self, context: Context, step: Inspection, paging: Paging | None, picked_list: str) -> None:
        self._context, self._step, self._picked_list = context, step, picked_list
        click = opening(step)
        self._locator = Locator(context, click, paging) if click else None

    def texts(self, screen: Screen) -> dict[str, list[Element | Field]]:
        """What stands at each of the step's places."""
        found: dict[str, list[Element | Field]] = {}
        record = self._locator.take(screen)[0].record if self._locator else None
        facts = records.facts(screen, self._picked_list)
        for place in self._step.places:
            found[place] = [
                *(records.named(record, records.column(screen, place)) if record else records.at(facts, place))
            ]
            if not found[place]:
                raise NotSent(f"Nothing is shown at {quoted(place)}.", "output_missing")
        return found

    def read(self, screen: Screen) -> dict[str, str]:
        values: dict[str, str] = {}
        for place, texts in self.texts(screen).items():
            pattern = self._context.bind(self._step.places[place])
            found = readings(pattern, texts)
            if place == records.ADDRESS and screen.address == self._context.address_of_form:
                raise NotSent("The page's address is still that of the form.", "output_missing")
            if len(found) != 1:
                problem = "and nothing says which is meant" if found else f"not {quoted(template.plain(pattern))}"
                seen = listed(text.value for text in texts[:3])
                raise NotSent(f"At {quoted(place)} it shows {seen}, {problem}.", "output_missing")
            if screen.optical:
                _check_certain(found[0][0], *found[0][1].values())
            values |= found[0][1]
        return values

    def check(self, screen: Screen) -> None:
        """Raises ConditionUnmet."""
        assert isinstance(self._step, OnlyIf)
        for place, texts in self.texts(screen).items():
            for text in texts if screen.optical else ():
                _check_certain(text)
            is_met = all(fits(self._context.bind(self._step.places[place]), text.value) for text in texts)
            if not is_met and not self._context.env.is_rehearsal:
                wanted = conditions({place: self._step.places[place]}, self._context.values)
                seen = listed(text.value for text in texts[:3])
                raise ConditionUnmet(f"The task is only for a record where {wanted}. This one has {seen}.")

    def check_absent(self, screen: Screen) -> None:
        """Raises RecordExists, with the cells that the step remembers among the context's outputs."""
        assert self._locator
        context, wanted = self._context, self._locator.target.row
        found: Found | None = None
        try:
            found, _ = self._locator.take(screen)
        except (NotSent, Halt) as why:
            if why.cause != "record_missing":
                raise
        # A column may have been renamed, so the key counts in any column.
        listed_ = (group for group in screen.groups if group.kind in ("row", "card"))
        if found or any(_has_cells(group, list(wanted.values())) for group in listed_):
            remembered = template.names_in(self._step.remember.values()) if found else ()
            context.outputs |= {name: context.values[name] for name in remembered}
            raise RecordExists(f"There is a record where {conditions(wanted, {})} already.")


def _has_cells(group: Group, patterns: Sequence[str]) -> bool:
    return all(any(fits(pattern, field.value) for field in group.fields if not field.hidden) for pattern in patterns)


def readings(pattern: str, texts: Iterable[Element | Field]) -> list[tuple[Element | Field, dict[str, str]]]:
    """The different values that these texts give the pattern's names, each with the first text that does."""
    found: list[tuple[Element | Field, dict[str, str]]] = []
    for text in texts:
        if (reading := _reading(pattern, text.value)) is not None and all(reading != other for _, other in found):
            found.append((text, reading))
    return found


def _reading(pattern: str, text: str) -> dict[str, str] | None:
    """A place that is nothing but the value may be empty."""
    parts = list(template.parts(pattern))
    return {parts[0][1]: text} if [kind for kind, _ in parts] == ["name"] else capture(pattern, text)


def _check_certain(text: Element | Field, *values: str) -> None:
    unclear = "It has a letter that could be a digit." if any(map(_LETTER_OR_DIGIT.search, values)) else ""
    if doubt := "It is cut short." if text.cut else text.doubt or unclear:
        raise NotSent(f"{quoted(text.value)} cannot be read for certain. {doubt}", "output_missing")


def table(step: ReadTable, screen: Screen) -> Output:
    """Raises NotSent unless the screen has one such table, and all of it."""
    names = {column: records.column(screen, column) for column in step.columns}
    lines = [
        group
        for group in screen.groups
        if group.kind == "row" and all(records.cell(group, name) for name in names.values())
    ]
    lists = {group.list for group in lines}
    titles = {normal(text.value) for text in screen.elements if re.search(r"\bth \d+$", text.place)}
    if not (lists or screen.ticking or screen.truncated) and titles >= set(map(normal, step.columns)):
        return []
    if len(lists) != 1:
        seen = f"{len(lists)} tables have" if lists else "No table has a row with"
        raise NotSent(f"{seen} the columns {listed(step.columns)}.", "output_missing")
    listings = pages.listings_of(screen, lists)
    pager = pages.Pagers(screen, lists, ()).onward(1, "")
    scroller = pages.scroller(screen, dict.fromkeys(step.columns[:1], template.ANY_TEXT))
    goes_on = (
        counts.sign_of_more(listings, len(lines), searched=False)
        or counts.is_past_the_start(listings)
        or (pager and not pager.is_guess)
        or (scroller and scroller.format == "virtual")
    )
    if goes_on or screen.truncated or any(listing.size > len(lines) for listing in listings):
        raise Halt("The table goes on beyond what the page shows, so it cannot be read whole.", "output_missing")
    rows = [_cells(group, names, optical=screen.optical) for group in lines]
    return rows if step.columns[1:] else [row[step.columns[0]] for row in rows]


def _cells(group: Group, names: Mapping[str, str], *, optical: bool) -> dict[str, str]:
    cells = {column: cell for column, name in names.items() if (cell := records.cell(group, name))}
    for cell in cells.values() if optical else ():
        _check_certain(cell, cell.value)
    return {column: cell.value for column, cell in cells.items()}
