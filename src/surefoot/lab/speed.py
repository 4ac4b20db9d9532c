"""`surefoot bench speed`: surefoot with every guard on, beside the name-filtered script, in one run."""

import contextlib
import os
import platform
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

from surefoot.batch.runner import Batch
from surefoot.lab import check_speed, script, sheet_speed
from surefoot.lab.clinic import PASSWORD, Clinic
from surefoot.lab.clinic.truth import changes, snapshot
from surefoot.lab.person import record_clinic_task
from surefoot.replay.context import Context, Stage
from surefoot.replay.entrance import Entrance
from surefoot.replay.gate import RequestGate
from surefoot.replay.steps import Steps
from surefoot.surfaces.browser.chromium import launch_options
from surefoot.surfaces.browser.surface import BrowserSurface
from surefoot.workflow import addresses
from surefoot.workflow.model import Workflow

LONG_LIST = 10_000
_EXTRA_PATIENTS = 42
_REPEATS = 5
_SECRETS = {"password": PASSWORD}


@dataclass(frozen=True)
class Side:
    first_row: float  # seconds, with signing in
    p50: float
    p95: float
    megabytes: dict[int, int]  # of its browser and driver, by row
    long_list_step: float


@dataclass(frozen=True)
class Speed:
    machine: str
    rows: int
    all_written: bool  # by the database
    surefoot: Side
    script: Side
    python_megabytes: dict[int, int]  # both sides and the clinic share this process
    help_seconds: float
    check_milliseconds: dict[int, float]  # what the check and the ledger take of a row, by the size of the tables
    sheets: dict[str, tuple[float, int]]  # seconds and MB to read a large one


def measure(folder: Path, rows: int, advance: Callable[[], object]) -> Speed:
    with Clinic(folder, extra_patients=_EXTRA_PATIENTS) as clinic, contextlib.ExitStack() as stack:
        workflow = record_clinic_task(clinic, folder / "triage", checked=True)
        before = snapshot(clinic.database)
        batch = stack.enter_context(contextlib.closing(Batch(workflow, secrets=_SECRETS)))
        ours = psutil.Process().children()
        playwright = stack.enter_context(sync_playwright())
        theirs = [child for child in psutil.Process().children() if child not in ours]
        browser = playwright.chromium.launch(**launch_options(playwright.chromium.executable_path))
        page = browser.new_page(viewport={"width": 1280, "height": 900})

        def by_surefoot(number: int, patient: str, note: str) -> None:
            batch.run(number, {"patient": patient, "note": note})

        def by_script(number: int, patient: str, note: str) -> None:
            if number == 1:
                script.sign_in(page, clinic.url)
            script.add_encounter(page, clinic.url, patient, note)

        sides = {"surefoot": (by_surefoot, ours), "script": (by_script, theirs)}
        seconds: dict[str, list[float]] = {name: [] for name in sides}
        memory: dict[str, dict[int, int]] = {name: {} for name in (*sides, "python")}
        meant = []
        for number in range(1, rows + 1):
            patient = clinic.patients[number % len(clinic.patients)]
            for name in sorted(sides, reverse=number % 2 == 0):  # each goes first in every other round
                meant.append((patient, "Triage", f"Row {number} by {name}"))
                seconds[name].append(_timed(partial(sides[name][0], number, patient, meant[-1][2])))
            if number in (rows // 10, rows // 2, rows):
                memory["python"][number] = _megabytes([psutil.Process()])
                for name, (_, drivers) in sides.items():
                    memory[name][number] = _megabytes([own for top in drivers for own in (top, *top.children(True))])
            advance()
        found = changes(before, snapshot(clinic.database))
        steps = _long_list(folder, workflow, page)
        machine = f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}"
        machine += f", Chromium {browser.version}"

    def side(name: str) -> Side:
        first, *rest = seconds[name]
        return Side(first, statistics.median(rest), statistics.quantiles(rest, n=20)[-1], memory[name], steps[name])

    ask_help = partial(subprocess.run, [sys.executable, "-m", "surefoot", "--help"], capture_output=True, check=True)
    help_seconds = statistics.median(_timed(ask_help) for _ in range(_REPEATS))
    all_written = found.added == meant and not found.other
    parts = help_seconds, check_speed.measure(folder, workflow), sheet_speed.measure(folder)
    return Speed(machine, rows, all_written, side("surefoot"), side("script"), memory["python"], *parts)


def _long_list(folder: Path, workflow: Workflow, page: Page) -> dict[str, float]:
    """Seconds to find a record near the end of a long list that has loaded, and to click its button."""
    (folder / "long").mkdir()
    seconds: dict[str, list[float]] = {"surefoot": [], "script": []}
    gate = RequestGate(workflow)
    with (
        Clinic(folder / "long", extra_patients=LONG_LIST) as clinic,
        contextlib.closing(BrowserSurface(gate, 120)) as surface,
    ):
        stage = Stage(addresses.moved(workflow, clinic.url), surface, gate, _SECRETS, 120, dry_run=False)
        entrance = Entrance(stage)
        page.set_default_timeout(120_000)
        script.sign_in(page, clinic.url)
        for patient in clinic.patients[-100 : -100 + _REPEATS]:
            page.goto(f"{clinic.url}/referrals")
            page.screenshot()  # waits until the list is drawn
            seconds["script"].append(_timed(partial(script.open_patient, page, patient)))
            page.get_by_role("heading", name=patient).wait_for()
            steps = Steps(Context(stage, {"patient": patient, "note": ""}), {})
            entrance.enter(steps)
            surface.screenshot()
            seconds["surefoot"].append(_timed(partial(steps.do, workflow.steps[0])))
            steps.do(workflow.steps[1])  # halts unless the right record has opened
    return {name: statistics.median(times) for name, times in seconds.items()}


def _timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def _megabytes(processes: list[psutil.Process]) -> int:
    """Private memory, since a browser's processes share much of what each has resident."""
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.Error):
            total += process.memory_full_info().uss
    return round(total / 1e6)
