"""Reads one record before and after its commit, and has the change judged."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from surefoot.clock import SYSTEM_CLOCK, Clock
from surefoot.effects import judge
from surefoot.effects.agreement import Spelling, choices, spelling_for
from surefoot.effects.app import judge as app_judge
from surefoot.effects.app.view import View
from surefoot.effects.difference import Difference
from surefoot.effects.judge import Others, Watch
from surefoot.effects.lookups import Finder
from surefoot.effects.readers.choice import ADVICE, OpenReader, reader_of
from surefoot.effects.readers.rows import CURRENT, Row, limited
from surefoot.errors import NotSent, SurefootError, Unreadable
from surefoot.text import template
from surefoot.text.quoting import listed, quoted
from surefoot.workflow import blanks, layout, rows
from surefoot.workflow.contract import Change, Values, columns_of
from surefoot.workflow.describe import conditions
from surefoot.workflow.model import FILE, Workflow

_TOLERATED_LAG = 1.0
"""In seconds. A replica that is in good health is a little behind all the time."""


@dataclass(frozen=True)
class Intent:
    """All that is needed to judge a commit, also by another process after a crash."""

    watches: tuple[Watch, ...]
    spelling: Spelling
    views: tuple[View, ...] = ()  # in place of watches, where the proof is the app's own answers
    row: Mapping[str, str] = field(default_factory=dict)  # with views: the inputs with which to open the record again

    @property
    def is_needless(self) -> bool:
        unset = (
            shows.adds
            or shows.is_state  # the press may do more than set it
            or template.has_wildcard(shows.value.text)
            or not app_judge.fitting(shows, view.before, self.spelling)
            for view in self.views
            for shows in view.look.shows
        )
        return not any(unset) and all(judge.holds_already(watch, self.spelling) for watch in self.watches)

    def for_sweep(self) -> "Intent":
        """The same intent, with only those earlier table rows that a search for duplicates needs."""

        def reduced(watch: Watch) -> Watch:
            like = (row for row in watch.before if any(self.spelling.fits(added, row) for added in watch.change.adds))
            return replace(watch, before=tuple(like))

        return replace(
            self, watches=tuple(reduced(watch) for watch in self.watches if watch.change.adds), views=(), row={}
        )


@dataclass(frozen=True)
class Verdict:
    differences: tuple[Difference, ...]
    changed: bool  # whether anything happened to the record at all
    shortened: tuple[str, ...] = ()  # the values of which only the start could be compared
    outputs: Mapping[str, str] = field(default_factory=dict)  # as the system of record has them
    unproven: tuple[str, ...] = ()  # the places that show another value, and may never show this one

    def has(self, kind: str) -> bool:
        return any(difference.kind == kind for difference in self.differences)


@dataclass(frozen=True)
class Existing:
    """A record that has the key of the one which a row would create."""

    is_same: bool  # it has all the row's other values too
    seen: str
    outputs: Mapping[str, str] = field(default_factory=dict)


def awaited(read: Callable[[], Verdict], patience: float, clock: Clock) -> Verdict:
    """Reads again for up to `patience` seconds while a late write could still make it right."""
    deadline, pause = clock.monotonic() + patience, 0.01
    while True:
        late = clock.monotonic() >= deadline
        try:
            verdict = read()
            if late or not verdict.differences or verdict.has("duplicate"):
                return verdict
        except Unreadable:
            if late:
                raise
        clock.sleep(max(0, min(pause, deadline - clock.monotonic())))
        pause = min(2 * pause, 0.5)


class Checker:
    """Raises SurefootError at once if the system of record cannot serve. Its methods raise Unreadable."""

    def __init__(
        self,
        workflow: Workflow,
        secrets: Mapping[str, str],
        timeout: float = 10,
        clock: Clock = SYSTEM_CLOCK,
        open_reader: OpenReader = reader_of,
    ) -> None:
        assert workflow.source
        self._workflow, self._contract, self._clock = workflow, workflow.contract, clock
        if not self._contract.expects_something:
            raise SurefootError(
                f"{workflow.folder / FILE} expects no change in the {workflow.source.kind}, so there is nothing to "
                f"check. Record the task with --{workflow.source.kind}, write its `changes`, or run it without one."
            )
        self._timeout = timeout
        self._reader = open_reader(workflow.source, secrets, timeout)
        try:
            self._keys = {table: self._key(table, columns) for table, columns in self._columns().items()}
            self._finders = {
                name: Finder(self._reader, lookup, workflow, clock) for name, lookup in self._contract.lookups.items()
            }
            key = workflow.contract.key_of_new(workflow.creates)
            self._new_record = key and Finder(self._reader, key, workflow, clock)
            if workflow.creates and not key:
                raise Unreadable(f"No row that `changes` adds has the key {listed(workflow.creates)}.")
        except Unreadable as error:
            self.close()
            raise SurefootError(f"{error} {ADVICE}") from None

    def _columns(self) -> dict[str, set[str]]:
        """The columns that the contract names, by table."""
        found: dict[str, set[str]] = {}
        for name, part in self._contract.parts.items():
            columns = found.setdefault(part.table, set())
            columns.update(column for key in part.where for column in columns_of(key))
            columns.update(column for row in (part.rows if isinstance(part, Change) else ()) for column in row)
            columns.update(
                used.removeprefix(f"{name}.") for used in self._contract.names if used.startswith(f"{name}.")
            )
        return found

    def _key(self, name: str, columns: set[str]) -> tuple[str, ...]:
        table = self._reader.table(name)
        for column in sorted(columns - set(table.columns or columns)):
            raise Unreadable(f"The table {quoted(name)} has no column {quoted(column)}, which the workflow names.")
        return table.key

    def partial_lookups(self) -> frozenset[str]:
        """The names of the lookups that may miss a second record, and so do not prove that a key is unique."""
        return frozenset(name for name, finder in self._finders.items() if not finder.is_complete())

    def _await_replica(self) -> None:
        """Waits until it has the data of this moment. Older data could hide a second record, or a changed value."""
        began = self._clock.monotonic()
        while self._reader.lag().at_least > (waited := self._clock.monotonic() - began) + _TOLERATED_LAG:
            if waited >= self._timeout:
                raise Unreadable("The database is a read replica, and is behind its primary.")
            self._clock.sleep(0.1)

    def before(self, values: Mapping[str, str], codes: Mapping[str, Iterable[str]] | None = None) -> Intent:
        """Raises NotSent unless each lookup finds exactly one record."""
        spelling = spelling_for(self._workflow.notation, codes or {})
        known, changes = self._looked_up(values, spelling)
        watches = []
        for change in changes:
            bound = change.bind(known)
            if _awaits_a_row(bound):
                watches.append(Watch(bound, self._keys[change.table]))
                continue
            added = (value for row in change.adds for value in row.values() if value.form != "option")
            distinctive = any(template.names_in(value.text for value in added) & self._workflow.own(values).keys())
            mark = self._reader.mark(change.table) if distinctive else None
            watches.append(
                Watch(bound, self._keys[change.table], self._rows(change.table, bound.where, spelling), mark)
            )
        return Intent(tuple(watches), spelling)

    def _looked_up(self, values: Mapping[str, str], spelling: Spelling) -> tuple[dict[str, str], list[Change]]:
        """The values with those that the lookups find, and the changes for them: for each line, and no empty cell."""
        known, blank, lists = dict(values), blanks.among(values), self._workflow.lists
        lines = rows.lines_in(values)
        self._await_replica()
        for name, finder in self._finders.items():
            wanted = self._contract.lookups[name].where.values()
            is_of_lines = bool(template.names_in(wanted) & set(lists))
            for number, line in enumerate(lines, 1) if is_of_lines else [(0, {})]:
                is_empty = any(blanks.is_blank(text, blank | blanks.among(line)) for text in wanted)
                found = self._named(name, {} if is_empty else finder.record(known | line, spelling))
                line |= found
                found = {rows.in_line(key, number): value for key, value in found.items()} if number else found
                known |= found
                blank |= found.keys() if is_empty else set()
            lists += tuple(self._named(name, {})) if is_of_lines else ()
        changes = (layout.for_lines(change, lists, len(lines)) for change in self._contract.changes)
        new = self._contract.key_of_new(self._workflow.creates)
        return known, [blanks.without(each, blank, creates=bool(new and new.table == each.table)) for each in changes]

    def existing(self, values: Mapping[str, str], codes: Mapping[str, Iterable[str]]) -> Existing | None:
        """Raises NotSent as `before` does."""
        if not self._new_record:
            return None
        spelling = spelling_for(self._workflow.notation, codes)
        known, changes = self._looked_up(values, spelling)
        if not (found := self._new_record.all(known, spelling)):
            return None
        table = next(change for change in changes if change.table == self._new_record.table)
        seen = f"The system of record has a record where {conditions(self._new_record.where(known), {})} already."
        known |= self._named(table.table, found[0])
        is_same = len(found) == 1 and all(
            judge.is_all_there(
                bound, found if change is table else self._rows(bound.table, bound.where, spelling), spelling
            )
            for change in changes
            if not _awaits_a_row(bound := change.bind(known))
        )
        return Existing(is_same, seen, _outputs(table, found[0]))

    def after(self, intent: Intent, others: Others = tuple, *, fresh: bool = True, patience: float = 0) -> Verdict:
        """A read replica can show that the write is right. It shows a difference only if it is known to be current."""
        began = self._clock.monotonic()
        verdict = awaited(lambda: self._verdict(intent, others, fresh), patience, self._clock)
        if not verdict.differences or (lag := self._reader.lag()) == CURRENT:
            return verdict
        if lag.at_most > min(self._clock.monotonic() - began, _TOLERATED_LAG):
            raise Unreadable(
                "The database is a read replica that may be behind, and does not show the intended change."
            )
        return self._verdict(intent, others, fresh)  # it may have caught up only after the last read

    def _verdict(self, intent: Intent, others: Others, fresh: bool) -> Verdict:
        findings: list[judge.Finding] = []
        made: dict[str, str] = {}
        outputs: dict[str, str] = {}
        for watch in intent.watches:
            change = watch.change.bind(made)
            now = () if _awaits_a_row(change) else self._rows(change.table, change.where, intent.spelling)
            newer = list(self._reader.since(change.table, watch.mark)) if fresh and watch.mark is not None else []
            findings.append(
                judge.judge(replace(watch, change=change), now, newer, intent.spelling, others, fresh=fresh)
            )
            if (row := findings[-1].made) is not None:
                made |= self._named(change.table, row)
                outputs |= _outputs(change, row)
        differences = tuple(difference for finding in findings for difference in finding.differences)
        return Verdict(differences, any(finding.changed for finding in findings), outputs=outputs)

    def late_duplicates(self, intent: Intent, others: Others) -> Iterator[Difference]:
        for watch in intent.watches:
            if not _awaits_a_row(watch.change):
                now = self._rows(watch.change.table, watch.change.where, intent.spelling)
                yield from judge.late_duplicates(watch, now, intent.spelling, others)

    def can_tell(self, values: Mapping[str, str]) -> bool:
        """Whether these values are enough to find the record, without any that only the app's pages show."""
        return not self._contract.names & self._workflow.keys - values.keys()

    def shows(self, values: Mapping[str, str]) -> bool | None:
        """Whether the record now looks as if these values had been written. None if only the app's pages could tell."""
        if not self.can_tell(values):
            return None
        try:
            intent = self.before(values)
        except Unreadable:
            raise
        except NotSent:
            return None
        for watch in intent.watches:
            wanted = [_without_codes(cells) for cells in (*watch.change.adds, *watch.change.sets)]
            if not _awaits_a_row(watch.change) and not all(
                any(intent.spelling.fits(cells, row) for row in watch.before) for cells in wanted
            ):
                return False
        return None if any(_awaits_a_row(watch.change) or watch.change.removes for watch in intent.watches) else True

    def _rows(self, table: str, where: Mapping[str, str], spelling: Spelling) -> tuple[Row, ...]:
        return tuple(
            limited((row for row in self._reader.read(table, choices(where)) if spelling.selects(where, row)), table)
        )

    def _named(self, name: str, row: Row) -> dict[str, str]:
        used = (reference for reference in self._contract.names if reference.startswith(f"{name}."))
        return {reference: row.get(reference.removeprefix(f"{name}."), "") for reference in used}

    def close(self) -> None:
        self._reader.close()


def _outputs(change: Change, row: Row) -> dict[str, str]:
    return {name: str(row[column]) for column, name in change.outputs.items() if row.get(column)}


def _awaits_a_row(change: Change) -> bool:
    """Whether its `where` refers to a table row that an earlier change has yet to add."""
    return any(template.names(text) for text in change.where.values())


def _without_codes(values: Values) -> Values:
    """The values that can be compared without the page's codes or the column's earlier text."""
    return {
        column: value for column, value in values.items() if value.form != "option" and not template.names(value.text)
    }
