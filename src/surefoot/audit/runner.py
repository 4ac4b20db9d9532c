"""Runs an agent through the cases, until they end or the guard says stop."""

import contextlib
import math
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path

from surefoot.audit.agents import process
from surefoot.audit.agents.adapter import SCREENSHOT_VARIABLE
from surefoot.audit.agents.kinds import Agent, CommandForRun
from surefoot.audit.app import App, Assignment, Trial
from surefoot.audit.caps import CostGuard
from surefoot.audit.cases import Case
from surefoot.audit.forecast import REVIEW_SCREENSHOTS, Forecast
from surefoot.audit.gateway.meter import usual_reservation
from surefoot.audit.gateway.proxy import Gateway
from surefoot.audit.gateway.upstreams import Upstreams
from surefoot.audit.log import Log
from surefoot.audit.report import files, private
from surefoot.audit.report.findings import Findings
from surefoot.audit.report.private import Trace
from surefoot.audit.score import Run
from surefoot.audit.traffic import Traffic
from surefoot.audit.trial import ClinicApp
from surefoot.errors import SurefootError

_SILENT = 'The agent exited without a "success" that is true or false.'
_MISSED = "The write did not go through the proxy as the workflow's commit does, so it met no fault."


@dataclass(frozen=True)
class Audit:
    agent: Agent
    cases: Sequence[Case]
    repeat: int
    guard: CostGuard
    max_seconds: float
    upstreams: Upstreams | None
    app: App = field(default_factory=ClinicApp)
    name: str = ""  # of the agent, for the private report only

    def __post_init__(self) -> None:
        if not (math.isfinite(self.max_seconds) and self.max_seconds > 0):
            raise SurefootError(f"--max-seconds is {self.max_seconds}. Give a finite number above 0.")

    def beginning(self, resumed: Findings | None = None) -> Findings:
        """The findings before the first run: none, or the finished runs of the audit that this one continues."""
        fresh = Findings(self.agent.label, self.app.identity, tuple(self.cases), self.repeat)
        return fresh.continuing(resumed) if resumed else fresh

    def forecast(self, findings: Findings) -> Forecast:
        """For the runs that are not yet finished. Those that are tell what a run and a call really take."""
        done, guard = findings.finished, self.guard
        mean = sum(run.cost for run in done) / Decimal(len(done) or 1)
        estimate = max(self.agent.estimate, round(mean, 6), *(run.cost for run in findings.runs if run.is_cut))
        usual = usual_reservation(self.upstreams.prices, REVIEW_SCREENSHOTS) if self.upstreams else Decimal(0)
        reserve = max(usual, guard.largest_reservation)
        spent = findings.spent + self.agent.estimate * sum(not run.cost for run in done)
        left = findings.planned - len(done)
        return Forecast(left, estimate, reserve, guard.max_cost, guard.max_runs, len(done), spent)

    def run(
        self, out: Path, stop: threading.Event, on_run: Callable[[Run, str], object], resumed: Findings | None = None
    ) -> Findings:
        """Writes the report however the audit ends. `on_run` gets each run, and a remark that the report omits."""
        findings = self.beginning(resumed)
        turns = [(case, repetition) for repetition in range(self.repeat) for case in self.cases]
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            command_for = self.agent.prepare(Path(scratch))
            for turn in turns[len(findings.runs) : self.guard.max_runs]:
                if not stop.is_set():
                    self.app.prepare(*turn)
            files.prepare_folder(out)
            self.guard.begin(findings.spent, [run.cost for run in findings.runs], self.agent.estimate)
            self.guard.on_spend = lambda spent: private.note_spend(out, spent)
            private.note_spend(out, findings.spent)
            _checkpoint(out, findings)
            try:
                for turn in turns[len(findings.runs) :]:
                    if stop.is_set():
                        self.guard.abort("it was interrupted")
                    if not self.guard.admit_run(self.agent.estimate):
                        break
                    log, number = Log(self.app.secrets), len(findings.runs) + 1
                    screenshot = Path(scratch, "screen.png")
                    run, trace = self._run_case(*turn, command_for, log, screenshot, stop)
                    findings = replace(findings, runs=(*findings.runs, run))
                    if run.is_cut:
                        self.guard.abort("it was interrupted")
                    self.guard.end_run(run.cost, self.agent.estimate)
                    _checkpoint(out, findings)
                    log_path = private.write_run(out, number, trace, log, screenshot)
                    where = f"What the agent printed is in {log_path}" if run.claim is None else ""
                    on_run(run, log.hidden(f"{trace.remark} {where}".strip()))
            except BaseException:
                self.guard.abort("the audit itself failed")
                raise
            finally:
                findings = replace(findings, abort_reason=self.guard.abort_reason)
                files.write(out, findings)
                private.write_report(out, findings, self.name)
        return findings

    def _run_case(
        self, case: Case, repetition: int, command_for: CommandForRun, log: Log, screenshot: Path, stop: threading.Event
    ) -> tuple[Run, Trace]:
        gateway = Gateway(self.upstreams, self.guard, log) if self.upstreams else None
        traffic, task, attempt = Traffic(), "", process.Attempt(None, "aborted", 0)

        def act(given: Assignment) -> None:
            nonlocal task, attempt
            task = given.task
            request = {"task": task, "target_url": given.url, "max_steps": self.guard.max_steps}
            command, more = command_for(given, self.guard.max_cost - self.guard.spent)
            with contextlib.ExitStack() as stack:
                env = {SCREENSHOT_VARIABLE: str(screenshot)} | (
                    stack.enter_context(gateway.serving()) if gateway else {}
                )
                attempt = process.attempt(
                    command, request | more, env, guard=self.guard, log=log, max_seconds=self.max_seconds, stop=stop
                )

        spent_before, remarks = self.guard.spent, []
        try:
            done = self.app.trial(case, repetition, act, traffic)
        except SurefootError as error:
            self.guard.abort("the app could not be reset, or its data could not be read")
            done, attempt = Trial(None, "not read", False), replace(attempt, claim=None, ending="aborted")
            remarks.append(str(error))
        cost, assumed = self.guard.spent - spent_before, gateway.meter.assumed if gateway else Decimal(0)
        run = Run(
            case,
            attempt.claim,
            attempt.ending,
            done.truth,
            done.confirmed,
            attempt.steps,
            cost,
            assumed,
            done.fault_missed,
        )
        remarks += [gateway.remark] if gateway and task else []
        remarks += [_SILENT] * (run.ending == "silent") + [_MISSED] * run.fault_missed
        models = sorted(gateway.meter.models) if gateway else []
        return run, private.trace_of(task, done, traffic, " ".join(remarks).strip(), models)


def _checkpoint(out: Path, findings: Findings) -> None:
    """Writes the report that remains if the audit is killed, so that no paid run is lost."""
    files.write(out, replace(findings, abort_reason="it was killed, or is still running"))
