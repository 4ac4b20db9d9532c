"""Runs rows one after another on one surface."""

import contextlib
import math
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from surefoot.batch import secrets as secret_store
from surefoot.batch.keeper import Keeper, Taken
from surefoot.batch.ledger import Entry, Ledger
from surefoot.batch.seat import Seat
from surefoot.batch.streak import Streak
from surefoot.effects.check import Checker
from surefoot.errors import SurefootError, Unreadable
from surefoot.replay.context import Context, Stage
from surefoot.replay.gate import RequestGate
from surefoot.replay.result import Heal, Outcome, Result
from surefoot.surfaces.choice import Access, surface_for
from surefoot.workflow import addresses, blanks, sources
from surefoot.workflow.model import Workflow
from surefoot.workflow.words import listed, quoted

DEFAULT_TIMEOUT = 10.0
MAX_TIMEOUT = 3600
_TRIES = 2


def _checked(workflow: Workflow, rows: Iterable[Mapping[str, str]]) -> list[dict[str, str]]:
    """Each row's inputs. A demonstrated value is never a default."""
    checked = []
    for number, row in enumerate(rows, 1):
        if missing := [name for name in workflow.inputs if name not in row]:
            raise SurefootError(f"Row {number} has no {listed(missing)}. Give every input of the workflow.")
        if wrong := [name for name in workflow.inputs if not isinstance(row[name], str)]:
            raise SurefootError(f"In row {number}, {listed(wrong)} is not text. Give each value as the app shows it.")
        checked.append({name: row[name] for name in workflow.inputs})
    return checked


def check_timeout(timeout: float) -> None:
    if not (math.isfinite(timeout) and 0 < timeout <= MAX_TIMEOUT):
        raise SurefootError(f"The timeout must be more than 0 and at most {MAX_TIMEOUT} seconds.")


def check_files(workflow: Workflow, rows: Iterable[Mapping[str, str]], folder: Path) -> None:
    names = sorted(workflow.files)
    for number, row in enumerate(rows, 1):
        for path in (folder / row[name] for name in names if row[name].strip()):
            if not (os.path.isfile(path) and os.access(path, os.R_OK)):  # noqa: PTH113 - Path's raise on odd text
                raise SurefootError(
                    f"Row {number} names the file {quoted(str(path))}, which cannot be read. Correct it."
                )


def needed_secrets(workflow: Workflow, attach: str | None) -> Sequence[str]:
    """The user's own browser may be signed in already."""
    return workflow.task_secrets if attach and not workflow.pixels else workflow.secrets


def placed(workflow: Workflow, url: str | None, database: str | None, api: str | None) -> Workflow:
    """The workflow for the app and the system of record at these addresses, where they are given."""
    return sources.located(addresses.moved(workflow, url) if url else workflow, database, api)


