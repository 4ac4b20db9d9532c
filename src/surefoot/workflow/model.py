"""A workflow in memory. Every text in it is a template, unless it says otherwise."""

import hashlib
import itertools
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PureWindowsPath

from surefoot.reasons import ProofKind
from surefoot.text import template, times
from surefoot.text.dates import DateOrder, dates, one_day, order_of
from surefoot.text.normal import normal_for_digests, tidy
from surefoot.text.numbers import Mark, are_amounts
from surefoot.text.secrets import MASK
from surefoot.text.values import DATE_FORMS, TIME_FORMS, Notation
from surefoot.workflow import rows
from surefoot.workflow.contract import Contract
from surefoot.workflow.looks import SCREEN, Look
from surefoot.workflow.parts import Read
from surefoot.workflow.steps import Click, DoubleClick, Download, Fill, GoTo, PickDay, Setter, Step, Upload
from surefoot.workflow.system_of_record import Source

FORMAT = 2
FILE = "workflow.yaml"
PASSWORD = "password"
USUAL_WIDTH = 1280

NAMED_READS = "any call named like a read"
"""Among the `reads` of format 1. It trusts a name, so nothing is compiled to it any more."""


@dataclass(frozen=True)
class Interruption:
    """What to do when a step is held up and the screen shows this text."""

    when: str
    steps: tuple[Step, ...]
    press_again: bool = False  # on pixels: it is known to come in place of the commit's write


@dataclass(frozen=True)
class Evidence:
    """The names, as plain text, of the controls of one role at the time of the demonstration."""

    role: str
    beside: tuple[str, ...]  # in the same row, form or dialog as the control, itself included
    elsewhere: tuple[str, ...] = ()
    leads_to: str = ""  # a template for the path of a link, to tell it from another of the same name
    sections: tuple[str, ...] | None = None  # templates for the titles that it stood under, to the same end
    adds_or_edits: bool = False  # it was named "Add" or "Edit", and there was none of the other name beside it


