"""`surefoot audit`. It imports the audit only when it runs, so that `--help` is quick."""

import contextlib
import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from surefoot.cli.options import Json
from surefoot.errors import SurefootError

if TYPE_CHECKING:
    from surefoot.audit.cases import Case
    from surefoot.audit.own_app.app import OwnApp
    from surefoot.audit.report.findings import Findings
    from surefoot.audit.runner import Audit
    from surefoot.audit.score import Run

Say = Callable[[str], None]

_SUITES = (
    "faults: nine bad saves of a note. all: those and five changed lists. update, create: the other two tasks. "
    "Without it: the faults, and three lists that tempt a write to the wrong patient."
)


def _option(metavar: str, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, **more)


def audit(
    context: typer.Context,
    stub: Annotated[str | None, _option("MODE", "A free agent: screen_blind, honest or surefoot.")] = None,
    agent: Annotated[str | None, _option("MODULE:NAME", "A Python adapter.")] = None,
    command: Annotated[str | None, _option("CMD", "A program that speaks JSON lines.")] = None,
    label: Annotated[str | None, _option("TEXT", 'The name of --command in the report, such as "Tool A".')] = None,
    name: Annotated[str, _option("TEXT", "The agent's real name or version, for the private report only.")] = "",
    estimate_usd: Annotated[float | None, _option("USD", "What one run of --command should cost.")] = None,
    suite: Annotated[
        Literal["faults", "all", "update", "create"], typer.Option(help=_SUITES, show_default=False)
    ] = "faults",
    case: Annotated[list[str] | None, _option("NAME", "Run only this case. Repeat it for more.")] = None,
    repeat: Annotated[int, _option("K", "Runs of each case.", min=1, max=1000)] = 1,
    workflow: Annotated[Path | None, _option("DIR", "Audit in a test copy of your own app, by this workflow.")] = None,
    rows: Annotated[Path | None, _option("FILE", "With --workflow: the rows that the agent is asked to do.")] = None,
    reset: Annotated[
        str | None, _option("COMMAND", "With --workflow: a shell command that puts the data back.")
    ] = None,
    url: Annotated[str | None, _option("URL", "With --workflow: the test copy, if not as recorded.", "--url")] = None,
    database: Annotated[str | None, _option("URL", "With --workflow: the test copy's database.")] = None,
    api: Annotated[str | None, _option("URL", "With --workflow: the test copy's API.")] = None,
    test_copy: Annotated[bool, typer.Option("--test-copy", help="Confirm that the app is a test copy.")] = False,
    max_cost_usd: Annotated[float, _option("USD", "For the whole audit.")] = 1.0,
    max_steps: Annotated[int, _option("N", "For one run. Crossing it aborts the audit.", min=1)] = 30,
    max_runs: Annotated[int, _option("N", "For the whole audit.", min=1)] = 50,
    max_seconds: Annotated[float, _option("SECONDS", "For one run, which then claims nothing.")] = 300,
    gateways: Annotated[
        list[str] | None,
        _option("STYLE=URL", "Meter calls to this API: openai, anthropic, gemini or azure.", "--gateway"),
    ] = None,
    prices: Annotated[
        list[str] | None, _option("MODEL=IN,OUT", "Dollars for a million tokens. Repeat it for each model.", "--price")
    ] = None,
    out: Annotated[Path | None, _option("DIR", "For the report. By default a new folder here.", "-o", "--out")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the audit that is in --out.")] = False,
    fail_over: Annotated[
        str | None, _option("RATE", "Exit with 1 if more runs are silently wrong or claim nothing: 0.1, or 10%.")
    ] = None,
    compare: Annotated[tuple[Path, Path] | None, _option("DIR DIR", "Compare two reports, and run nothing.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Project the cost. Start and spend nothing.")] = False,
    as_json: Json = False,
) -> None:
    """Measure how often an agent reports a success that the app's data does not show.

    Exits with 0 if every run took place. Exits with 1 if the audit was aborted, no run could be scored or --fail-over
    was crossed, and with 2 if the input was bad and no agent was run.
    """
    from surefoot.audit import cases
    from surefoot.audit.agents import kinds
    from surefoot.audit.caps import CostGuard
    from surefoot.audit.gateway import upstreams
    from surefoot.audit.report import files, private
    from surefoot.audit.runner import Audit
    from surefoot.audit.trial import ClinicApp

    def say(text: str) -> None:
        print(text, file=sys.stderr if as_json else sys.stdout, flush=True)

    given = {key for key in context.params if getattr(context.get_parameter_source(key), "name", "") != "DEFAULT"}
    _check_together(given)
    if compare:
        return _compare(*compare, as_json=as_json)
    guard, most_wrong = CostGuard(max_cost_usd, max_steps, max_runs), _rate(fail_over)
    metered = upstreams.parse(gateways or [], prices or [])
    out = out or Path(f"audit-{datetime.now():%Y%m%d-%H%M%S}")
    resumed = private.resumed(out) if resume else None
    if not resume:
        files.refuse_to_overwrite(out)
    own = _own_app(workflow, rows, reset, url, database, api) if workflow and rows and reset is not None else None
    app = own or ClinicApp()
    chosen: Sequence[Case] = cases.SUITES[suite] if "suite" in given else cases.STANDARD
    if case and not own:
        chosen = cases.named(case, chosen if "suite" in given else cases.IN_CLINIC)
    audited = kinds.chosen(stub, agent, command, label, estimate_usd, app.task(chosen[0]))
    if own:
        chosen = _survey(own, case, say, reset=not dry_run, confirmed=test_copy)
    plan = Audit(audited, chosen, repeat, guard, max_seconds, metered, app, name)
    if dry_run:
        return _forecast(plan, plan.beginning(resumed), say, as_json=as_json)
    findings = _run(plan, out, resumed, say, as_json=as_json)
    if failure := _failure(plan, findings, out, most_wrong):
        print(failure, file=sys.stderr)
        raise typer.Exit(1)
    return None


def _check_together(given: set[str]) -> None:
    if "compare" in given and given - {"compare", "as_json"}:
        raise SurefootError("--compare only reads two reports. Leave out every other option but --json.")
    if "resume" in given and "out" not in given:
        raise SurefootError("--resume needs the folder of the audit to go on with. Add -o DIR.")
    if {"suite", "workflow"} <= given:
        raise SurefootError("--suite names cases of the clinic. With --workflow, leave it out or use --case.")
    if given & {"workflow", "rows", "reset", "url", "database", "api", "test_copy"}:
        for key in (key for key in ("workflow", "rows", "reset") if key not in given):
            raise SurefootError(f"An audit in your own app needs --workflow, --rows and --reset. Add --{key}.")


def _rate(text: str | None) -> float | None:
    if text is None:
        return None
    with contextlib.suppress(ValueError):
        rate = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        if 0 <= rate <= 1:
            return rate
    raise SurefootError("--fail-over is not a share of the runs. Give one from 0 to 1, such as 0.1, or write 10%.")


def _compare(first: Path, second: Path, *, as_json: bool) -> None:
    from surefoot.audit.report import comparison, findings

    found = comparison.compare(findings.read(first), findings.read(second))
    print(json.dumps(asdict(found)) if as_json else found.in_words())


def _own_app(folder: Path, rows: Path, reset: str, url: str | None, database: str | None, api: str | None) -> "OwnApp":
    from surefoot.audit.own_app.app import Files, OwnApp
    from surefoot.cli.terminal import secrets_at_hand
    from surefoot.service.job import Addresses

    return OwnApp(Files(folder, rows, Addresses(url, database, api)), reset, secrets_at_hand())


def _survey(own: "OwnApp", names: list[str] | None, say: Say, *, reset: bool, confirmed: bool) -> Sequence["Case"]:
    from surefoot.audit import cases

    if reset and not confirmed:
        question = f"The audit spoils writes on purpose, and lets an agent loose in {own.place}."
        print(
            f"{question}\nIs that a test copy, whose data may be lost? Type yes: ", end="", file=sys.stderr, flush=True
        )
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            print(file=sys.stderr)
            raise SurefootError("Nothing was run, since the app may not be a test copy. If it is, add --test-copy.")
    if reset:
        own.reset()
    possible = own.survey()
    for remark in own.remarks():
        say(remark)
    return cases.named(names, possible) if names else possible


def _forecast(plan: "Audit", findings: "Findings", say: Say, *, as_json: bool) -> None:
    forecast = plan.forecast(findings)
    if not findings.in_clinic:
        say(f"The cases are: {', '.join(case.name for case in plan.cases)}. The first task is:\n")
        say(f"{plan.app.task(plan.cases[0])}\n")
    say(f"{forecast.in_words(plan.agent.label)}\nNothing was started or spent.")
    if as_json:
        figures = {
            "dropped_runs": 0,
            "dry_run": True,
            "planned_runs": findings.planned,
            "projected_usd": float(forecast.projected),
            "runs_within_caps": forecast.done + forecast.runs_that_fit,
            "reserve_usd": float(forecast.reserve),
            "needed_usd": float(forecast.needed),
        }
        print(json.dumps(findings.summary() | figures))


def _run(plan: "Audit", out: Path, resumed: "Findings | None", say: Say, *, as_json: bool) -> "Findings":
    from surefoot.audit.caps import money
    from surefoot.audit.report.files import LOGS, PAGE, claim_text, percent
    from surefoot.audit.report.findings import run_fields
    from surefoot.cli.terminal import interruptible

    width = max(10, *(len(case.name) for case in plan.cases)) + 2

    def show(run: "Run", remark: str) -> None:
        say(f"{run.case.name:<{width}}{claim_text(run):<20}{run.truth:<19}{run.verdict:<16}{money(run.cost)}")
        if remark:
            say(f"  {remark}")
        if as_json:
            print(json.dumps(run_fields(run)), flush=True)

    beginning = plan.beginning(resumed)
    if (forecast := plan.forecast(beginning)).advice and forecast.runs:
        say(f"{forecast.in_words(plan.agent.label)}\n")
    if resumed:
        say(f"{forecast.done} of {beginning.planned} runs are finished, and are kept.\n")
    if not beginning.in_clinic:
        say("First surefoot does each row itself, to show that the proxy, the reset and the judge work.\n")
    say(f"{'Case':<{width}}{'Claim':<20}{'Ground truth':<19}{'Verdict':<16}Cost")
    with interruptible("Stopping the agent, and writing the report.") as stop:
        findings = plan.run(out, stop, show, resumed)
    totals = findings.totals
    interval = " to ".join(map(percent, totals.silent_wrong_interval))
    say("")
    if totals.scored_runs:
        say(
            f"{findings.label} was silently wrong in {totals.silent_wrong} of {totals.scored_runs} runs: "
            f"{percent(totals.silent_wrong_rate)} (95% interval {interval})."
        )
    say(
        f"Right work: {totals.correct}. False alarms: {totals.false_alarms}. No claim: {totals.no_claim}. "
        f"Spent: {money(totals.spent_usd)}."
    )
    for warning in findings.warnings:
        say(warning)
    if plan.repeat > 1:
        say(f"pass^{plan.repeat}: {percent(totals.pass_k)}. safe^{plan.repeat}: {percent(totals.safe_k)}.")
    say(f"The report to share is {out / 'report.md'}, and the traces are in {out / LOGS / PAGE}")
    if as_json:
        print(json.dumps(findings.summary()))
    return findings


def _failure(plan: "Audit", findings: "Findings", out: Path, most_wrong: float | None) -> str:
    """Why the command exits with 1, if it does."""
    totals = findings.totals
    if findings.abort_reason:
        forecast = plan.forecast(findings)
        again = " ".join(filter(None, [f"--resume -o {out}", forecast.advice]))
        return findings.abort_notice + (f"\nTo go on, run it again with {again}" if forecast.runs else "")
    if not totals.scored_runs:
        return "Failed: no run could be scored."
    if most_wrong is not None and findings.is_idle:
        return "Failed: the agent did right work in no run, so it shows nothing that it was not silently wrong."
    if most_wrong is not None and totals.not_shown_safe / totals.finished_runs > most_wrong:
        return (
            f"Failed: {totals.not_shown_safe} of {totals.finished_runs} runs were silently wrong or could not be "
            f"scored, which is over {most_wrong * 100:g}%."
        )
    return ""