class Batch:
    """One surface, signed in once, with its ledger and its system of record. Use it with `contextlib.closing`."""

    def __init__(
        self,
        workflow: Workflow,
        *,
        secrets: Mapping[str, str] | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        dry_run: bool = False,
        attach: str | None = None,
        headed: bool = False,
        ledger: str | None = None,
        batch: str | None = None,
        ask: Callable[[str], str] | None = None,
        files: Path = Path(),
    ) -> None:
        """`ask` prompts for a secret that is neither given nor in the environment. Paths in rows begin at `files`."""
        check_timeout(timeout)
        self._secrets = secret_store.Secrets(secrets or {}, ask)
        self._secrets.require(needed_secrets(workflow, attach))
        self._workflow = workflow
        self._streak = Streak()
        self._dry_run = dry_run
        self._folder = workflow.folder / "runs" / f"{datetime.now():%Y%m%d-%H%M%S}-{os.getpid()}"
        self._first: dict[str, tuple[int, Outcome]] = {}  # by fingerprint: its row, and what a repeat of it is
        self._unknown: list[Entry] = []
        self._fatal: SurefootError | None = None  # what went wrong, to be told once the rows' outcomes have been
        self._no_more: SurefootError | None = None  # why no further row may begin

        def set_up() -> Stage:
            gate = RequestGate(workflow)
            surface = surface_for(workflow, Access(self._secrets.__getitem__, attach, headed), gate, timeout)
            return Stage(workflow, surface, gate, self._secrets, timeout, dry_run, files)

        with contextlib.ExitStack() as stack:
            checker = None
            if workflow.source:
                checker = stack.enter_context(contextlib.closing(Checker(workflow, self._secrets, timeout)))
            book = stack.enter_context(contextlib.closing(Ledger(workflow, ledger, batch)))
            book.try_writing()
            self.keeper = Keeper(workflow, book, checker, timeout)
            self._seat = Seat(set_up)
            self._open = stack.pop_all()

    def run(self, number: int, row: Mapping[str, str]) -> Result:
        """Raises SurefootError, having written nothing, if this row cannot start and no other can."""
        if why := self._fatal or self._no_more:
            raise why
        began = time.perf_counter()
        blank = self.keeper.blank(number, row)
        heals: tuple[Heal, ...] = ()
        if blank.fingerprint in self._first:
            first, outcome = self._first[blank.fingerprint]
            return Result(number, row, outcome, f"The same as row {first}. Equal rows are written once.", (), 0.0)
        entry = self.keeper.standing(blank, dry_run=self._dry_run)
        is_new = entry is None and not self.keeper.has_halted(blank)
        try:
            while entry is None:
                entry, heals = self._attempt(blank)
                entry = entry or self.keeper.standing(blank, dry_run=self._dry_run)
        except SurefootError as error:
            raise SurefootError(self._hidden(str(error))) from None
        self._unknown += [entry] * (entry.state == "unknown")
        result = replace(self._result(entry), inputs=row, heals=heals, seconds=time.perf_counter() - began)
        self._first[blank.fingerprint] = number, "skipped" if result.ok else result.outcome
        if is_new or (result.ok and result.outcome != "skipped"):
            self._no_more = self._no_more or self._streak.note(result)
        return result

    def _attempt(self, blank: Entry, tries: int = _TRIES) -> tuple[Entry | None, tuple[Heal, ...]]:
        """No entry if another run got there first."""
        entry = blank

        def intend(context: Context) -> None:
            nonlocal entry
            if entry is blank:
                entry = self.keeper.intend(blank, context.values, context.codes, dry_run=self._dry_run)

        if objection := blanks.objection(self._workflow, blank.inputs):
            return self._settled(replace(blank, reason=objection)), ()
        if foreseen := self.keeper.foresee(blank):
            return self._settled(foreseen), ()
        try:
            ending = self._seat.run(blank.inputs, intend)
        except Taken:
            return None, ()
        except SurefootError:
            if entry.state == "sending":
                self._settled(replace(entry, state="halted", reason="The run stopped before this row was sent."))
            raise
        self._no_more = ending.fatal
        entry = self.keeper.conclude(entry, ending)
        if entry.state not in ("halted", "refuted", "unknown"):
            return self._settled(entry), ending.heals
        picture = self._seat.screenshot()
        if tries > 1 and self._deserves_another_try(entry):
            settled = self._settled(replace(entry, state="halted"))
            return self._attempt(blank, tries - 1) if settled and not self._fatal else (settled, ())
        return self._settled(replace(entry, screenshot=self._kept(picture, blank.number))), ending.heals

    def _deserves_another_try(self, entry: Entry) -> bool:
        try:
            return not self._no_more and self.keeper.wrote_nothing(entry) and self._seat.was_cut_off(entry.inputs)
        except SurefootError as error:
            self._no_more = error
            return False

    def _settled(self, entry: Entry) -> Entry | None:
        """A ledger that fails now ends the batch, but this row's outcome is still told."""
        differences = (
            replace(own, expected=self._hidden(own.expected), found=self._hidden(own.found))
            for own in entry.differences
        )
        entry = replace(entry, reason=self._hidden(entry.reason), differences=tuple(differences))
        try:
            return entry if self._dry_run or self.keeper.settle(entry) or entry.owner else None
        except SurefootError as error:
            self._fatal = error
            return entry

    def each(self, rows: Iterable[Mapping[str, str]]) -> Iterator[Result]:
        """A result for each row, then the sweep's corrections. Those come even if the rows end in an error."""
        try:
            for number, row in enumerate(rows, 1):
                yield self.run(number, row)
        except SurefootError as error:
            self._fatal = error
        try:
            yield from self._sweep()
        except SurefootError as error:
            self._fatal = self._fatal or error
        if self._fatal:
            raise self._fatal

    def _sweep(self) -> Iterator[Result]:
        """The rows of this run whose outcome is now another: a write has come late, or come twice."""
        if self._dry_run:
            return
        for entry in self._unknown:
            if (now := self.keeper.reconcile(entry)).state != "unknown":
                yield self._result(now)
        try:
            yield from map(self._result, self.keeper.sweep(self._first))
        except Unreadable as error:
            raise SurefootError(
                f"No search for late duplicates could be made. {error} Run the sheet again to make it."
            ) from None

    def _result(self, entry: Entry) -> Result:
        assert entry.state != "sending"
        picture = Path(entry.screenshot) if entry.screenshot else None
        return Result(
            entry.number, entry.inputs, entry.state, self._hidden(entry.reason), (), 0.0, picture, entry.differences
        )

    def _hidden(self, text: str) -> str:
        return secret_store.hidden(text, self._secrets)

    def folder(self) -> Path:
        """For this run's files, which hold record data."""
        for folder in self._folder.parent, self._folder:
            folder.mkdir(mode=0o700, exist_ok=True)
        return self._folder.absolute()

    def _kept(self, picture: bytes, number: int) -> str:
        """A folder that cannot be written to costs the picture, not the batch."""
        with contextlib.suppress(OSError):
            if picture:
                path = self.folder() / f"row-{number}.png"
                path.touch(0o600)
                path.write_bytes(picture)
                return str(path)
        return ""

    def close(self) -> None:
        with self._open:
            self._seat.close()


def run(
    workflow: Workflow,
    rows: Iterable[Mapping[str, str]],
    *,
    url: str | None = None,
    secrets: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    dry_run: bool = False,
    attach: str | None = None,
    headed: bool = False,
    on_result: Callable[[Result], object] | None = None,
    database: str | None = None,
    api: str | None = None,
    ledger: str | None = None,
    batch: str | None = None,
) -> list[Result]:
    """Run the workflow once for each row, and return a result for each. The options are those of `surefoot run`.

    `on_result` is called after each row, and again for a row whose outcome the closing sweep corrects.
    Raises SurefootError for bad input, before anything is written. It also does if the browser, the sign-in or the
    ledger fails part-way; `on_result` has then seen every row that ran.
    """
    checked = _checked(workflow, rows)
    check_files(workflow, checked, Path())
    results: dict[int, Result] = {}
    running = Batch(
        placed(workflow, url, database, api),
        secrets=secrets,
        timeout=timeout,
        attach=attach,
        ledger=ledger,
        batch=batch,
        dry_run=dry_run,
        headed=headed,
    )
    with contextlib.closing(running):
        for result in running.each(checked):
            results[result.row] = result
            if on_result:
                on_result(result)
    return list(results.values())