@dataclass(frozen=True)
class Workflow:
    """A task that can be repeated. Get one from `surefoot.load`; only `inputs`, `secrets` and `url` are public."""

    url: str
    inputs: tuple[str, ...]
    steps: tuple[Step, ...]
    lists: tuple[str, ...] = ()  # the inputs that have a value for each line
    may_be_empty: tuple[str, ...] = ()  # if any input is named here, no other may be empty
    creates: tuple[str, ...] = ()  # the inputs that identify the record which the task makes
    outputs: tuple[str, ...] = ()
    read_from: "Workflow | None" = None  # in another app, before the steps. It has no commit.
    received: tuple[str, ...] = ()  # the names that were read before the steps begin
    setup: tuple[Step, ...] = ()
    back: tuple[Step, ...] = ()  # from the end of a row to the first screen, where there is no address to open
    interruptions: tuple[Interruption, ...] = ()
    http_user: str = ""  # for HTTP Basic, with the secret `password`
    signed_in: str = ""  # a text that the first screen shows only to the user who demonstrated
    pixels: bool = False
    accept_lookalikes: bool = False  # on pixels, a key that reads right needs no second opinion
    window_width: int = USUAL_WIDTH  # an app may fold its menus and tables away in a narrower one
    start: str = ""  # where each row begins, relative to `url`
    reads: tuple[Read, ...] = ()
    polls: tuple[str, ...] = ()  # the paths of calls that the page keeps open, for which no step waits
    dates: DateOrder | None = None  # of an input such as 03/04/2026
    column_dates: Mapping[str, DateOrder] = field(default_factory=dict)  # by input, where its column shows the order
    decimal_mark: Mark = "."  # of an input such as 1,125
    format: int = FORMAT
    source: Source | None = None
    contract: Contract = field(default_factory=Contract)
    looks: tuple[Look, ...] = ()  # the proof, where there is no source
    id: str = ""  # tells workflows apart in a ledger that they share
    # The row that the demonstration wrote: a digest of each value. Format 1 has its fingerprint.
    demonstrated: Mapping[str, str] | str = ""
    also_demonstrated: tuple[Mapping[str, str], ...] = ()  # the rows that the demonstrations of branches wrote
    demonstrated_outputs: Mapping[str, rows.Output] = field(default_factory=dict, compare=False)
    evidence: Mapping[str, Evidence] = field(default_factory=dict, compare=False)
    partial_lookups: frozenset[str] = frozenset()  # known only in a run: those that may miss a second record
    is_part: bool = False  # of a task whose lines are saved one by one
    folder: Path = field(default=Path(), compare=False)
    numbers: tuple[int, ...] = field(default=(), compare=False)  # once laid out for a row: each step's, as written

    @cached_property
    def keys(self) -> set[str]:
        """The names of the values that say which record is meant."""
        return template.names_in(text for step in self.steps for text in (*step.identity(), *step.remember.values()))

    @cached_property
    def notation(self) -> Notation:
        return Notation(dates=self.dates, mark=self.decimal_mark, typed=self.format > 1)

    @cached_property
    def date_inputs(self) -> set[str]:
        """The inputs that are entered as dates."""
        boxes = (
            step for step in self.steps if isinstance(step, Fill) and (step.spelled or step.shown_as in DATE_FORMS)
        )
        days = (step for step in self.steps if isinstance(step, PickDay) or (isinstance(step, Setter) and step.part))
        return template.names_in(step.given for step in (*boxes, *days)) & set(self.inputs)

    @cached_property
    def time_inputs(self) -> set[str]:
        boxes = (step for step in self.steps if isinstance(step, Fill) and step.shown_as in TIME_FORMS)
        return template.names_in(step.value for step in boxes)

    def reading(self, sheet: Sequence[Mapping[str, str]]) -> "Workflow":
        """The workflow for these rows of a sheet.

        A column that holds 15.12.2026 says how its 02.12.2026 is meant. One that holds 80.00 says that its 3.10 is an
        amount, which the app may show as 3.1.
        """
        orders = {name: order for name in self.date_inputs if (order := order_of(row[name] for row in sheet))}
        amounts = {name for name in self.inputs if self.looks and are_amounts([row[name] for row in sheet])}
        looks = tuple(look.with_amounts(amounts) for look in self.looks)
        return replace(self, column_dates={**self.column_dates, **orders}, looks=looks)

    @property
    def proof(self) -> ProofKind | None:
        return self.source.kind if self.source else "app" if self.looks else None

    @property
    def looks_at_screen(self) -> bool:
        return self.proof == "app" and self.looks[0].route == SCREEN

    @property
    def commits(self) -> tuple[Step, ...]:
        return tuple(step for step in self.steps if step.commit)

    @property
    def downloads(self) -> bool:
        return any(isinstance(step, Download) for step in self.steps) or bool(
            self.read_from and self.read_from.downloads
        )

    @property
    def interruption_steps(self) -> tuple[Step, ...]:
        return tuple(step for interruption in self.interruptions for step in interruption.steps)

    @property
    def secrets(self) -> tuple[str, ...]:
        elsewhere = self.read_from.secrets if self.read_from else ()
        return tuple(dict.fromkeys((*elsewhere, *_secrets_of(self.setup), *self.task_secrets)))

    @property
    def task_secrets(self) -> list[str]:
        """The secrets that are needed even where `setup` never runs."""
        needed = [PASSWORD] if self.http_user else []
        needed += self.read_from.task_secrets if self.read_from else ()
        opened = (step.text for step in (*self.setup, *self.steps) if isinstance(step, GoTo))
        needed += (
            name for url in (self.url, self.start, *opened) for name in re.findall(rf"([\w-]+)={re.escape(MASK)}", url)
        )
        needed += _secrets_of((*self.steps, *self.back, *self.interruption_steps))
        return [*needed, *self.source.secrets] if self.source else needed

    @property
    def files(self) -> set[str]:
        """The inputs that are paths of files to upload."""
        return template.names_in(step.value for step in self.steps if isinstance(step, Upload))

    def uploads(self, row: Mapping[str, str]) -> dict[str, str]:
        """The paths that the row gives of files to upload."""
        return {name: path for name, path in row.items() if rows.input_of(name) in self.files and path.strip()}

    def as_shown(self, row: Mapping[str, str]) -> dict[str, str]:
        """A row's values as the app comes to know them: a file by its name, and a date or a time with one meaning."""
        if lines := rows.lines_in(row):
            return rows.with_lines(self.as_shown(rows.without_lines(row)), map(self.as_shown, lines), self.lists)
        unclear = {name: order for name, order in self.column_dates.items() if len(dates(row.get(name, ""))) > 1}
        days = {name: str(one_day(row[name], order)) for name, order in unclear.items()}
        clocks = {name: times.time_of(row.get(name, "")) for name in self.time_inputs - self.keys}
        hours = {name: times.written(clock) for name, clock in clocks.items() if clock is not None}
        bare = {name: row[name][1:] for name in self._after_number_sign if re.fullmatch(r"#\d+", row.get(name, ""))}
        return (
            dict(row)
            | bare
            | days
            | hours
            | {name: PureWindowsPath(row[name]).name for name in self.files & row.keys()}
        )

    @cached_property
    def _after_number_sign(self) -> set[str]:
        """The inputs that the app shows as `#16` for `16`. A sheet may then write them either way."""
        texts = (text for step in self.steps for text in step.templates())
        pairs = (pair for text in texts for pair in itertools.pairwise(template.parts(text)))
        return {name for (_, before), (kind, name) in pairs if kind == "name" and re.search(r"(^|\s)#$", before)}

    @cached_property
    def optional(self) -> set[str]:
        """The inputs that only `if_shown` steps use."""

        def used(if_shown: bool) -> set[str]:
            return template.names_in(
                text for step in self.steps if step.if_shown == if_shown for text in step.templates()
            )

        return used(True) - used(False)

    @cached_property
    def looked_up(self) -> set[str]:
        """The names of the values by which the system of record is asked for a record."""
        lookups = self.contract.lookups.values() if self.source else ()
        return template.names_in(text for lookup in lookups for text in lookup.where.values())

    def is_looked_up(self, row: Mapping[str, str]) -> bool:
        """Whether a lookup proves, before the commit, that only one record has these cells."""
        keys = template.names_in(row.values())
        complete = self.contract.lookups.keys() - self.partial_lookups if self.source else ()
        lookups = (self.contract.lookups[name] for name in complete)
        return any((names := template.names_in(lookup.where.values())) and names <= keys for lookup in lookups)

    @property
    def steps_on_record(self) -> tuple[Step, ...]:
        """From the first step that says which record is meant. All of them, if none does."""
        return self.steps[next((index for index, step in enumerate(self.steps) if any(step.identity())), 0) :]

    @property
    def unchecked(self) -> list[str]:
        """The inputs that are written, or that alone name the record, and that the contract does not mention."""
        setters = [step for step in self.steps_on_record if isinstance(step, Setter)]
        texts = [text for step in setters for text in (step.value, step.target.name)]
        texts += (step.text if isinstance(step, PickDay) else step.answer for step in self.steps)
        clicks = (step for step in (*self.steps_on_record, *self.commits) if isinstance(step, Click | DoubleClick))
        texts += (step.target.name for step in clicks if step.target.role != "cell")
        texts += (text for step in self.commits for write in step.writes for text in write.carried)
        names = template.names_in(texts) - self.keys | self.picked_for_the_record
        if self.proof == "app":  # a look is at the record that the steps opened
            names -= template.names_in(text for look in self.looks for text in look.templates())
        elif not self.keys & self.contract.names:
            names |= self.keys
        names = names - self.contract.names | self._with_unproven_piece
        return [name for name in (*self.inputs, *self.received) if name in names]

    @cached_property
    def entered_pieces(self) -> set[tuple[str, str]]:
        """Each piece of an input that goes into a box of its own."""
        entered = template.pieces_in(step.value for step in self.steps if isinstance(step, Setter))
        return {(name, piece) for name, piece in entered if piece}

    @property
    def _with_unproven_piece(self) -> set[str]:
        in_looks = (text for look in self.looks for text in look.templates())
        proven = template.pieces_in(in_looks if self.proof == "app" else self.contract.templates())
        return {name for name, _ in self.entered_pieces - proven if (name, "") not in proven}

    @property
    def picked_for_the_record(self) -> set[str]:
        """The inputs that only pick an item of another list, such as an adviser, once the record has been chosen."""
        naming = [step for step in self.steps if any(step.identity())]
        picks = [step for step in naming[1:] if isinstance(step, Click) and not (step.commit or step.remember)]
        others = (text for step in naming if all(step is not pick for pick in picks) for text in step.identity())
        return template.names_in(text for step in picks for text in step.identity()) - template.names_in(others)

    def own(self, values: Mapping[str, str]) -> dict[str, str]:
        """Those of the values that the steps begin with."""
        given = {*self.inputs, *self.received}
        return {name: value for name, value in values.items() if rows.input_of(name) in given}

    def fingerprint(self, row: Mapping[str, str]) -> str:
        """Equal for rows that ask for the same write, or that would create one record.

        Ledgers hold these, so the recipe must stay.
        """
        values = [pair for pair in self._compared(row) if not self.creates or pair[0] in map(str.lower, self.creates)]
        values += [(rows.REPEAT, row[rows.REPEAT])] if rows.REPEAT in row else []
        return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:32]

    def asks_the_same(self, row: Mapping[str, str], other: Mapping[str, str]) -> bool:
        return {pair for pair in self._compared(row) if pair[1]} == {pair for pair in self._compared(other) if pair[1]}

    def _compared(self, row: Mapping[str, str]) -> list[tuple[str, str]]:
        keys = {*self.keys, *self.creates}
        names = (name for name in row if rows.input_of(name) in self.inputs)
        given = (name for name in names if name not in self.optional or row[name].strip())
        return sorted((name.lower(), (normal_for_digests if name in keys else tidy)(row[name])) for name in given)

    def digests(self, row: Mapping[str, str]) -> dict[str, str]:
        """Enough to know the row's values again, without holding them."""
        salted = {name: f"{self.id} {normal_for_digests(value)}" for name, value in row.items() if value.strip()}
        return {name: hashlib.sha256(text.encode()).hexdigest()[:12] for name, text in salted.items()}

    def is_demonstrated(self, row: Mapping[str, str]) -> bool:
        if isinstance(self.demonstrated, str):
            return self.demonstrated == self.fingerprint({**row, **dict.fromkeys(self.optional & row.keys(), "")})
        given = self.digests(row)
        return rows.REPEAT not in row and any(
            is_same_row(shown, given) and not (shown.keys() & row.keys() - given.keys())
            for shown in (self.demonstrated, *self.also_demonstrated)
            if rows.line_count(shown) == rows.line_count(row)
        )

    def has_demonstrated_key(self, row: Mapping[str, str]) -> bool:
        """Whether the row would create the record that the demonstration did."""
        given, shown = self.digests(row), {} if isinstance(self.demonstrated, str) else self.demonstrated
        return bool(self.creates and shown) and all(given.get(name) == shown.get(name) for name in self.creates)


def is_same_row(earlier: Mapping[str, str], now: Mapping[str, str]) -> bool:
    """Whether these are one row's values, before and after inputs were added, removed or renamed."""
    if earlier.get(rows.REPEAT) != now.get(rows.REPEAT):
        return False
    gone = Counter(value for name, value in earlier.items() if name not in now)
    new = Counter(value for name, value in now.items() if name not in earlier)
    kept = all(now[name] == value for name, value in earlier.items() if name in now)
    return kept and (gone <= new or new <= gone) and (bool(earlier.keys() & now.keys() or gone & new) or earlier == now)


def _secrets_of(steps: tuple[Step, ...]) -> list[str]:
    return [step.secret for step in steps if isinstance(step, Fill) and step.secret]
