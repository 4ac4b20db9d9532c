"""Finds every record that a lookup fits, in whatever case, spacing or composition of accents it is stored."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from surefoot.clock import Clock
from surefoot.effects.agreement import Spelling, choices
from surefoot.effects.key_index import KeyIndex, Sizes
from surefoot.effects.readers.rows import Reader, Row, limited
from surefoot.errors import NotSent, Unreadable
from surefoot.text import template
from surefoot.text.misread import skeleton
from surefoot.text.normal import normal
from surefoot.workflow.contract import Lookup, columns_of
from surefoot.workflow.describe import conditions
from surefoot.workflow.model import Workflow

SIZES = {"database": Sizes(small=1_000, most=2_000_000), "api": Sizes(small=100, most=5_000)}
_MOST_READ_BY_ID = 100


class Finder:
    """One lookup. It asks for the usual spellings of the key, then for the other records that a `KeyIndex` names."""

    def __init__(self, reader: Reader, lookup: Lookup, workflow: Workflow, clock: Clock) -> None:
        assert workflow.source
        self._reader, self._lookup, self._table = reader, lookup, reader.table(lookup.table)
        self.table = lookup.table
        self._by_sight = workflow.pixels and bool(template.names_in(lookup.where.values()) & workflow.keys)
        sizes = SIZES[workflow.source.kind]
        # Both folds are used without their caches, which a scan would only flood.
        if self._by_sight:  # nothing else can find a record that may be misread, so no table is too large
            self._index = KeyIndex(reader, lookup, skeleton.__wrapped__, Sizes(sizes.small, math.inf), clock)
        else:
            self._index = KeyIndex(reader, lookup, normal.__wrapped__, sizes, clock)
        searched = any(column in self._table.keyed for key in lookup.where for column in columns_of(key))
        self._reads_everything = workflow.source.kind == "api" and not searched
        # A number has one spelling, and one digit is not misread as another.
        key = self._table.key
        self._by_number = len(key) == 1 and key[0] in lookup.where and reader.mark(lookup.table) is not None
        self._is_complete: bool | None = None
        self._has_answered = False

    def is_complete(self) -> bool:
        """Whether it counts every record that fits. It does not if its table cannot be read to the end."""
        if self._is_complete is None:
            self._is_complete = True
            if not (self._by_sight or self._by_number or self._reads_everything):
                try:
                    self._index.refresh()
                except Unreadable:
                    self._is_complete = False
        return self._is_complete

    def where(self, values: Mapping[str, str]) -> dict[str, str]:
        return {key: template.bind(text, values) for key, text in self._lookup.where.items()}

    def all(self, values: Mapping[str, str], spelling: Spelling) -> list[Row]:
        where = self.where(values)
        return [
            row for row in self._alike(where, lambda row: spelling.selects(where, row)) if spelling.selects(where, row)
        ]

    def record(self, values: Mapping[str, str], spelling: Spelling) -> Row:
        """Raises NotSent unless exactly one record fits."""
        table, where = self._lookup.table, self.where(values)
        alike = self._alike(where, lambda row: spelling.selects(where, row))
        fitting = [row for row in alike if spelling.selects(where, row)]
        if len(fitting) != 1:
            count = f"{len(fitting)} records" if fitting else "no record"
            raise NotSent(
                f"The system of record has {count} in {table} where {conditions(where, {})}.",
                "record_ambiguous" if fitting else "record_missing",
            )
        if self._by_sight and len(alike) > 1:
            raise NotSent(
                f"Another record in {table} could be misread as the one where {conditions(where, {})}. "
                "Add an input that tells them apart, such as an id.",
                "record_ambiguous",
            )
        return fitting[0]

    def _alike(self, where: Mapping[str, str], fits: Callable[[Row], bool]) -> list[Row]:
        """The records that fit, and on pixels also those that could be misread as one of them."""
        table, asked = self._lookup.table, choices(where)
        if self._by_number:
            asked = {self._table.key[0]: asked[self._table.key[0]]}
        if self._reads_everything:
            rows = list(self._reader.read(table, {}))
            return self._among(rows, self._shapes(where, filter(fits, rows)), fits)
        found = limited(filter(fits, self._reader.read(table, asked)), table)
        if self._by_number:
            return found
        if not self._has_answered:  # a scan that failed before any read had worked may have met an outage
            self._has_answered, self._is_complete = True, self._is_complete or None
        if not self.is_complete():
            return found or limited(filter(fits, self._reader.read(table, asked, loosely=True)), table)
        self._index.refresh()
        if alike := self._with_others(found, where, fits):
            return alike
        # The record may have been renamed since the last scan, or its date may be stored with a time.
        found = limited(filter(fits, self._reader.read(table, asked, loosely=True)), table)
        return found and self._with_others(found, where, fits)

    def _with_others(self, found: list[Row], where: Mapping[str, str], fits: Callable[[Row], bool]) -> list[Row]:
        """Records that the index names are read afresh, since they may have been renamed or removed."""
        table, key, shapes = self._lookup.table, self._table.key, self._shapes(where, found)
        listed = Counter[str]()
        for shape in shapes:
            listed |= Counter(self._index.ids(shape))
        known = Counter(map(self._index.id_of, found))
        if not listed - known:
            return found
        has_ids = len(key) == 1 and key[0] in self._table.keyed and not any("\n" in each for each in listed)
        if not has_ids or len(listed) > _MOST_READ_BY_ID:
            return self._among(self._reader.read(table, {}), shapes, fits)
        ids = [each for each in listed if each not in known]
        others = self._reader.read(table, {key[0]: ids}) if ids else ()
        return found + self._among((row for row in others if row.get(key[0]) in ids), shapes, fits)

    def _shapes(self, where: Mapping[str, str], found: Iterable[Row]) -> set[int]:
        """Those of the wanted key and of the records found, which may spell a date in another way."""
        keys = [[template.plain(text) for text in where.values()], *map(self._index.texts, found)]
        return {shape for texts in keys for shape in self._index.shapes(texts)}

    def _among(self, rows: Iterable[Row], shapes: set[int], fits: Callable[[Row], bool]) -> list[Row]:
        def is_alike(row: Row) -> bool:
            return fits(row) or (self._by_sight and bool(self._index.shapes(self._index.texts(row)) & shapes))

        return limited(filter(is_alike, rows), self._lookup.table)
