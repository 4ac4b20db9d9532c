"""Long work, such as a recording or a run. It has a thread of its own, so it goes on when its page is closed."""

import logging
import statistics
import threading
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from surefoot.author.record.progress import Progress
from surefoot.author.rehearse.rehearsal import Rehearsal
from surefoot.errors import SurefootError
from surefoot.replay.result import Result
from surefoot.service.edit import Edit
from surefoot.service.events import (
    Event,
    Notice,
    RecordingStarted,
    RowEnded,
    SheetTaken,
    SignInStarted,
    TeachingStarted,
)
from surefoot.studio import wording

OWN_FAULT = "surefoot has failed, which is a fault of its own. The window that started it has more."
DONE_BEFORE = ("already_written", "demonstrated", "repeated_row", "resolved")
"""The causes of rows that never went through the app."""


@dataclass
class Rows:
    """How far a run has come."""

    total: int = 0
    dry_run: bool = False
    only_first: bool = False
    workers: int = 1
    results: dict[int, Result] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    needy: dict[int, Result] = field(default_factory=dict)
    latest: deque[Result] = field(default_factory=lambda: deque(maxlen=8))
    seconds: deque[float] = field(default_factory=lambda: deque(maxlen=50))
    file: Path | None = None  # the results sheet
    again: str = ""  # the page from which its sheet can be run

    def add(self, result: Result) -> None:
        if earlier := self.results.get(result.row):
            self.counts[wording.outcome(earlier)] -= 1
        self.results[result.row] = result
        self.counts[wording.outcome(result)] += 1
        self.needy.pop(result.row, None)
        if not result.ok:
            self.needy[result.row] = result
        self.latest.append(result)
        if not earlier and result.cause not in DONE_BEFORE:
            self.seconds.append(result.seconds)

    @property
    def seconds_left(self) -> float | None:
        """The first row also starts the browser and signs in, so it says little."""
        timed = list(self.seconds)[1:]
        return statistics.fmean(timed) * (self.total - len(self.results)) / self.workers if timed else None


@dataclass
class Activity:
    id: str
    workflow: str  # its name
    title: str
    kind: Literal["record", "run", "teach", "sign_in", "wait"]
    phase: Literal["starting", "with_person", "working", "over"] = "starting"
    rows: Rows = field(default_factory=Rows)
    progress: Progress | None = None  # of a recording
    for_person: str = ""  # what they should know while it is their turn
    notices: list[str] = field(default_factory=list)
    problem: str = ""
    edit: Edit | None = None  # that waits for a person's decision
    rehearsal: Rehearsal | None = None  # of that edit
    next: str = ""  # the page to go on to, if all went well and nothing is left to show
    is_cancelled: bool = False
    is_paused: bool = False
    stop: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def url(self) -> str:
        return f"/activity/{self.id}"

    @property
    def is_over(self) -> bool:
        return self.phase == "over"

    def start(self, work: Callable[["Activity"], str | None]) -> None:
        """`work` returns the page to go on to, if there is one."""

        def worked() -> None:
            try:
                self.next = work(self) or ""
            except SurefootError as error:
                self.problem = str(error)
            except Exception:
                logging.getLogger("surefoot").exception("%s failed", self.title)
                self.problem = OWN_FAULT
            finally:
                self.phase = "over"
                self.ended.set()

        threading.Thread(target=worked, name=self.title, daemon=True).start()

    def on_event(self, event: Event) -> None:
        match event:
            case Notice(text):
                self.notices.append(text.removeprefix("surefoot: "))
            case RecordingStarted(viewer):
                self.phase = "with_person"
                self.for_person = f"Connect your VNC viewer to {viewer}." if viewer else self.for_person
            case TeachingStarted(reason, can_save, viewer):
                self.phase, self.for_person = "with_person", reason
                self.for_person += f"\nConnect your VNC viewer to {viewer}." if viewer else ""
                self.for_person += (
                    "\nWhatever you save is written." if can_save else "\nNothing can be saved meanwhile."
                )
            case SignInStarted():
                self.phase = "with_person"
            case SheetTaken(_, rows):
                self.rows.total = rows
            case RowEnded(result):
                self.rows.add(result)
                if self.rows.only_first and result.cause not in DONE_BEFORE:
                    self.stop.set()
                while self.is_paused and not self.stop.wait(0.1):  # the next row begins only once this returns
                    pass
