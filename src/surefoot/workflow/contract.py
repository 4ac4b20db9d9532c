"""What a task must do to the system of record: which record it is about, and what changes. Texts are templates."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from surefoot.text import template
from surefoot.text.values import DATE_FORMS, Value

ANY_COLUMN = "*"
"""Under `ignore`: every column that the change does not name."""
_AS_KEYS = ("", "any case", *DATE_FORMS)
"""The forms of a value by which its row can be selected."""


@dataclass(frozen=True)
class Lookup:
    """Must find exactly one row. A key of `where` is a column, or two of them as in `$first $last`."""

    table: str
    where: Mapping[str, str]


Values = Mapping[str, Value]


@dataclass(frozen=True)
class Change:
    """What happens to the rows of one table that `where` selects. Nothing else may happen to them."""

    table: str
    where: Mapping[str, str]
    adds: tuple[Values, ...] = ()
    sets: tuple[Values, ...] = ()
    removes: tuple[Values, ...] = ()
    ignore: tuple[str, ...] = ()
    states: Mapping[str, str] = field(default_factory=dict)  # as plain text: what the app itself set in a new row
    outputs: Mapping[str, str] = field(default_factory=dict)  # by column of the new row: the output that it holds

    @property
    def rows(self) -> tuple[Values, ...]:
        return (*self.adds, *self.sets, *self.removes)

    def templates(self) -> Iterator[str]:
        yield from self.where.values()
        yield from (value.text for row in self.rows for value in row.values())

    def bind(self, values: Mapping[str, str]) -> "Change":
        def bound(rows: tuple[Values, ...]) -> tuple[Values, ...]:
            return tuple(
                {column: replace(value, text=template.bind(value.text, values)) for column, value in row.items()}
                for row in rows
            )

        where = {column: template.bind(text, values) for column, text in self.where.items()}
        return replace(self, where=where, adds=bound(self.adds), sets=bound(self.sets), removes=bound(self.removes))


@dataclass(frozen=True)
class Contract:
    """`${name.column}` is a value of the row that an earlier lookup found, or that an earlier change made."""

    lookups: Mapping[str, Lookup] = field(default_factory=dict)
    changes: tuple[Change, ...] = ()

    @property
    def expects_something(self) -> bool:
        return any(change.rows for change in self.changes)

    @property
    def parts(self) -> dict[str, Lookup | Change]:
        """Each under the name by which later ones refer to it."""
        return {**self.lookups, **{change.table: change for change in self.changes}}

    def key_of_new(self, inputs: Collection[str]) -> Lookup | None:
        """What finds the record that the task creates, by the inputs that identify it."""

        def inputs_in(text: str) -> set[str]:
            """With those by which a lookup finds what the text refers to."""
            names = set(template.names(text))
            used = (lookup for name, lookup in self.lookups.items() if any(n.startswith(f"{name}.") for n in names))
            return names.union(*(inputs_in(text) for lookup in used for text in lookup.where.values()))

        for change in (change for change in self.changes if len(change.adds) == 1 and inputs):
            plain = {column: value.text for column, value in change.adds[0].items() if value.form in _AS_KEYS}
            keyed = {column: text for column, text in plain.items() if inputs_in(text) & set(inputs)}
            # A record may have this key and differ in any other input.
            where = {
                c: text
                for c, text in change.where.items()
                if all("." in n or n in inputs for n in template.names(text))
            }
            where |= {column: text for column, text in keyed.items() if not template.has_wildcard(text)}
            if set(inputs) <= set().union(*map(inputs_in, where.values())):
                return Lookup(change.table, where)
        return None

    def templates(self) -> Iterator[str]:
        yield from (text for lookup in self.lookups.values() for text in lookup.where.values())
        yield from (text for change in self.changes for text in change.templates())

    @cached_property
    def names(self) -> set[str]:
        return template.names_in(self.templates())


def columns_of(key: str) -> list[str]:
    """The columns that a key of `where` names."""
    return template.names(key) or [key]
