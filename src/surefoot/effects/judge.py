"""Pure: did the rows of one record change as intended, and in no other way? It judges the change, not the state."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from surefoot.effects import names
from surefoot.effects.agreement import Spelling
from surefoot.effects.difference import Difference, Kind
from surefoot.effects.readers.rows import Row
from surefoot.text import template
from surefoot.text.numbers import Number
from surefoot.text.values import is_respelled
from surefoot.workflow.contract import ANY_COLUMN, Change, Values

Others = Callable[[], Iterable[Change]]
"""What other rows of the sheet meant to do meanwhile. It is asked only when something needs explaining."""


@dataclass(frozen=True)
class Watch:
    """A bound change, with its rows as they were just before the commit."""

    change: Change
    key: tuple[str, ...] = ()
    before: tuple[Row, ...] = ()
    mark: int | None = None  # where the table ended, if a copy on another record could be recognised


@dataclass
class Finding:
    differences: list[Difference] = field(default_factory=list)
    made: Row | None = None  # the row that was added or set, for later changes to refer to
    changed: bool = False  # whether anything at all happened to these rows


def judge(
    watch: Watch, after: Sequence[Row], newer: Sequence[Row], spelling: Spelling, others: Others, *, fresh: bool
) -> Finding:
    """`newer` are the table's rows past the mark, whoever's they are.

    A row that two writes could each have made is ours only if the check is `fresh`, that is, straight after our press.
    """
    return _Comparison(watch, after, spelling, others).judge(newer, fresh)


def late_duplicates(watch: Watch, after: Sequence[Row], spelling: Spelling, others: Others) -> list[Difference]:
    """Long after the commit the record may have moved on, so only copies of what was added count."""
    change = watch.change
    for values in filter(None, change.adds):
        copies = [row for row in after if spelling.fits(values, row)]
        ours = sum(spelling.fits(values, row) for row in watch.before) + change.adds.count(values)
        if len(copies) > ours and len(unclaimed := _unclaimed(copies, change.table, spelling, others)) > ours:
            found = f"{len(unclaimed) - ours} more, which came later"
            return [Difference("duplicate", change.table, f"one new row: {_wanted(values)}", found)]
    return []


def holds_already(watch: Watch, spelling: Spelling) -> bool:
    """Whether there is nothing to add or remove, and every value to set is there."""
    change, rows = watch.change, watch.before
    settled = (rows and all(spelling.fits(values, row, row) for row in rows) for values in change.sets)
    return not change.adds and not change.removes and all(settled)


def is_all_there(change: Change, rows: Sequence[Row], spelling: Spelling) -> bool:
    """Whether these are the rows that the bound change would add, and no others."""
    left = list(rows)
    for values in sorted(change.adds, key=len, reverse=True):
        if (row := next((row for row in left if spelling.fits(values, row)), None)) is None:
            return False
        left.remove(row)
    return not (change.adds and left)


class _Comparison:
    def __init__(self, watch: Watch, after: Sequence[Row], spelling: Spelling, others: Others) -> None:
        self._watch, self._after, self._spelling, self._others = watch, after, spelling, others
        self._change = change = watch.change
        self._finding = Finding()
        # Some apps delete a record's rows and insert them again, so a row is known by its content, not its id.
        checked = {column for values in change.rows for column in values}
        self._unseen = {*change.ignore, *watch.key[: len(watch.key) == 1]} - checked
        gone, new = _less(watch.before, after, ()), _less(after, watch.before, ())
        self._gone, self._new = _less(gone, new, self._unseen), _less(new, gone, self._unseen)
        self._edits = self._paired()

    def _paired(self) -> list[tuple[Row, Row]]:
        def identity(row: Row) -> tuple[str | None, ...]:
            return tuple(map(row.get, self._watch.key))

        old = {identity(row): row for row in self._gone if any(identity(row))}
        edits = [(old.pop(identity(row)), row) for row in self._new if identity(row) in old]
        if not edits and self._change.sets and len(self._gone) == len(self._new):
            edits = list(zip(self._gone, self._new, strict=True))
        for before, now in edits:
            self._gone.remove(before)
            self._new.remove(now)
        return edits

    def judge(self, newer: Sequence[Row], fresh: bool) -> Finding:
        change, finding = self._change, self._finding
        finding.changed = bool(self._gone or self._new or self._edits)
        if not fresh:
            self._new = _unclaimed(self._new, change.table, self._spelling, self._others)
        missing = [values for values in change.adds if not self._added(values)]
        unset = [values for values in change.sets if not self._set(values)]
        if fresh:
            self._new = _unclaimed(self._new, change.table, self._spelling, self._others)
        for values in missing:
            self._not_added(values)
        for values in unset:
            self._not_set(values)
        for values in change.removes:
            self._removed(values)
        self._rest()
        self._strays(newer)
        return finding

    def _note(self, kind: Kind, expected: str, found: str, column: str = "") -> None:
        where = f"{self._change.table}, {column}" if column else self._change.table
        self._finding.differences.append(Difference(kind, where, expected, found))

    def _added(self, values: Values) -> bool:
        row = next((row for row in self._new if self._spelling.fits(values, row)), None)
        if row is not None:
            self._new.remove(row)
            self._finding.made = self._finding.made or row
            for column, usual in self._change.states.items():
                if row.get(column, "") != usual:
                    self._note("state", usual, row.get(column) or "(empty)", column)
        return row is not None

    def _not_added(self, values: Values) -> None:
        nearest = min(self._new, key=lambda row: len(self._spelling.misfits(values, row)), default=None)
        if nearest is None:
            self._note("absent", f"a new row: {_wanted(values)}", "no new row")
        else:
            self._new.remove(nearest)
            self._fields(values, nearest, {})

    def _set(self, values: Values) -> bool:
        rows, fits = self._watch.before, self._spelling.fits
        if edit := next((edit for edit in self._edits if fits(values, edit[1], edit[0])), None):
            self._edits.remove(edit)
            self._untouched(*edit, apart_from=values)
            self._finding.made = self._finding.made or edit[1]
            return True
        if not rows:  # the app makes the row when there is none to change
            return self._added(values)
        if self._after and all(fits(values, row, row) for row in (*rows, *self._after)):
            self._finding.made = self._finding.made or self._after[0]
            return True
        return False

    def _not_set(self, values: Values) -> None:
        if self._edits:
            before, now = self._edits.pop(0)
            self._fields(values, now, before)
            self._untouched(before, now, apart_from=values)
        elif self._new or not self._after:
            self._not_added(values)
        else:
            self._note("absent", _wanted(values, self._after[0]), f"no change: {_shown(self._after[0], values)}")

    def _removed(self, values: Values) -> None:
        row = next((row for row in self._gone if self._spelling.fits(values, row)), None)
        if row is None:
            self._note("absent", f"one row fewer: {_wanted(values)}", "no such row has gone")
        else:
            self._gone.remove(row)

    def _fields(self, values: Values, row: Row, earlier: Row) -> None:
        for column in self._spelling.misfits(values, row, earlier):
            meant, found = _meant(values, column, earlier), row.get(column, "")
            is_cut = found and found != earlier.get(column) and meant.startswith(found.rstrip(".…"))
            self._note("cut" if is_cut else "partial", meant, found or "(empty)", column)

    def _untouched(self, before: Row, now: Row, apart_from: Iterable[str] = ()) -> None:
        watched = set() if ANY_COLUMN in self._unseen else {*before, *now} - self._unseen
        for column in sorted(watched - set(apart_from)):
            old, new = before.get(column, ""), now.get(column, "")
            filled_by_form = not old and new in ("0", "false")
            if old != new and not is_respelled(old, new, is_number=isinstance(new, Number)) and not filled_by_form:
                self._note("collateral", f"still {old or '(empty)'}", new or "(empty)", column)

    def _rest(self) -> None:
        for before, now in self._edits:
            self._untouched(before, now)
        for row in self._gone:
            self._note("collateral", f"still there: {_shown(row)}", "the row is gone")
        for row in self._new:
            if copied := [values for values in self._change.adds if self._spelling.fits(values, row)]:
                self._note("duplicate", f"one new row: {_wanted(copied[0])}", f"another: {_shown(row)}")
            elif not self._by_someone_else(row):
                self._note("collateral", "no other new row", _shown(row))

    def _by_someone_else(self, row: Row) -> bool:
        ours = self._finding.made or {}
        authors = (column for column in ours if names.is_author(column) and column not in self._change.where)
        return any(row.get(column, ours[column]) != ours[column] for column in authors)

    def _strays(self, newer: Sequence[Row]) -> None:
        change, spelling = self._change, self._spelling
        copies = [
            row
            for row in newer
            if not spelling.selects(change.where, row) and any(spelling.fits(values, row) for values in change.adds)
        ]
        for row in _unclaimed(copies, change.table, spelling, self._others):
            if not self._by_someone_else(row):
                where = ", ".join(f"{column} = {template.plain(text)}" for column, text in change.where.items())
                self._note("wrong record", f"only where {where}", _shown(row))
                self._finding.changed = True


def _unclaimed(rows: Sequence[Row], table: str, spelling: Spelling, others: Others) -> list[Row]:
    """Less one row for each that another write meant to add. Those came later, so they are taken from the end."""
    left = list(rows)
    for change in others() if left else ():
        for values in change.adds if change.table == table else ():
            theirs = (
                row for row in reversed(left) if spelling.selects(change.where, row) and spelling.fits(values, row)
            )
            if (row := next(theirs, None)) is not None:
                left.remove(row)
    return left


def _less(rows: Sequence[Row], taken: Sequence[Row], unseen: Container[str]) -> list[Row]:
    """Less one row for each in `taken` that is equal to it apart from these columns."""

    def content(row: Row) -> frozenset[tuple[str, str]]:
        return frozenset(pair for pair in row.items() if pair[0] not in unseen)

    counts, left = Counter(map(content, taken)), []
    for row in rows:
        counts[key := content(row)] -= 1
        if counts[key] < 0:
            left.append(row)
    return left


def _meant(values: Values, column: str, earlier: Row) -> str:
    bound = template.bind(values[column].text, {template.EXISTING: earlier.get(column, "")})
    return "".join("…" if kind == "wild" else part for kind, part in template.parts(bound))


def _wanted(values: Values, earlier: Row | None = None) -> str:
    return _shown({column: _meant(values, column, earlier or {}) for column in values}) or "any"


def _shown(row: Mapping[str, str], columns: Iterable[str] | None = None) -> str:
    return ", ".join(f"{column} = {row.get(column) or '(empty)'}" for column in columns or row)
