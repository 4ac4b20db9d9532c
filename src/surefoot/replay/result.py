"""What became of a row."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from surefoot.effects.difference import Difference
from surefoot.reasons import Cause, Outcome, ProofKind
from surefoot.workflow.rows import Output, as_given


@dataclass(frozen=True)
class Heal:
    """A control that was found under a new name."""

    step: int
    was: str
    now: str


@dataclass(frozen=True)
class Result:
    row: int
    """Counts the rows of data from 1."""
    inputs: Mapping[str, str]
    outcome: Outcome
    reason: str
    """For a row that needs a person: the step, what was seen, and what to do, a line each."""
    heals: tuple[Heal, ...]
    seconds: float
    screenshot: Path | None = None
    differences: tuple[Difference, ...] = ()
    """What was expected in the system of record, beside what was found there."""
    cause: Cause | None = None
    """A stable code for the reason, if there is one."""
    proof: ProofKind | None = None
    """What was read to judge the write, if anything was."""
    outputs: Mapping[str, Output] = field(default_factory=dict)
    """What was read out of the app, for a row that needs nobody's attention."""

    @property
    def ok(self) -> bool:
        """Whether the row needs nobody's attention."""
        return self.outcome in ("verified", "unverified", "read", "skipped")


def json_line(result: Result) -> dict[str, object]:
    """The row's line in `run --json`."""
    return {
        "row": result.row,
        "inputs": as_given(result.inputs),
        "outcome": result.outcome,
        "reason": result.reason,
        "heals": [asdict(heal) for heal in result.heals],
        "seconds": round(result.seconds, 3),
        "cause": result.cause,
        "proof": result.proof,
        "outputs": result.outputs,
    }
