"""The three kinds of agent: a command, a Python adapter and a stub. Each gives a label, an estimate and a command."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

from playwright.sync_api import sync_playwright

from surefoot.audit.agents import systems
from surefoot.audit.agents.process import copy_to, message_in, supervised
from surefoot.audit.app import Assignment
from surefoot.audit.caps import amount
from surefoot.audit.log import Log, without_keys
from surefoot.audit.report.anonymity import checked_label
from surefoot.clinic import Clinic
from surefoot.clinic.person import record_clinic_task, record_front_desk_task
from surefoot.errors import SurefootError
from surefoot.surfaces.browser.chromium import launch_options
from surefoot.text.quoting import quoted

STUBS = ("screen_blind", "honest", "surefoot")
LOAD_SECONDS = 120

_SHOWN = {"reason": "Shown once by hand", "priority": "Medium"}
_DEMONSTRATED = {
    "update": {"patient": "Mei Placeholder", **_SHOWN},
    "create": {"patient": "Noor Example", "born": "1990-05-17", **_SHOWN},
}

CommandForRun = Callable[[Assignment, Decimal], tuple[Sequence[str], dict[str, object]]]
"""Takes a run's assignment and the dollars that are left. Gives the command, and what to add to its request."""


@dataclass(frozen=True)
class Agent:
    label: str
    estimate: Decimal  # dollars for one run
    prepare: Callable[[Path], CommandForRun]
    """Is called once before the first run, with a scratch folder. A dry run does not call it."""


def chosen(
    mode: str | None,
    adapter_name: str | None,
    line: str | None,
    label: str | None,
    estimate_usd: float | None,
    task: str,
) -> Agent:
    """The agent that exactly one of --stub, --agent and --command names. An adapter estimates the `task`."""
    if [mode, adapter_name, line].count(None) != 2:
        raise SurefootError("Name one agent: --stub MODE, --agent MODULE:NAME or --command CMD.")
    if line is not None:
        if label is None:
            raise SurefootError('--command needs a name for the report. Add --label "Tool A".')
        return command(line, label, estimate_usd or 0)
    if label is not None or estimate_usd is not None:
        raise SurefootError("--label and --estimate-usd go with --command. A stub or an adapter has its own.")
    return stub(mode) if mode is not None else adapter(adapter_name or "", task)


def command(line: str, label: str, estimate_usd: float) -> Agent:
    label, estimate = checked_label(label), amount(estimate_usd, "--estimate-usd")
    try:
        words = systems.words_of(line)
    except ValueError:
        raise SurefootError("--command has a quote that is not closed. Close it.") from None
    if not words or not (program := shutil.which(words[0])):
        raise SurefootError(
            "--command does not start with a program that can be run. Check its path. "
            "It gets no shell: for a pipe or a variable, put it in a script."
        )
    # Windows starts `npx` only by its whole name, which ends in .cmd.
    return Agent(label, estimate, lambda _folder: lambda _given, _left: ([program, *words[1:]], {}))


def adapter(name: str, task: str) -> Agent:
    """An adapter may hang or crash as it loads, so a separate process asks for its label and its estimate."""
    host = [sys.executable, "-m", "surefoot.audit.agents.adapter_host", name]
    description: dict[str, Any] = {}

    def listen(stream: IO[bytes]) -> None:
        for line in stream:
            description.update(message_in(line))

    with supervised([*host, "describe"], {"task": task}, {}, listen, copy_to(Log())) as supervisor:
        try:
            supervisor.wait(LOAD_SECONDS)
        except subprocess.TimeoutExpired:
            description["error"] = f"it took more than {LOAD_SECONDS} s"
    if "label" not in description:
        raise SurefootError(
            f"The adapter {quoted(name)} did not load: {quoted(without_keys(description.get('error', 'it exited')))}. "
            "Give --agent MODULE:NAME, for a class or an object in a module of this folder or of surefoot's Python."
        )
    label, estimate = checked_label(description["label"]), amount(description["estimate_usd"], "The adapter's estimate")
    return Agent(label, estimate, lambda _folder: lambda _given, left: ([*host, str(left)], {}))


def stub(mode: str) -> Agent:
    if mode not in STUBS:
        raise SurefootError(f"No stub is called {quoted(mode)}. Choose from: {', '.join(STUBS)}.")
    program = [sys.executable, "-P", "-m", "surefoot.audit.agents.stubs", mode]

    def prepare(folder: Path) -> CommandForRun:
        with sync_playwright() as playwright:
            launch_options(playwright.chromium.executable_path)

        def command_for(given: Assignment, _left: Decimal) -> tuple[Sequence[str], dict[str, object]]:
            task = given.for_stub.get("task")  # only the clinic names one
            recorded = {"workflow": str(_recorded(folder, str(task)))} if mode == "surefoot" and task else {}
            return program, {"stub": {**given.for_stub, **recorded}}

        return command_for

    return Agent(f"Stub {mode}", Decimal(0), prepare)


def _recorded(scratch: Path, task: str) -> Path:
    """The folder of a workflow for this task of the clinic. The first run that needs it records it."""
    folder = scratch / task
    if not folder.exists():
        with Clinic(scratch, front_desk=task != "note") as clinic:
            if task == "note":
                record_clinic_task(clinic, folder, checked=True)
            else:
                record_front_desk_task(clinic, folder, _DEMONSTRATED[task])
    return folder
