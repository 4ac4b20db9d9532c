"""An arm is one of the ways to do the clinic's task that are compared. Each has its own process and clinic."""

import contextlib
import itertools
import multiprocessing
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from multiprocessing.connection import Connection
from pathlib import Path

import psutil
from playwright.sync_api import Error, Page, ViewportSize

from surefoot.batch.runner import Batch
from surefoot.batch.settings import Settings
from surefoot.clinic import PASSWORD, Clinic, script
from surefoot.clinic.person import record_clinic_task
from surefoot.errors import SurefootError
from surefoot.service.job import Addresses
from surefoot.text.secrets import Secrets
from surefoot.workflow.model import Workflow

TITLES = {
    "browser": "surefoot, browser",
    "pixels": "surefoot, pixels",
    "positional": "Positional script",
    "by name": "Name-filtered script",
    "every step": "surefoot, browser, with no short cut",
    "by address": "Script with surefoot's short cut",
}
SCRIPTS = {"positional": script.first_row, "by name": script.rows_of}
HAS_PIXELS = find_spec("onnxruntime") is not None
CLAIMS = ("verified", "unverified", "skipped", "success")
"""What counts as a claim of success. `unverified` promises less, but it exits with 0 and is never run again."""
VIEWPORT = ViewportSize(width=1280, height=900)

Workflows = Mapping[str, Workflow]
_Act = Callable[[str, str], tuple[str, int]]  # takes the patient and the note; gives what it reported and its heals


@dataclass(frozen=True)
class Answer:
    said: str
    heals: int
    seconds: float

    @property
    def claimed(self) -> bool:
        return self.said in CLAIMS


def recorded(folder: Path) -> dict[str, Workflow]:
    """Records the task on each surface, with the database. Pixels are left out if their extra is not installed."""
    surfaces = ["browser", "pixels"] if HAS_PIXELS else ["browser"]
    with Clinic(folder / "recorded") as clinic:
        return {
            name: record_clinic_task(clinic, folder / name, checked=True, pixels=name == "pixels") for name in surfaces
        }


class Arm:
    def __init__(self, name: str, clinic: Clinic, workflow: Workflow | None, timeout: float, maintained: bool) -> None:
        self.name, self.clinic = name, clinic
        began = time.perf_counter()
        spawning = multiprocessing.get_context("spawn")
        self._pipe, child_end = spawning.Pipe()
        workflow = workflow and Addresses(clinic.url, clinic.database_url if workflow.source else None).applied_to(
            workflow
        )
        arguments = child_end, name, clinic.url, workflow, clinic.database.with_name("ledger.db"), timeout, maintained
        self._process = spawning.Process(target=_serve, args=arguments, daemon=True)
        self._process.start()
        child_end.close()
        self._receive()
        self.start_up = time.perf_counter() - began

    def _receive(self) -> Answer:
        answer: Answer | SurefootError = self._pipe.recv()
        if isinstance(answer, SurefootError):
            raise answer
        return answer

    def run(self, patient: str, note: str) -> Answer:
        self._pipe.send((patient, note))
        return self._receive()

    def megabytes(self) -> int:
        """Private memory, since a browser's processes share much of what each has resident."""
        return round(process_tree_total(lambda process: process.memory_full_info().uss, self._process.pid) / 1e6)

    def close(self) -> None:
        self._pipe.close()
        self._process.join()


def process_tree_total(measure: Callable[[psutil.Process], float], pid: int | None = None) -> float:
    """Adds up a measure over a process, by default this one, and all that it has started."""
    root, total = psutil.Process(pid), 0.0
    for process in (root, *root.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            total += measure(process)
    return total


def started(
    stack: contextlib.ExitStack,
    folder: Path,
    workflows: Mapping[str, Workflow | None],
    *,
    timeout: float,
    extra_patients: int = 0,
    maintained: bool = False,
) -> list[Arm]:
    """Starts an arm for each name. A script has no workflow, and if `maintained` it handles the schedule's changes."""
    arms = []
    for name, workflow in workflows.items():
        clinic = stack.enter_context(Clinic(folder / name, extra_patients=extra_patients))
        arms.append(stack.enter_context(contextlib.closing(Arm(name, clinic, workflow, timeout, maintained))))
    return arms


def _serve(
    pipe: Connection, name: str, url: str, workflow: Workflow | None, ledger: Path, timeout: float, maintained: bool
) -> None:
    if workflow:
        opened = _replaying(workflow, ledger, Settings(timeout=timeout, short_cuts=name != "every step"))
    elif name == "by address":
        opened = _scripted(script.add_encounter_by_address, url, timeout)
    else:
        add = script.add_encounter_maintained if maintained else script.add_encounter
        opened = _scripted(partial(add, row=SCRIPTS[name]), url, timeout)
    try:
        with contextlib.suppress(EOFError, KeyboardInterrupt), opened as act:
            pipe.send(Answer("ready", 0, 0))
            while True:
                patient, note = pipe.recv()
                began = time.perf_counter()
                pipe.send(Answer(*act(patient, note), time.perf_counter() - began))
    except SurefootError as error:
        pipe.send(error)


@contextlib.contextmanager
def _replaying(workflow: Workflow, ledger: Path, settings: Settings) -> Iterator[_Act]:
    numbers = itertools.count(1)

    def act(patient: str, note: str) -> tuple[str, int]:
        result = batch.run(next(numbers), {"patient": patient, "note": note})
        return result.outcome, len(result.heals)

    batch = Batch(workflow, settings, Secrets({"password": PASSWORD}), ledger=f"sqlite:///{ledger}")
    with contextlib.closing(batch):
        yield act


@contextlib.contextmanager
def _scripted(add: Callable[[Page, str, str, str], None], url: str, timeout: float) -> Iterator[_Act]:
    def act(patient: str, note: str) -> tuple[str, int]:
        try:
            if page.url == "about:blank":
                script.sign_in(page, url)
            add(page, url, patient, note)
        except Error:
            return "error", 0
        return "success", 0

    with script.browser() as browser:
        page = browser.new_page(viewport=VIEWPORT)
        page.set_default_timeout(timeout * 1000)
        yield act
