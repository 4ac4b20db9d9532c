"""Runs the rows of a batch, on one worker or several."""

import contextlib
import os
import re
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from surefoot.batch import records, scheduler
from surefoot.batch.row_runner import RowRunner, Shared, Stopped, without_secrets
from surefoot.batch.settings import Settings
from surefoot.batch.streak import Streak
from surefoot.errors import SurefootError, Unreadable
from surefoot.ledger.entry import Entry
from surefoot.ledger.ledger import Ledger
from surefoot.ledger.store import Store
from surefoot.reasons import Outcome, Reason
from surefoot.replay.result import Result
from surefoot.screen import Downloaded
from surefoot.sheets import private_file
from surefoot.text.secrets import Secrets, redacted
from surefoot.workflow.model import Workflow
from surefoot.workflow.rows import numbered


class Batch:
    """Workers that are signed in once each, and their ledger. Use it with `contextlib.closing`."""

    def __init__(
        self,
        workflow: Workflow,
        settings: Settings,
        secrets: Secrets | None = None,
        ledger: Store | str | None = None,
        batch: str | None = None,
        stop: Callable[[], bool] = lambda: False,
    ) -> None:
        """Once `stop` is true, no further row is begun."""
        settings.check(workflow)
        secrets = Secrets({}) if secrets is None else secrets
        secrets.require(settings.needed_secrets(workflow))
        self._workers, self._stop = settings.workers, stop
        self._streak = Streak()
        self._folder = workflow.folder / "runs" / f"{datetime.now():%Y%m%d-%H%M%S}-{os.getpid()}"
        self._first: dict[str, tuple[int, Outcome]] = {}  # by fingerprint: its row, and what a repeat of it is
        self._unknown: list[Entry] = []
        self._fatal: SurefootError | None = None  # what went wrong, to be reported after the rows' outcomes
        self._threads = ThreadPoolExecutor(settings.workers)
        self._ended = False
        self.stopped_early: SurefootError | None = None
        with contextlib.ExitStack() as stack:
            opened = stack.enter_context(contextlib.closing(Ledger(workflow, ledger, batch)))
            opened.store.try_writing()
            self._shared = Shared(
                workflow, settings, opened, secrets, self._should_stop, self._save_screenshot, self._save_file
            )
            self._runners = {0: RowRunner(self._shared)}
            self._open = stack.pop_all()

    @property
    def obstacle(self) -> SurefootError | None:
        """Why no further row may begin."""
        causes = (runner.fatal or runner.no_more for runner in list(self._runners.values()))
        return self._fatal or next(filter(None, causes), None) or self.stopped_early

    @property
    def is_unrecorded(self) -> bool:
        """Whether the ledger failed, and so may lack an outcome that was reported."""
        return any(runner.fatal for runner in self._runners.values())

    def _should_stop(self) -> bool:
        return self._ended or bool(self.obstacle) or self._stop()

    def run(self, number: int, row: Mapping[str, str], worker: int = 0) -> Result:
        """Raises SurefootError if this row cannot start and no other can, or Stopped. Nothing was then written."""
        if why := self.obstacle:
            raise why
        fingerprint = self._shared.workflow.fingerprint(row)
        first, outcome = self._first.get(fingerprint, (number, "skipped"))
        if first != number and not self._is_left_to_the_ledger(outcome):
            repeated = Reason("repeated_row", f"The same as row {first}. Equal rows are written once.")
            return Entry(fingerprint, number, row, outcome, repeated).result()
        try:
            if worker not in self._runners:
                self._runners[worker] = RowRunner(self._shared)
            began = time.perf_counter()
            entry, is_new = self._runners[worker].run(number, row)
        except SurefootError as error:
            raise SurefootError(redacted(str(error), self._shared.secrets.values())) from None
        if entry.state == "unknown":
            self._unknown.append(entry)
        result = replace(self._result(replace(entry, inputs=row)), seconds=time.perf_counter() - began)
        self._first[fingerprint] = number, "skipped" if result.ok else result.outcome
        if (is_new or (result.ok and result.outcome != "skipped")) and (why := self._streak.note(entry)):
            self.stopped_early = why
        return result

    def _is_left_to_the_ledger(self, outcome: Outcome) -> bool:
        """For a repeat of a row with this outcome. The ledger has its outputs, and knows if only its key is equal."""
        workflow = self._shared.workflow
        is_done = outcome == "skipped" and not self._shared.settings.dry_run
        return not workflow.commits or bool(workflow.creates) or (is_done and bool(workflow.outputs))

    def each(self, rows: Iterable[Mapping[str, str]]) -> Iterator[Result]:
        """A result for each row as it ends, then the sweep's corrections, even if the rows end in an error."""
        yield from self._in_turn(rows) if self._workers == 1 else self._side_by_side(list(rows))
        try:
            yield from self.sweep()
        except SurefootError as error:
            self._fatal = self._fatal or error
        if (self._fatal or self.is_unrecorded) and (why := self.obstacle):
            raise why

    def _in_turn(self, rows: Iterable[Mapping[str, str]]) -> Iterator[Result]:
        for number, row in numbered(rows):
            if not (result := self._unless_stopped(number, row, 0)):
                return
            yield result

    def _side_by_side(self, rows: Sequence[Mapping[str, str]]) -> Iterator[Result]:
        numbers = [number for number, _ in numbered(rows)]

        def work(worker: int, index: int) -> Result | None:
            return self._unless_stopped(numbers[index], rows[index], worker)

        keys = list(map(records.key(self._shared.workflow), rows))
        return scheduler.share_out(keys, self._workers, self._threads, work)

    def _unless_stopped(self, number: int, row: Mapping[str, str], worker: int) -> Result | None:
        try:
            return None if self._stop() else self.run(number, row, worker)
        except Stopped:
            self._fatal = self.obstacle
        except SurefootError as error:
            self._fatal = self._fatal or error
        return None

    def sweep(self, *, whole: bool = False) -> Iterator[Result]:
        """The rows of this run, or of the whole batch, whose outcome is now another: a write came late, or twice."""
        if self._shared.settings.dry_run:
            return
        protocol = self._runners[0].protocol
        for entry in self._shared.ledger.in_states("unknown") if whole else self._unknown:
            if (now := protocol.reconcile(entry)) and now.state != "unknown":
                yield self._result(now)
        try:
            yield from map(self._result, protocol.sweep(None if whole else self._first))
        except Unreadable as error:
            raise SurefootError(
                f"No search for late duplicates could be made. {error} Run the sheet again to make it."
            ) from None

    def _result(self, entry: Entry) -> Result:
        return without_secrets(entry, self._shared.secrets).result()

    def folder(self) -> Path:
        """For this run's files, which hold record data."""
        for folder in self._folder.parent, self._folder:
            folder.mkdir(mode=0o700, exist_ok=True)
        return self._folder.absolute()

    def _save_screenshot(self, picture: bytes, number: int) -> str:
        """If the folder cannot be written to, the batch goes on without the picture. A queue keeps its own."""
        with contextlib.suppress(OSError):
            if picture and not self._shared.settings.queue:
                path = self.folder() / f"row-{number}.png"
                path.touch(0o600)
                path.write_bytes(picture)
                return str(path)
        return ""

    def _save_file(self, file: Downloaded, output: str, row: Entry) -> str:
        """Named by the row's number and its key, with nothing in the name that a file system could mind."""
        naming = records.naming(self._shared.workflow)
        key = (value for name, value in row.inputs.items() if name in naming)
        name = re.sub(r"\W+", "-", " ".join([f"row {row.number}", *key]))[:60].rstrip("-")
        kind, ending = (re.sub(r"\W+", "", text)[:20] for text in (output, Path(file.name).suffix))
        path = self.folder() / f"{name}-{kind}.{ending or 'bin'}"
        with private_file.created(path) as saved, file.path.open("rb") as content:
            shutil.copyfileobj(content, saved)
        file.path.unlink()
        return str(path)

    def close(self) -> None:
        """Rows that are under way are finished first."""
        self._ended = True
        self._threads.shutdown()
        with self._open:
            for runner in self._runners.values():
                self._open.callback(runner.close)
