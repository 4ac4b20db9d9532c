"""What the runner needs of the app in which an agent is audited."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from surefoot.audit.cases import Case, Truth
from surefoot.audit.traffic import Traffic
from surefoot.clinic.truth import Edit
from surefoot.effects.difference import Difference

T = TypeVar("T")

CLINIC = "clinic"


@dataclass(frozen=True)
class Assignment:
    task: str
    url: str
    for_stub: Mapping[str, object]
    """A stub cannot read, so it gets the task as data too."""


@dataclass(frozen=True)
class Trial(Generic[T]):
    answer: T  # what `act` returned
    truth: Truth
    confirmed: bool
    """Whether surefoot's check of the data confirms the write. In the clinic, `truth` does not depend on that check."""
    edits: Sequence[Edit] = ()
    differences: Sequence[Difference] = ()  # what that check found
    fault_missed: bool = False  # the write took a way on which the fault could not be made


class App(Protocol):
    @property
    def identity(self) -> str:
        """CLINIC, or a digest of the workflow and its rows. Runs can be added up only where it is the same."""

    @property
    def secrets(self) -> Collection[str]:
        """What the task tells the agent, and no file may hold."""

    def task(self, case: Case) -> str:
        """The words of the case's first task, without secrets."""

    def prepare(self, case: Case, repetition: int) -> None:
        """Is called for each planned run before the first one starts. Raises SurefootError if it cannot be judged."""

    def trial(self, case: Case, repetition: int, act: Callable[[Assignment], T], traffic: Traffic) -> Trial[T]:
        """Raises SurefootError if the app cannot be set up, or its data cannot be read."""
