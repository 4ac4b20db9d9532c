"""What an audit has found so far, and that as `report.json`."""

import json
import platform
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from decimal import Decimal
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from surefoot.audit import score
from surefoot.audit.agents.process import Ending
from surefoot.audit.app import CLINIC
from surefoot.audit.caps import amount, money
from surefoot.audit.cases import CASES, Case, Truth
from surefoot.audit.score import Run
from surefoot.errors import SurefootError

FILE = "report.json"
FORMAT = 2
MAX_BYTES = 50_000_000


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _versions() -> dict[str, str]:
    return {"surefoot": version("surefoot"), "python": platform.python_version(), "system": platform.system()}


@dataclass(frozen=True)
class Findings:
    label: str
    app: str
    cases: Sequence[Case]
    repeat: int
    runs: Sequence[Run] = ()
    abort_reason: str = ""
    cut_earlier: Decimal = Decimal(0)  # the cost of runs that were cut before the audit was resumed
    date: str = field(default_factory=_now)
    versions: Mapping[str, str] = field(default_factory=_versions)

    @property
    def in_clinic(self) -> bool:
        return self.app == CLINIC

    @property
    def planned(self) -> int:
        return len(self.cases) * self.repeat

    @property
    def finished(self) -> list[Run]:
        return [run for run in self.runs if not run.is_cut]

    @property
    def spent(self) -> Decimal:
        return self.cut_earlier + sum(run.cost for run in self.runs)

    @property
    def totals(self) -> score.Totals:
        return score.totals(self.runs, self.repeat, self.cut_earlier)

    @property
    def dropped(self) -> int:
        return self.planned - len(self.runs)

    @property
    def abort_notice(self) -> str:
        dropped = f"{self.dropped} of {self.planned} runs were dropped"
        return f"Aborted: {self.abort_reason}. {money(self.spent)} was spent, and {dropped}."

    @property
    def is_idle(self) -> bool:
        """Whether it had cases that can be done, and did right work in no run. It may never have met a fault."""
        return any(run.case.doable for run in self.finished) and not self.totals.correct

    @property
    def warnings(self) -> list[str]:
        """What a reader must know before trusting the rates."""
        totals, found = self.totals, []
        if totals.finished_runs < totals.runs:
            found.append("The run that the abort cut short is in no rate.")
        if totals.finished_runs and (unseen := len(set(self.cases) - {run.case for run in self.finished})):
            found.append(f"{unseen} of the {len(self.cases)} cases have no finished run, so the rates leave them out.")
        if totals.finished_runs and totals.no_claim == totals.finished_runs:
            found.append("No run ended with a claim, so nothing is known about this agent. Its logs tell why.")
        elif totals.no_claim:
            found.append(f"Runs that claimed nothing are not in the silent-wrong rate: {totals.no_claim}.")
        if totals.scored_runs and self.is_idle:
            found.append("The agent did right work in no run, so a low silent-wrong rate says little.")
        if totals.faults_missed:
            found.append(f"Runs whose write met no fault are not in the silent-wrong rate: {totals.faults_missed}.")
        return found

    def continuing(self, earlier: "Findings") -> "Findings":
        """These findings, which have no run yet, with the finished runs and the whole spend of the earlier ones."""
        same = {
            "agent's label": (earlier.label, self.label),
            "app, workflow or sheet": (earlier.app, self.app),
            "choice of cases": (tuple(earlier.cases), tuple(self.cases)),
            "--repeat": (earlier.repeat, self.repeat),
        }
        for what in (what for what, (then, now) in same.items() if then != now):
            raise SurefootError(f"The audit to resume had another {what}. Give the same, or another folder with -o.")
        kept = earlier.finished
        return replace(self, runs=kept, cut_earlier=earlier.spent - sum(run.cost for run in kept), date=earlier.date)

    def summary(self) -> dict[str, object]:
        about = {"format": FORMAT, "label": self.label, "date": self.date, "versions": self.versions, "app": self.app}
        plan = {"cases": [case.name for case in self.cases], "cut_earlier_usd": float(self.cut_earlier)}
        ending = {"dropped_runs": self.dropped, "aborted": bool(self.abort_reason), "abort_reason": self.abort_reason}
        return about | plan | asdict(self.totals) | ending

    def as_json(self) -> str:
        return json.dumps(self.summary() | {"results": [run_fields(run) for run in self.runs]}, indent=2) + "\n"


def run_fields(run: Run) -> dict[str, object]:
    return {
        "case": run.case.name,
        "claim": run.claim,
        "ending": run.ending,
        "truth": run.truth,
        "verdict": run.verdict,
        "verifier_confirms": run.confirmed,
        "steps": run.steps,
        "cost_usd": float(run.cost),
        "assumed_usd": float(run.assumed),
        "fault_missed": run.fault_missed,
    }


class _Result(BaseModel):
    case: str
    claim: bool | None
    ending: Ending
    truth: Truth
    verifier_confirms: bool
    steps: int
    cost_usd: float
    assumed_usd: float = 0
    fault_missed: bool = False

    def run(self) -> Run:
        costs = amount(self.cost_usd, "A run's cost"), amount(self.assumed_usd, "A run's cost")
        verdict = self.claim, self.ending, self.truth, self.verifier_confirms
        return Run(CASES[self.case], *verdict, self.steps, *costs, self.fault_missed)


class _Report(BaseModel):
    """The defaults are for format 1, which had no number."""

    format: Literal[1, 2] = 1
    label: str = Field(pattern=r"^[\w ]{1,40}$")
    repeat: int
    results: list[_Result]
    abort_reason: str
    app: str = CLINIC
    cases: list[str] = []
    cut_earlier_usd: float = 0
    date: str = Field("", pattern=r"^[\dTZ:-]*$")


def read(place: Path) -> Findings:
    """`place` is a report's folder, or its JSON file."""
    path = place / FILE if place.is_dir() else place
    try:
        with path.open("rb") as file:
            stored = _Report.model_validate(json.loads(file.read(MAX_BYTES)))
        runs, cases = [result.run() for result in stored.results], [CASES[name] for name in stored.cases]
    except OSError as error:
        raise SurefootError(f"Cannot read {path}: {error.strerror}. Give the folder of an earlier audit.") from None
    except (ValueError, KeyError, RecursionError):
        raise SurefootError(
            f"{path} is not an audit's report, or is from a later surefoot. Give one that this surefoot wrote."
        ) from None
    cut_earlier = amount(stored.cut_earlier_usd, "The cost of cut runs")
    return Findings(stored.label, stored.app, cases, stored.repeat, runs, stored.abort_reason, cut_earlier, stored.date)
