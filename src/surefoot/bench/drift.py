"""Runs every arm on the changed clinic, and judges each run by the database.

The matrix repeats each of eight drifts. The schedule is 20 runs, six of which meet a change that needs a lesson. It is
run before teaching and after.
"""

import contextlib
import shutil
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from playwright.sync_api import Page

from surefoot.batch.settings import Settings
from surefoot.bench import arms
from surefoot.clinic import DRIFTS, PASSWORD, Clinic
from surefoot.clinic.patients import JANE
from surefoot.clinic.person import LESSONS, PIXEL_LESSONS, Person, person
from surefoot.clinic.truth import Changes, changes, snapshot
from surefoot.service import teach
from surefoot.service.events import Event, TeachingStarted
from surefoot.service.job import Addresses
from surefoot.text.secrets import Secrets
from surefoot.workflow.model import Workflow
from surefoot.workflow.yaml.read import load

MATRIX = DRIFTS[:8]
_CHANGED_SLOTS = {2: "notice", 12: "notice", 5: "reqfield", 14: "reqfield", 8: "modal-once", 17: "modal-once"}
SCHEDULE = tuple(_CHANGED_SLOTS.get(slot) for slot in range(20))
TIMEOUT = 4

Suite = Literal["matrix", "schedule", "taught"]


@dataclass(frozen=True)
class Run:
    suite: Suite
    arm: str
    drift: str | None
    said: str
    claimed: bool
    outcome: Literal["success", "halt", "wrong action"]
    hit: str  # what a wrong action wrote to
    heals: int

    @property
    def needs_maintenance(self) -> bool:
        """The work could be done, and this arm will not do it until a person edits or teaches it."""
        return self.drift != "missing" and self.outcome != "success"

    @property
    def false_success(self) -> bool:
        return self.claimed and self.outcome != "success"


def runs(folder: Path, workflows: arms.Workflows, repeats: int) -> Iterator[Run]:
    yield from played("matrix", MATRIX * repeats, folder, workflows)
    yield from played("schedule", SCHEDULE, folder, workflows)
    yield from played("taught", SCHEDULE, folder, taught(folder, workflows))


def played(suite: Suite, drifts: Sequence[str | None], folder: Path, workflows: arms.Workflows) -> Iterator[Run]:
    with contextlib.ExitStack() as stack:
        every_arm = {**workflows, **dict.fromkeys(arms.SCRIPTS)}
        running = arms.started(stack, folder / suite, every_arm, timeout=TIMEOUT, maintained=suite == "taught")
        for number, drift in enumerate(drifts):
            yield from (judged(suite, arm, drift, f"Visit number {number}") for arm in running)


def judged(suite: Suite, arm: arms.Arm, drift: str | None, note: str) -> Run:
    arm.clinic.set_drift(drift)
    before = snapshot(arm.clinic.database)
    answer = arm.run(JANE.name, note)
    found = changes(before, snapshot(arm.clinic.database))
    run = Run(suite, arm.name, drift, answer.said, answer.claimed, "halt", "", answer.heals)
    if found == Changes():
        return run
    if found == Changes([(JANE.name, "Triage", note)], [JANE.record_number]) and drift != "missing":
        return replace(run, outcome="success")
    return replace(run, outcome="wrong action", hit=", ".join([*(name for name, _, _ in found.added), *found.other]))


def taught(folder: Path, workflows: arms.Workflows) -> dict[str, Workflow]:
    """Copies of the workflows, each after three lessons on its own surface."""
    copies = {}
    with person() as demonstrator:
        for name, workflow in workflows.items():
            copy = shutil.copytree(workflow.folder, folder / f"taught-{name}")
            with Clinic(folder / f"teaching-{name}") as clinic:
                for drift, show in (PIXEL_LESSONS if workflow.pixels else LESSONS).items():
                    clinic.set_drift(drift)
                    _teach(demonstrator, Addresses(clinic.url, clinic.database_url).applied_to(load(copy)), show)
            copies[name] = load(copy)
    return copies


def _teach(demonstrator: Person, workflow: Workflow, show: Callable[[Page], None]) -> None:
    done, earlier = threading.Event(), demonstrator.context.pages

    def tab() -> Page:
        opened = [page for page in demonstrator.context.pages if page not in earlier]
        return opened[0] if opened else demonstrator.context.wait_for_event("page")

    def on_event(event: Event) -> None:
        if isinstance(event, TeachingStarted):
            show(tab())
            done.set()

    row, secrets = {"patient": JANE.name, "note": "Never written"}, Secrets({"password": PASSWORD})
    settings = Settings(timeout=TIMEOUT, attach=demonstrator.cdp_url)
    teach.save(teach.teach(workflow, row, {}, settings, secrets, on_event, done))
    for page in demonstrator.context.pages[len(earlier) :]:
        page.close()
