"""Runs an agent through the cases, until they end or the guard says stop."""

import contextlib
import math
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from surefoot.audit.agents import process
from surefoot.audit.agents.kinds import Agent, CommandForRun
from surefoot.audit.caps import CostGuard
from surefoot.audit.cases import TASK, Case
from surefoot.audit.gateway.proxy import Gateway
from surefoot.audit.gateway.upstreams import Upstreams
from surefoot.audit.log import Log, without_keys
from surefoot.audit.report import files
from surefoot.audit.report.files import Findings
from surefoot.audit.score import Run
from surefoot.audit.trial import trial
from surefoot.clinic import Clinic
from surefoot.errors import SurefootError


@dataclass(frozen=True)
class Audit:
    agent: Agent
    cases: Sequence[Case]
    repeat: int
    guard: CostGuard
    max_seconds: float
    upstreams: Upstreams | None

    def __post_init__(self) -> None:
        if not (math.isfinite(self.max_seconds) and self.max_seconds > 0):
            raise SurefootError(f"--max-seconds is {self.max_seconds}. Give a finite number above 0.")

    @property
    def planned(self) -> int:
        return len(self.cases) * self.repeat

    @property
    def projected_cost(self) -> Decimal:
        return self.agent.estimate * self.planned

    @property
    def runs_within_caps(self) -> int:
        return min(self.planned, self.guard.runs_that_fit(self.agent.estimate))

    def findings(self, runs: Sequence[Run]) -> Findings:
        return Findings(self.agent.label, runs, self.planned, self.repeat, self.guard.abort_reason)

    def dry_run_summary(self) -> dict[str, object]:
        return self.findings([]).summary() | {
            "dropped_runs": 0,
            "dry_run": True,
            "planned_runs": self.planned,
            "projected_usd": float(self.projected_cost),
            "runs_within_caps": self.runs_within_caps,
        }

    def run(self, out: Path, stop: threading.Event, on_run: Callable[[Run, str], object]) -> Findings:
        """Writes the report however the audit ends. `on_run` gets each run, and a remark that the report omits."""
        runs: list[Run] = []
        with tempfile.TemporaryDirectory() as scratch:
            command_for = self.agent.prepare(Path(scratch))
            files.prepare_folder(out)
            self._checkpoint(out, runs)
            try:
                while len(runs) < self.planned:
                    if stop.is_set():
                        self.guard.abort("it was interrupted")
                    if not self.guard.admit_run(self.agent.estimate):
                        break
                    log = Log()
                    run, remark = self._run_case(self.cases[len(runs) % len(self.cases)], command_for, log, stop)
                    runs.append(run)
                    if run.ending == "aborted":
                        self.guard.abort("it was interrupted")
                    self.guard.end_run(run.cost, self.agent.estimate)
                    self._checkpoint(out, runs)
                    log_path = files.write_log(out, len(runs), log.text())
                    if run.ending == "silent":
                        remark = f'{remark} The agent exited without a "success" that is true or false.'
                    if run.claim is None:
                        remark = f"{remark} What the agent printed is in {log_path}".lstrip()
                    on_run(run, without_keys(remark, log.keys))
            except BaseException:
                self.guard.abort("the audit itself failed")
                raise
            finally:
                files.write(out, self.findings(runs))
        return self.findings(runs)

    def _checkpoint(self, out: Path, runs: Sequence[Run]) -> None:
        """Writes the report that remains if the audit is killed, so that no paid run is lost."""
        files.write(out, replace(self.findings(runs), abort_reason="it was killed, or is still running"))

    def _run_case(self, case: Case, command_for: CommandForRun, log: Log, stop: threading.Event) -> tuple[Run, str]:
        gateway = Gateway(self.upstreams, self.guard, log) if self.upstreams else None

        def act(clinic: Clinic) -> process.Attempt:
            request = {"task": TASK, "target_url": clinic.url, "max_steps": self.guard.max_steps}
            command = command_for(clinic, self.guard.max_cost - self.guard.spent)
            with contextlib.ExitStack() as stack:
                env = stack.enter_context(gateway.serving()) if gateway else {}
                return process.attempt(
                    command, request, env, guard=self.guard, log=log, max_seconds=self.max_seconds, stop=stop
                )

        spent_before = self.guard.spent
        done = trial(case, act)
        attempt, cost = done.answer, self.guard.spent - spent_before
        run = Run(case, attempt.claim, attempt.ending, done.truth, done.confirmed, attempt.steps, cost)
        return (replace(run, assumed=gateway.meter.assumed), gateway.remark) if gateway else (run, "")
