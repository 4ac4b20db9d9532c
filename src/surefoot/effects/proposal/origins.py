"""Pure: where each value that a demonstration stored came from."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Literal

from surefoot.effects import names
from surefoot.effects.agreement import Spelling
from surefoot.effects.proposal.columns import Columns
from surefoot.effects.proposal.survey import Touched
from surefoot.effects.readers.rows import Table
from surefoot.text import template
from surefoot.text.dates import dates
from surefoot.text.normal import normal, words
from surefoot.text.values import Form, Value, form_of
from surefoot.workflow.rows import input_of

ENTERED = ("typed", "chosen", "ticked", "clicked")
_EXISTING = f"${{{template.EXISTING}}}"


@dataclass(frozen=True)
class Fact:
    """A value of the demonstration. A `key` names the record; a `cell` is another that its row showed."""

    kind: Literal["key", "cell", "typed", "chosen", "ticked", "clicked"]
    template: str
    about: str = ""  # the names of its input, its box and its field in the request
    neighbours: tuple[str, ...] = ()  # what the list's other records, or the other options, had in its place

    @property
    def varies(self) -> bool:
        return bool(set(template.names(self.template)) - {template.EXISTING})


@dataclass(frozen=True)
class Demonstration:
    facts: Sequence[Fact]
    values: Mapping[str, str]  # of the names in the facts' templates
    spelling: Spelling = field(default_factory=Spelling)
    at: float = 0  # when it ended, in seconds since 1970
    columns: Columns = field(default_factory=Columns)

    def of(self, *kinds: str) -> list[Fact]:
        return sorted((fact for fact in self.facts if fact.kind in kinds), key=lambda fact: not fact.varies)

    def bound(self, text: str) -> str:
        return template.bind(text, self.values)

    def naming(self, fact: Fact, touched: Touched, table: Table) -> str | None:
        """The key of a `where` that selects this row by this value: one column, or else two joined.

        Of columns with the same text, that which also holds the fact's neighbours is taken.
        """
        row = touched.row
        wanted = self.bound(fact.template)
        pieces = [column for column, value in row.items() if normal(value) in normal(template.plain(wanted))]
        joined = (
            template.hole(first) + separator + template.hole(second)
            for first, second in itertools.permutations(pieces, 2)
            for separator in (" ", ", ")
        )
        single = sorted(row, key=lambda column: (not names.are_akin(column, fact.about), column not in table.unique))
        single.sort(key=lambda column: -self.columns.holds(touched.table, column, fact.neighbours))
        usable = (column for column in single if column not in table.links or names.are_akin(column, fact.about))
        return next((key for key in (*usable, *joined) if self.spelling.selects({key: wanted}, row)), None)

    def explain(self, fact: Fact, touched: Touched, columns: Sequence[str]) -> dict[str, Value]:
        """Those of these columns that hold what the person entered, and how."""
        new, old = touched.after or touched.row, (touched.before if touched.after else None) or {}
        found: dict[str, Value] = {}
        for column in columns:
            stored, earlier = new.get(column, ""), old.get(column, "")
            is_number = column in self.columns.numeric.get(touched.table, ())
            plainest = form_of(template.plain(self.bound(fact.template)), stored, self.spelling, is_number=is_number)
            for value in _forms(fact, stored, earlier, self.bound(fact.template), plainest or ""):
                bound = Value(self.bound(value.text), value.form)
                if self.spelling.agrees(bound, stored, earlier) and (stored or earlier):
                    found[column] = value if fact.varies or fact.kind == "typed" else Value(template.escape(stored))
                    break
        # A short value, a day or a code may be in a column by chance. Then the names decide.
        akin = {column: value for column, value in found.items() if names.are_akin(column, fact.about)}
        plain = {column: value for column, value in found.items() if not names.is_volatile(column)} or found
        telling = {
            column: value
            for column, value in plain.items()
            if len(stored := new.get(column, "")) > 2 and not dates(stored) and value.form != "yes or no"
        }
        changed = {column: value for column, value in plain.items() if column in touched.changed}
        # A login may be made from a first name, and equal it this once. Other rows show whether it always does.
        surest = akin or {column: value for column, value in telling.items() if not value.form}
        if surest:
            differ = partial(self.columns.differ_elsewhere, touched.table)
            copies = [
                column for column in telling if column in surest or not all(differ(column, other) for other in surest)
            ]
            telling = {column: telling[column] for column in copies}
        return self._without_twins(fact, (akin | telling) or (changed if len(changed) == 1 else {}))

    def _without_twins(self, fact: Fact, found: dict[str, Value]) -> dict[str, Value]:
        """Where two inputs had one value, a column belongs to the one whose names it shares more words with."""
        twins = [
            other
            for other in self.of(*ENTERED)
            if other.varies and input_of(other.template) != input_of(fact.template)
            if normal(self.bound(other.template)) == normal(self.bound(fact.template))
        ]

        def shared(column: str, candidate: Fact) -> int:
            return len({*names.stems(column)} & {*names.stems(candidate.about)})

        return {
            column: value
            for column, value in found.items()
            if all(shared(column, fact) > shared(column, twin) for twin in twins)
        }

    def is_now(self, value: str) -> bool:
        """Whether it is the time of the demonstration, in any zone and any usual unit."""
        try:
            digits = re.sub(r"\D", "", value)
            if re.fullmatch(r"\d{10}(\d{3}){0,3}(\.\d+)?", value):
                seconds = float(digits[:10])
            else:
                seconds = datetime.strptime(digits[:8], "%Y%m%d").timestamp()
        except (ValueError, OSError, OverflowError):
            return False
        return abs(seconds - self.at) < 2 * 86_400


def _forms(fact: Fact, stored: str, earlier: str, bound: str, plainest: Form) -> Iterator[Value]:
    """The ways in which an app may store what was entered, the strictest first."""
    text = fact.template
    if fact.kind == "ticked":
        yield Value(text, "yes or no")
    elif fact.kind == "clicked" and not fact.varies and _is_result_of(stored, bound):
        yield Value(template.escape(stored))
    elif fact.kind != "typed":
        yield Value(text, "option")
    else:
        yield from (Value(text, plainest), Value(text, "any case"))
        if "." in bound or "," in bound or len(bound) > 1:
            yield Value(text, "hundredths")
    if fact.kind in ("typed", "chosen") and len(template.known_text(bound)) > 3:
        inside = f"$*{text.replace(_EXISTING, '').strip()}$*"
        if earlier or _EXISTING in text:
            yield from (Value(f"{_EXISTING}{inside}"), Value(f"{inside}{_EXISTING}"))
        if stored != earlier:
            yield Value(inside)


def _is_result_of(stored: str, button: str) -> bool:
    """As `approved` is of *Approve Claim*."""
    verb = "".join(words(button)[:1])
    return len(verb) > 3 and stored.isalpha() and stored.lower().startswith(verb[:-1])
