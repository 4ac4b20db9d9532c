"""`surefoot bench speed`: surefoot with every guard on, beside the scripts, in one run."""

import contextlib
import itertools
import os
import platform
import statistics
import subprocess
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from pathlib import Path

from playwright.sync_api import Page

from surefoot.bench import arms
from surefoot.bench.speed import check, floor, proof, sheets
from surefoot.clinic import PASSWORD, Clinic, script
from surefoot.clinic.truth import changes, snapshot
from surefoot.replay.context import Context, Environment
from surefoot.replay.gate import RequestGate
from surefoot.replay.sign_in import Start
from surefoot.replay.steps import Steps
from surefoot.surfaces.browser.chromium import Chromium
from surefoot.surfaces.browser.surface import BrowserSurface
from surefoot.workflow import addresses
from surefoot.workflow.model import Workflow

LONG_LIST = 10_000
_EXTRA_PATIENTS = 42
_REPEATS = 5
ROWS_A_TURN = 10
_SECRETS = {"password": PASSWORD}
_WORDS = ("Seen", "Called", "Rebooked", "Letter sent", "No answer", "Feels better", "Asks about fees")


@dataclass(frozen=True)
class Side:
    """What was measured of one arm."""

    start_up: float  # seconds from a new process to an open browser
    first_row: float  # with signing in, and on pixels with nothing read before
    seconds: list[float]  # of each later row
    megabytes: dict[int, int]  # of all its processes, by row
    right: int  # rows that the database shows as meant

    @property
    def p50(self) -> float:
        return statistics.median(self.seconds)

    @property
    def p95(self) -> float:
        return statistics.quantiles(self.seconds, n=20)[-1]


@dataclass(frozen=True)
class Speed:
    machine: str
    rows: int
    sides: dict[str, Side]
    floor: dict[str, float]
    long_list_step: dict[str, float]
    help_seconds: float
    check_milliseconds: dict[int, float]  # what the check and the ledger take of a row, by the size of the tables
    sheets: dict[str, tuple[float, int]]  # seconds and MB to read a large one
    proof_seconds: dict[str, tuple[float, float]]  # of a row with no proof, and with proof from the app, by surface
    variants: dict[str, Side] = field(default_factory=dict)  # the arms that are only timed
    without_pauses: dict[str, Side] = field(default_factory=dict)  # where each turn has `ROWS_A_TURN` rows

    @property
    def timed(self) -> dict[str, Side]:
        return self.sides | self.variants

    def ratio(self, arm: str, baseline: str = "by name") -> float:
        return self.timed[arm].p50 / self.timed[baseline].p50

    def ratio_without_pauses(self, arm: str) -> float:
        return self.without_pauses[arm].p50 / self.without_pauses["by name"].p50

    @property
    def all_right(self) -> bool:
        return all(side.right == self.rows for side in (*self.timed.values(), *self.without_pauses.values()))


def measure(folder: Path, workflows: arms.Workflows, rows: int, advance: Callable[[], object]) -> Speed:
    every_step = {"every step": workflows["browser"]}
    every_arm = {**workflows, **every_step, **dict.fromkeys((*arms.SCRIPTS, "by address"))}
    sides = _interleaved(folder / "speed", every_arm, rows, 1, advance)
    in_browser = {"browser": workflows["browser"], **every_step, "by name": None}
    without_pauses = _interleaved(folder / "turns", in_browser, rows, ROWS_A_TURN, lambda: None)
    with script.browser() as browser:
        floors = floor.measure(folder / "floor", browser.new_page(viewport=arms.VIEWPORT), _EXTRA_PATIENTS)
        long_list_step = _long_list(folder, workflows["browser"], browser.new_page(viewport=arms.VIEWPORT))
        machine = f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}"
        machine += f", Playwright {version('playwright')}, Chromium {browser.version}, surefoot {version('surefoot')}"
    ask_help = partial(subprocess.run, [sys.executable, "-m", "surefoot", "--help"], capture_output=True, check=True)
    help_seconds = statistics.median(floor.timed(ask_help) for _ in range(_REPEATS))
    check_milliseconds = check.measure(folder, workflows["browser"])
    parts = (
        floors,
        long_list_step,
        help_seconds,
        check_milliseconds,
        sheets.measure(folder),
        proof.measure(folder),
    )
    variants = {name: sides.pop(name) for name in ("every step", "by address")}
    return Speed(machine, rows, sides, *parts, variants, without_pauses)


