"""Finds the next sheet that is due, runs it, puts it away, and tells someone if a person is needed."""

import contextlib
import itertools
import shutil
import threading
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from surefoot.batch.settings import Settings
from surefoot.clock import SYSTEM_CLOCK, Clock
from surefoot.errors import SurefootError
from surefoot.service.events import Notice, OnEvent, SheetTaken
from surefoot.service.job import Addresses, Job, prepare
from surefoot.service.run import Finished, run
from surefoot.service.sheet_check import check_files_within
from surefoot.service.unattended import arrivals, notify
from surefoot.service.unattended.plan import Plan
from surefoot.sheets import private_file
from surefoot.text.secrets import Secrets

DONE = "done"
REFUSED = "refused"
RETRY_SECONDS = 300


@dataclass(frozen=True)
class Due:
    sheet: Path
    stamp: arrivals.Stamp | None  # None if the schedule's sheet is missing
    is_scheduled: bool


@dataclass
class Watch:
    """A sheet stays in the inbox until its run has ended, so after a crash it is simply run again."""

    folder: Path
    plan: Plan
    settings: Settings = field(default_factory=Settings)
    where: Addresses = field(default_factory=Addresses)
    clock: Clock = SYSTEM_CLOCK

    def __post_init__(self) -> None:
        self._arrivals = arrivals.Arrivals(self.clock)
        self._put_off: dict[arrivals.Stamp | None, float] = {}  # until when
        self._told: dict[Path, str] = {}
        self.next_run = self.plan.next_after(self._now())
        self.inbox = self.folder / self.plan.inbox if self.plan.inbox else None

    def check(self) -> None:
        if not self.plan.is_on:
            raise SurefootError(
                "There is nothing to wait for. Give --inbox FOLDER, or --rows FILE with --at or --every."
            )
        if self.inbox and not self.inbox.is_dir():
            raise SurefootError(f"There is no folder {self.inbox}. Make it first.")
        if self.plan.rows and not (sheet := self.folder / self.plan.rows).is_file():
            raise SurefootError(f"There is no sheet {sheet}. Check its name.")

    def in_words(self) -> str:
        watched = [f"Watching {self.inbox}."] if self.inbox else []
        return " ".join([*watched, *([f"The next run is at {self.next_run:%a %H:%M}."] if self.next_run else [])])

    def _now(self) -> datetime:
        return datetime.fromtimestamp(self.clock.now())

    def due(self) -> Due | None:
        """Call it every second or so. Times that passed while the computer slept give one run."""
        if self.next_run and self.next_run <= self._now():
            sheet = self.folder / self.plan.rows
            if (stamp := self._arrivals.complete(sheet)) or not arrivals.stamp(sheet):
                self.next_run = self.plan.next_after(self._now())
                return Due(sheet, stamp, is_scheduled=True)
        with contextlib.suppress(OSError):  # a share may be away for a while
            waiting = arrivals.sheets_in(self.inbox) if self.inbox else []
            ready = [(sheet, self._arrivals.complete(sheet)) for sheet in waiting if not self._is_put_off(sheet)]
            return next((Due(sheet, stamp, is_scheduled=False) for sheet, stamp in ready if stamp), None)
        return None

    def _is_put_off(self, sheet: Path) -> bool:
        return self.clock.monotonic() < self._put_off.get(arrivals.stamp(sheet), 0)

    def run(self, due: Due, secrets: Secrets, on_event: OnEvent, stop: threading.Event) -> tuple[Job, Finished] | None:
        """None if the sheet changed as it was read. Raises SurefootError if no row could run."""
        self._put_off[due.stamp] = self.clock.monotonic() + RETRY_SECONDS
        try:
            job = prepare(self.folder, {}, due.sheet, self.where, equal_rows_too=self.plan.equal_rows_too)
            check_files_within(job, due.sheet.parent)
        except SurefootError as error:
            if arrivals.stamp(due.sheet) != due.stamp:
                return None
            self._put_away(due, REFUSED, on_event, "txt", f"{error}\n".encode())
            self._tell(due, notify.REFUSED, secrets, on_event)
            raise
        if arrivals.stamp(due.sheet) != due.stamp:
            return None
        on_event(SheetTaken(due.sheet, len(job.rows)))
        try:
            finished = run(job, self.settings, secrets, None, None, on_event, stop)
        except SurefootError:
            self._tell(due, notify.NO_ROW_RAN, secrets, on_event)
            raise
        if not stop.is_set():
            if finished.files:
                results = finished.files[0]
                self._put_away(due, DONE, on_event, results.name, results.read_bytes())
            counts = "" if finished.ok else notify.in_counts(finished.results.values(), len(job.rows))
            self._tell(due, counts, secrets, on_event)
        return job, finished

    def _put_away(self, due: Due, where: str, on_event: OnEvent, ending: str, beside: bytes) -> None:
        """Moves a sheet out of the inbox, unless a new one has taken its name meanwhile."""
        folder, day = due.sheet.parent / where, f"{self._now():%Y-%m-%d %H%M}"
        if due.is_scheduled:
            return
        names = (folder / f"{day}{f' ({n})' if n > 1 else ''} {due.sheet.name}" for n in itertools.count(1))
        try:
            folder.mkdir(exist_ok=True)
            moved = next(name for name in names if not name.exists())
            with private_file.created(moved.with_name(f"{moved.stem}.{ending}")) as file:
                file.write(beside)
            if arrivals.stamp(due.sheet) == due.stamp:
                shutil.move(due.sheet, moved)
                self._put_off.pop(due.stamp, None)
                self._told.pop(due.sheet, None)
        except OSError as error:
            self._put_off[due.stamp] = float("inf")
            on_event(Notice(f"Cannot move {due.sheet} to {folder}: {error.strerror}. Take it out of the inbox."))

    def _tell(self, due: Due, text: str, secrets: Secrets, on_event: OnEvent) -> None:
        """A sheet that is run again and again is told of only when its news changes."""
        is_news = text and text != self._told.get(due.sheet)
        try:
            if is_news and (addresses := secrets.find(notify.SECRET)):
                notify.send(addresses, self.folder.resolve().name, text)
            if due.is_scheduled or due.sheet.exists():
                self._told[due.sheet] = text
        except SurefootError as error:
            on_event(Notice(str(error)))
