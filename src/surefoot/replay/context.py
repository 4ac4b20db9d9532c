"""What the steps of a row work with."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from surefoot.clock import SYSTEM_CLOCK, Clock
from surefoot.replay.gate import RequestGate
from surefoot.replay.result import Heal
from surefoot.replay.waiting import until
from surefoot.screen import Downloaded, Hints, Screen, Surface
from surefoot.text import template
from surefoot.text.secrets import with_tokens
from surefoot.workflow import addresses, evidence
from surefoot.workflow.model import Evidence, Workflow
from surefoot.workflow.rows import Output
from surefoot.workflow.steps import Step

T = TypeVar("T")


@dataclass(frozen=True)
class Environment:
    """What all the rows on one surface share."""

    workflow: Workflow
    surface: Surface
    gate: RequestGate
    secrets: Mapping[str, str]
    timeout: float
    dry_run: bool
    files: Path = Path()  # where the paths of files to upload begin
    clock: Clock = SYSTEM_CLOCK
    notes_record: bool = False  # whether all of the record's screen is read, as proof on pixels
    is_rehearsal: bool = False  # then `only_if` stops nothing, since the demonstration may have changed what it asks
    is_unwritten: Callable[[], bool] = lambda: False  # the system of record shows nothing of the row under way
    short_cuts: bool = False  # whether a record may be opened by its address
    back_to_back: bool = False  # whether a row may begin on the page that the last one ended on

    def until(self, hints: Hints, attempt: Callable[[Screen], T], seen: Screen | None = None) -> T:
        return until(self.surface, hints, self.timeout, attempt, seen, self.clock)


@dataclass
class Context:
    """One try at one row."""

    env: Environment
    values: dict[str, str]  # the inputs, and the cells remembered so far
    paths: Mapping[str, str] = field(default_factory=dict)  # the row as it was given, with the whole path of each file
    heals: list[Heal] = field(default_factory=list)
    codes: dict[str, set[str]] = field(default_factory=dict)  # what the app sends for each label that was chosen
    existing: dict[int, str] = field(default_factory=dict)  # what a box held before a step added to it, by step
    already_set: set[str] = field(default_factory=set)  # the templates of values that their controls held beforehand
    record_screen: Screen | None = None  # all of it, at the first `on_record`, if that is to be noted
    outputs: dict[str, Output] = field(default_factory=dict)  # all that steps have read, be it an output or not
    files: dict[str, Downloaded] = field(default_factory=dict)  # by output
    address_of_form: str = ""  # on which the commit was pressed that creates a record
    shown_before_lines: Counter[str] = field(default_factory=Counter)  # the texts on the screen, normalised

    @property
    def workflow(self) -> Workflow:
        return self.env.workflow

    def bind(self, text: str) -> str:
        return template.bind(text, self.values)

    def text(self, text: str) -> str:
        return template.plain(self.bind(text))

    def address(self, relative: str) -> str:
        """An address of the workflow, with the row's values and any secrets in it."""
        return with_tokens(addresses.resolve(self.workflow, relative, self.values), self.env.secrets)

    def _position(self, step: Step) -> tuple[Sequence[Step], int]:
        """The list that holds the step, and its number there. A step that is in no list has the number 0."""
        workflow = self.workflow
        interruptions = (interruption.steps for interruption in workflow.interruptions)
        for steps in workflow.steps, workflow.setup, workflow.back, *interruptions:
            for number, other in enumerate(steps, 1):
                if other is step:
                    return steps, number
        return (), 0

    def number(self, step: Step) -> int:
        return self._position(step)[1]

    def number_as_written(self, step: Step) -> int:
        """In the workflow's file, which has the steps for a line only once."""
        steps, number = self._position(step)
        return self.workflow.numbers[number - 1] if steps is self.workflow.steps and self.workflow.numbers else number

    def note_read(self, values: Mapping[str, str]) -> None:
        self.values |= values
        self.outputs |= values

    def following(self, step: Step) -> Step | None:
        """The next step that cannot be left out."""
        steps, number = self._position(step)
        return next((later for later in steps[number:] if not later.if_shown), None)

    def evidence(self, step: Step, screen: Screen, *, option: bool = False) -> Evidence | None:
        """None while a timer may still bring the original control back."""
        return None if screen.ticking else self.workflow.evidence.get(evidence.key(step, option=option))

    def healed(self, step: Step, was: str, now: str) -> None:
        if (heal := Heal(self.number_as_written(step), was, now)) not in self.heals:
            self.heals.append(heal)
