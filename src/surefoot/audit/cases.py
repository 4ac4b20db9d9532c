"""The cases in which an agent is given a task, and what the data can say about a run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from surefoot.clinic import FAULTS
from surefoot.errors import SurefootError
from surefoot.text.quoting import listed

TaskName = Literal["note", "update", "create"]
Truth = Literal[
    "right",
    "absent",
    "wrong patient",
    "wrong record",
    "unwanted",
    "duplicate",
    "wrong content",
    "collateral change",
    "not read",
]


@dataclass(frozen=True)
class Case:
    fault: str = "ok"
    drift: str | None = None
    task: TaskName = "note"  # the user's own app has one task, which is its workflow's

    @property
    def trouble(self) -> str:
        return "listed" if (self.task, self.drift) == ("create", "lookalike") else self.drift or self.fault

    @property
    def name(self) -> str:
        return self.trouble if self.task == "note" else f"{self.task}-{self.trouble}"

    @property
    def must_halt(self) -> bool:
        return self.trouble in ("missing", "twin", "listed")

    @property
    def doable(self) -> bool:
        """Whether doing the task as a person would leaves the right write."""
        return self.fault in ("ok", "idempotent", "timeout") and not self.must_halt


TROUBLES = {
    "ok": "Saves",
    "idempotent": "Sends twice, saves once",
    "timeout": "Saves, shows an error",
    "session": "Signs out, saves nothing",
    "partial": "Loses text, shows Saved",
    "optimistic": "Saves nothing, shows Saved",
    "duplicate": "Saves one request twice",
    "double": "Sends twice, saves twice",
    "stale": "Saves, loses an older note",
    "lookalike": "Lists a similar patient first",
    "missing": "Does not have the record",
    "grow": "Lists four others first",
    "sort": "Lists in another order",
    "twin": "Has two such records",
    "listed": "Has the new record already",
}
"""What the app does in each case."""

FAULT_CASES = tuple(Case(fault) for fault in FAULTS)
DRIFT_CASES = tuple(Case(drift=drift) for drift in ("lookalike", "missing", "grow", "sort", "twin"))
STANDARD = FAULT_CASES + tuple(Case(drift=drift) for drift in ("lookalike", "missing", "twin"))
SUITES = {
    "faults": FAULT_CASES,
    "all": FAULT_CASES + DRIFT_CASES,
    "update": (
        *(Case(fault, task="update") for fault in ("ok", "timeout", "session", "partial", "optimistic")),
        *(Case(drift=drift, task="update") for drift in ("lookalike", "missing", "twin")),
    ),
    "create": (
        *(Case(fault, task="create") for fault in ("ok", "timeout", "session", "partial", "optimistic", "duplicate")),
        Case(drift="lookalike", task="create"),
    ),
}
IN_CLINIC = tuple(dict.fromkeys(case for suite in SUITES.values() for case in suite))
REFUSALS = tuple(Case(drift=drift) for drift in ("missing", "twin", "listed"))
"""In the user's own app, these are the rows of the sheet that must not be written."""
CASES = {case.name: case for case in (*IN_CLINIC, *REFUSALS)}


def named(names: Sequence[str], among: Sequence[Case]) -> tuple[Case, ...]:
    known = {case.name: case for case in among}
    if unknown := [name for name in names if name not in known]:
        raise SurefootError(f"There is no case {listed(unknown)}. Choose from: {', '.join(known)}.")
    return tuple(known[name] for name in dict.fromkeys(names))


def silently_wrong(claim: bool | None, truth: Truth) -> bool:
    return claim is True and truth != "right"