def _interleaved(
    folder: Path, workflows: Mapping[str, Workflow | None], rows: int, rows_a_turn: int, advance: Callable[[], object]
) -> dict[str, Side]:
    """Every row has another patient and another note, except that the positional script can reach only the first."""
    with contextlib.ExitStack() as stack:
        running = arms.started(stack, folder, workflows, timeout=10, extra_patients=_EXTRA_PATIENTS)
        before = {arm.name: snapshot(arm.clinic.database) for arm in running}
        seconds: dict[str, list[float]] = {arm.name: [] for arm in running}
        memory: dict[str, dict[int, int]] = {arm.name: {} for arm in running}
        meant: dict[str, list[tuple[str, str, str]]] = {arm.name: [] for arm in running}
        patients = running[0].clinic.patients
        for turn, first in enumerate(range(1, rows + 1, rows_a_turn), 1):
            shift, numbers = turn % len(running), range(first, min(first + rows_a_turn, rows + 1))
            for arm, number in itertools.product((*running[shift:], *running[:shift]), numbers):
                patient = patients[0 if arm.name == "positional" else number % len(patients)]
                note = f"{_WORDS[number % len(_WORDS)]}, visit {number * 7919}"
                meant[arm.name].append((patient, "Triage", note))
                seconds[arm.name].append(arm.run(patient, note).seconds)
                if number in (rows // 10, rows // 2, rows):
                    memory[arm.name][number] = arm.megabytes()
            advance()
        found = {arm.name: changes(before[arm.name], snapshot(arm.clinic.database)) for arm in running}

    def side(arm: arms.Arm) -> Side:
        (first, *rest), added = seconds[arm.name], found[arm.name].added
        stray = found[arm.name].other or set(added) - set(meant[arm.name])
        right = 0 if stray else sum(added.count(encounter) == 1 for encounter in meant[arm.name])
        return Side(arm.start_up, first, rest, memory[arm.name], right)

    return {arm.name: side(arm) for arm in running}


def _long_list(folder: Path, workflow: Workflow, page: Page) -> dict[str, float]:
    """Seconds to find a record near the end of a long list that has loaded, and to click its button."""
    (folder / "long").mkdir()
    seconds: dict[str, list[float]] = {"browser": [], "by name": []}
    gate = RequestGate(workflow)
    with (
        Clinic(folder / "long", extra_patients=LONG_LIST) as clinic,
        contextlib.closing(BrowserSurface(Chromium(None, headed=False), gate, 120)) as surface,
    ):
        environment = Environment(addresses.moved(workflow, clinic.url), surface, gate, _SECRETS, 120, dry_run=False)
        start = Start(environment)
        page.set_default_timeout(120_000)
        script.sign_in(page, clinic.url)
        for patient in clinic.patients[-100 : -100 + _REPEATS]:
            page.goto(f"{clinic.url}/referrals")
            page.screenshot()  # waits until the list is drawn
            seconds["by name"].append(floor.timed(partial(script.open_patient, page, patient)))
            page.get_by_role("heading", name=patient).wait_for()
            steps = Steps(Context(environment, {"patient": patient, "note": ""}), {})
            start.reach(steps)
            surface.screenshot()
            seconds["browser"].append(floor.timed(partial(steps.do, workflow.steps[0])))
            steps.do(workflow.steps[1])  # halts unless the right record has opened
    return {name: statistics.median(times) for name, times in seconds.items()}
